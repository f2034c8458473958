// Steps through a round. The server lists the steps, and gives the felt as it was after each.

import { drawHand, withCards } from "../shared/cards.js";
import { byId, el, fill } from "../shared/dom.js";
import { money } from "../shared/money.js";

const cloth = byId("cloth");
const felts = JSON.parse(cloth.dataset.felts);
const steps = [...byId("steps").querySelectorAll("button")];
const last = steps.length - 1;
let at = last;

function drawPlace({ place, cards, move, net, staked }, dealt) {
  const hand = drawHand(cards);
  hand.children[cards.findIndex(({ id }) => id === dealt)]?.classList.add("current");
  // Chips that are still on the felt are not lost.
  const result = net + staked;
  const signed = `${result > 0 ? "+" : "−"}${money(Math.abs(result))}`;
  const sum = [staked && `Bet ${money(staked)}`, result && signed].filter(Boolean).join(" · ");
  return el(
    "div.place",
    { "data-place": place },
    el("p", {}, el("b", {}, place), el("span.move", {}, withCards(move)), el("b", {}, sum)),
    hand,
  );
}

function show(wanted, { follow = true } = {}) {
  at = Math.max(0, Math.min(wanted, last));
  const { hands, pot, card } = felts[at];
  fill(
    cloth,
    hands.map((hand) => drawPlace(hand, card)),
    pot > 0 && el("p.in-pot", {}, `Pot ${money(pot)}`),
  );
  const time = steps[at].querySelector("time").textContent;
  fill(
    byId("now"),
    el("b", {}, withCards(steps[at].querySelector(".what").textContent)),
    el("small.quiet", {}, `${time} · step ${at + 1} of ${last + 1}`),
  );
  for (const step of steps) step.ariaCurrent = step === steps[at] ? "step" : null;
  // On a narrow screen the list lies below the felt, and following it would scroll the felt away.
  const listIsBelow = byId("steps").offsetLeft <= cloth.offsetLeft;
  if (follow)
    (listIsBelow ? byId("now").parentElement : steps[at]).scrollIntoView({ block: "nearest" });
  for (const id of ["first", "back"]) byId(id).disabled = at === 0;
  for (const id of ["next", "last"]) byId(id).disabled = at === last;
}

const MOVES = {
  first: ["Home", () => 0],
  back: ["ArrowLeft", () => at - 1],
  next: ["ArrowRight", () => at + 1],
  last: ["End", () => last],
};
for (const [id, [key, to]] of Object.entries(MOVES)) {
  byId(id).addEventListener("click", () => show(to()));
  document.addEventListener("keydown", (event) => {
    if (event.key === key && !event.altKey) show(to());
  });
}
for (const [place, step] of steps.entries()) step.addEventListener("click", () => show(place));
// Paper shows the felt as the round ended.
window.addEventListener("beforeprint", () => show(last, { follow: false }));
show(last, { follow: false });
