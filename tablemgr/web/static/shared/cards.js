// Playing cards. A card is two letters ("Th"), or null while it is face down.

import { court } from "./courts.js";
import { el, svg } from "./dom.js";
import { pip, SUITS, suitSign } from "./suits.js";

// Heights of the pips on a card 140 high: in both outer columns, then in the middle one.
const PIPS = {
  2: [[], [34, 106]],
  3: [[], [34, 70, 106]],
  4: [[34, 106], []],
  5: [[34, 106], [70]],
  6: [[34, 70, 106], []],
  7: [[34, 70, 106], [52]],
  8: [
    [34, 70, 106],
    [52, 88],
  ],
  9: [[28, 56, 84, 112], [70]],
  T: [
    [28, 56, 84, 112],
    [42, 98],
  ],
};
const SIGNS = { "♠": "s", "♥": "h", "♦": "d", "♣": "c" };

export const rankName = (rank) => (rank === "T" ? "10" : rank);
export const colourOf = (suit) => ("hd".includes(suit) ? "red" : "black");

// The index is large, as on casino cards: in a fanned hand it is all that shows.
function index(rank, suit, transform) {
  const squeeze = "TQ".includes(rank) && { textLength: 24, lengthAdjust: "spacingAndGlyphs" };
  return svg(
    "g",
    { transform },
    svg("text", { x: 15, y: 32, ...squeeze }, rankName(rank)),
    pip(suit, 15, 50, 21),
  );
}

function centre(rank, suit) {
  if (rank === "A") return pip(suit, 50, 70, 44);
  if (!PIPS[rank]) return court(rank, suit);
  const [outer, middle] = PIPS[rank];
  const column = (x, heights) =>
    heights.map((y) => pip(suit, x, y, outer.length > 3 ? 16 : 18, y > 70));
  return [column(38, outer), column(62, outer), column(50, middle)].flat();
}

/** One card, as high as the custom property --card-height. */
export function drawCard(card) {
  if (!card) return el("span.card.back", { role: "img", "aria-label": "Face-down card" });
  const [rank, suit] = card;
  return el(
    `span.card.${colourOf(suit)}`,
    { role: "img", "aria-label": `${rankName(rank)} of ${SUITS[suit]}`, "data-card": card },
    svg(
      "svg",
      { viewBox: "0 0 100 140", "aria-hidden": "true" },
      centre(rank, suit),
      index(rank, suit, null),
      index(rank, suit, "rotate(180 50 70)"),
    ),
  );
}

/** Cards of the form {id, card, mark}, fanned to fit. Those not in `before` slide in. */
export function drawHand(cards, before = cards) {
  const slot = ({ id, card, mark }) => {
    const fresh = !before.some((old) => old.id === id && old.card === card);
    const classes = [mark, fresh && "fresh", !card && "down"].filter(Boolean).join(".");
    return el(`span.slot.${classes}`, { title: mark || null }, drawCard(card));
  };
  return el("span.hand", {}, cards.map(slot));
}

/** Text, with each card that it names ("Discard the 5♦") set as a small white tag. */
export function withCards(text) {
  return text.split(/(\(?(?:10|[2-9JQKA])[♠♥♦♣]\)?)/).map((part, place) => {
    if (place % 2 === 0) return part;
    const [, opening, rank, sign, closing] = part.match(/(\(?)(\w+)(.)(\)?)/);
    const suit = SIGNS[sign];
    const tag = el(`span.card-name.${colourOf(suit)}`, {}, rank, suitSign(suit));
    return opening || closing ? el("span.bracketed", {}, opening, tag, closing) : tag;
  });
}
