// Chips by denomination, for counts and slips.

import { drawChip } from "../chips.js";
import { el, fill } from "../dom.js";
import { entry, key, lastFocused, numberPad, onEnter } from "../keys.js";
import { brief, money } from "../money.js";

// A row has no room for more digits. The total has them all.
const WIDE = 100_000_000 * 100;

function countRow(denomination, value) {
  const input = entry(`Chips of ${money(denomination)}`, {
    value,
    placeholder: "0",
    inputmode: "numeric",
    enterkeyhint: "next",
  });
  const worth = el("span.quiet");
  input.addEventListener("focus", () => input.select());
  return {
    denomination,
    input,
    worth,
    element: el("label.count-row", {}, drawChip(denomination), "×", input, worth),
    count: () => (/^\d{0,6}$/.test(input.value.trim()) ? Number(input.value) : null),
  };
}

export function chipsField(field, form) {
  // A desk of the floor serves many tables, so there the field names the denominations.
  const chips = field.value ? Object.keys(field.value).map(Number) : form.chips;
  const highestFirst = [...chips].sort((a, b) => b - a);
  const rows = highestFirst.map((chip) => countRow(chip, form.value?.[chip] || undefined));
  const inputs = rows.map((row) => row.input);
  const target = lastFocused(inputs);
  const total = el("b");
  const sum = () => rows.reduce((sofar, row) => sofar + row.denomination * row.count(), 0);

  function addUp() {
    for (const row of rows) {
      fill(row.worth, row.count() ? `= ${brief(row.denomination * row.count(), WIDE)}` : "");
    }
    fill(total, money(sum()));
  }

  function read() {
    const wrong = rows.find((row) => row.count() === null);
    if (wrong) {
      wrong.input.focus();
      return form.complain(`Enter how many chips of ${money(wrong.denomination)} there are.`);
    }
    const counted = rows.filter((row) => row.count());
    const tally = (row) =>
      el("span", {}, drawChip(row.denomination), `${row.count()} × ${money(row.denomination)}`);
    form.answer(
      Object.fromEntries(counted.map((row) => [row.denomination, row.count()])),
      money(sum()),
      el("div.tally", {}, counted.map(tally)),
    );
  }

  const next = () => inputs[(inputs.indexOf(target()) + 1) % inputs.length].focus();
  for (const input of inputs) onEnter(input, input === inputs.at(-1) ? read : next);
  inputs.at(-1).enterKeyHint = "go";
  addUp();
  const element = el(
    "div.with-pad",
    { oninput: addUp },
    el(
      "div.column",
      {},
      el(
        "div.count-rows",
        {},
        rows.map((row) => row.element),
      ),
      el("p.count-total", {}, "Total ", total),
    ),
    numberPad(target, key("Next chip", next, "word")),
  );
  return { element, read };
}
