// Fields that are answered by choosing: one of a list, or a card.

import { colourOf, rankName, withCards } from "../cards.js";
import { button, el } from "../dom.js";
import { SUITS, suitSign } from "../suits.js";

const RANKS = "A23456789TJQK";

export function pickField(field, form) {
  const choose = (pick) =>
    button("pick", () => form.answer(pick, pick.label), withCards(pick.label));
  const picks = field.picks ?? [];
  const nothing = !picks.length && el("p.quiet", {}, "There is nothing to choose from now.");
  return { element: el("div.picks", {}, picks.map(choose), nothing) };
}

// The whole deck at once: any card is one tap.
export function cardField(_field, form) {
  const cardKey = (rank, suit) => {
    const name = `${rankName(rank)} of ${SUITS[suit]}`;
    const choose = () => form.answer(rank + suit, name);
    const element = button(`suit-key.${colourOf(suit)}`, choose, rankName(rank), suitSign(suit));
    element.setAttribute("aria-label", name);
    return element;
  };
  const deck = Object.keys(SUITS).map((suit) => [...RANKS].map((rank) => cardKey(rank, suit)));
  return { element: el("div.deck", {}, deck) };
}
