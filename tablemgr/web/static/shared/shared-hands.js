// The hands that every seat bets on, each with its name and its points.

import { drawCard } from "./cards.js";
import { changed, el, fill } from "./dom.js";

function handParts(hand, label, before) {
  const card = ({ id, card: face }) => {
    const fresh = !before.some((old) => old.id === id && old.card === face);
    return el(fresh ? "span.place.fresh" : "span.place", {}, drawCard(face));
  };
  return [
    el("span.side-name", {}, label, el("b.points", {}, hand.note)),
    el("span.side-cards", {}, hand.cards.map(card)),
  ];
}

export function makeSharedHands() {
  const element = el("div.sides");
  let last = null;

  function draw({ hands, prompt, sign }) {
    while (element.children.length < hands.length) element.append(el("div.side"));
    const decided = hands.some((hand) => !hand.live);
    for (const [place, hand] of hands.entries()) {
      const side = element.children[place];
      const spot = sign.spots.find(({ name }) => name === hand.name);
      side.dataset.hand = hand.name;
      side.dataset.colour = spot?.colour ?? "";
      side.classList.toggle("turn", prompt.hand === hand.name);
      side.classList.toggle("won", decided && hand.live);
      side.classList.toggle("lost", !hand.live);
      if (!changed(side, hand)) continue;
      const before = last ? (last[place]?.cards ?? []) : hand.cards;
      fill(side, handParts(hand, spot?.label ?? hand.name, before));
    }
    last = hands;
  }

  return { element, draw };
}
