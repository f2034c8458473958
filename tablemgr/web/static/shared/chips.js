// Chips in their usual colours.

import { el } from "./dom.js";
import { brief } from "./money.js";

// A denomination that is not listed takes the colour of the next one below it.
const COLOURS = [
  [500000, "grey"],
  [100000, "orange"],
  [50000, "purple"],
  [10000, "black"],
  [2500, "green"],
  [2000, "yellow"],
  [1000, "blue"],
  [500, "red"],
  [250, "pink"],
  [100, "white"],
  [0, "brown"],
];
const TALLEST_PILE = 4;
const THOUSAND = 100000;

// The colours come round again for each thousandfold, so that 10,000 and 100,000 won differ.
function colourOf(denomination) {
  if (denomination >= 10 * THOUSAND) return colourOf(denomination / 1000);
  return COLOURS.find(([least]) => denomination >= least)[1];
}

export function drawChip(denomination, labelled = true) {
  const colour = colourOf(denomination);
  const label = brief(denomination, THOUSAND);
  return el(
    "span.chip",
    { "data-colour": colour, "aria-hidden": "true" },
    el(label.length > 3 && denomination > THOUSAND ? "span.long" : "span", {}, labelled && label),
  );
}

/** An amount as a small pile, the largest chips lowest. It is a picture: put the figure beside it. */
export function drawPile(amount, denominations) {
  const pile = [];
  let left = amount;
  for (const denomination of [...denominations].sort((a, b) => b - a)) {
    for (; left >= denomination && pile.length < TALLEST_PILE; left -= denomination) {
      pile.push(drawChip(denomination, false));
    }
  }
  for (const [height, chip] of pile.entries()) {
    chip.style.setProperty("--height", height - (pile.length - 1) / 2);
  }
  return el("span.pile", {}, pile);
}
