// Fields that are answered by choosing: one of a list, several, or a card.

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

export function severalField(field, form) {
  const chosen = new Set(form.value ?? []);
  const values = field.picks.map((pick) => pick.body[field.name]);
  const keys = field.picks.map((pick, at) => button("pick", () => turn(values[at]), pick.label));

  function draw() {
    for (const [at, key] of keys.entries()) key.ariaPressed = chosen.has(values[at]);
  }

  function turn(value) {
    if (!chosen.delete(value)) chosen.add(value);
    draw();
  }

  const answer = (list) => form.answer(list, list.join(", "));

  function read() {
    if (chosen.size) answer(values.filter((value) => chosen.has(value)));
    else form.complain("Choose at least one.");
  }

  draw();
  const extra = button("", () => answer(values), "All of them");
  return { element: el("div.picks", {}, keys), read, extra };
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
