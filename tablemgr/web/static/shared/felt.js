// The felt: seats on an arc, and the dealer's cards, the pots and held cards between them.

import { callsOfThisRound } from "./calls.js";
import { drawHand } from "./cards.js";
import { drawPile } from "./chips.js";
import { columnParts } from "./column.js";
import { changed, el, fill } from "./dom.js";
import { money } from "./money.js";
import { notedHand, potName, seatParts } from "./seat.js";

const DEALER = 0;

// Seats' centres in percent, seen by the dealer, from the left end to the middle of the arc.
// biome-ignore format: a row for each number of seats
const HALF_ARCS = {
  2: [[24, 24]],
  3: [[14, 55], [50, 19]],
  4: [[13, 66], [34, 21]],
  5: [[12, 72], [22, 28], [50, 19]],
  6: [[12, 80], [16, 40], [38, 19]],
  7: [[12, 84], [13, 53], [26, 22], [50, 18.5]],
  8: [[11.5, 84], [12, 53.5], [18.8, 22.5], [39.6, 18]],
};

function spot(place, count) {
  const fromEnd = Math.min(place, count - 1 - place);
  const [x, y] = HALF_ARCS[count][fromEnd];
  return [place === fromEnd ? x : 100 - x, y];
}

function potTag(pot, chips) {
  const seats = pot.seats?.length > 0 && el("small", {}, `Seats ${pot.seats.join(" ")}`);
  return el(
    "div.pot",
    {},
    drawPile(pot.amount, chips),
    el("span", {}, el("span", {}, `${pot.name} `, el("b", {}, money(pot.amount))), seats),
  );
}

function shareRow({ name, seat, amount }) {
  const whose = seat !== DEALER && `Seat ${seat} `;
  const figure = el("span", {}, whose, el("b", {}, money(amount)));
  return el("div.share", {}, el("span", {}, name), figure);
}

// Pot by pot, from the main pot on, and then the rake.
function sharesOf(calls) {
  const won = calls.flatMap(({ seat, shares = [] }) =>
    shares.map((share) => ({ name: potName(share), seat, amount: share.amount })),
  );
  const rake = calls.filter((call) => call.verb === "rake");
  return [
    ...won.sort((one, other) => one.name.localeCompare(other.name)),
    ...rake.map(({ why, seat, amount }) => ({ name: why, seat, amount })),
  ];
}

// Pots give way to the list of who gets how much of which.
function centreParts({ pots, sign }, calls) {
  if (pots.length) return pots.map((pot) => potTag(pot, sign.chips));
  const shares = sharesOf(calls).map(shareRow);
  if (shares.length) return el("div.shares", {}, shares);
  return el("div.lettering", {}, el("b", {}, sign.title), el("span", {}, sign.limits));
}

function heldParts(held) {
  const backs = Array.from({ length: Math.min(held, 9) }, (_, id) => ({ id, card: null }));
  return held > 0 && [drawHand(backs), el("span", {}, `${held} held`)];
}

/** A felt that fills its parent. With `onSeat`, seats are buttons. */
export function makeFelt(onSeat) {
  const seats = el("div.seats");
  const centre = el("div.centre");
  const middle = el("div.middle");
  const held = el("div.held");
  const cloth = el("div.cloth", {}, el("div.baize"), el("div.inside", {}, centre, middle), held);
  cloth.append(seats);
  let last = null;

  function layOut(numbers) {
    const seatAt = (seat, place) => {
      const [x, y] = spot(place, numbers.length);
      const where = { "--x": `${x}%`, "--y": `${y}%`, "data-seat": seat };
      if (!onSeat) return el("div.seat", where);
      return el("button.seat", { ...where, type: "button", onclick: () => onSeat(seat) });
    };
    fill(seats, numbers.map(seatAt));
  }

  function draw(view) {
    const { prompt, sign } = view;
    const roundCalls = callsOfThisRound(view);
    const numbers = view.seats.map((seat) => seat.seat);
    const inColumns = sign.most_hands > 1;
    document.body.classList.toggle("in-columns", inColumns);
    if (changed(seats, numbers)) layOut(numbers);
    for (const [place, seat] of view.seats.entries()) {
      const element = seats.children[place];
      const calls = roundCalls.filter((call) => call.seat === seat.seat);
      element.classList.toggle("turn", prompt.seat === seat.seat);
      element.classList.toggle("out", seat.live === false);
      const turn = prompt.seat === seat.seat ? prompt.hand : null;
      if (!changed(element, [seat, calls, inColumns && turn])) continue;
      const before = last ? last.seats[place] : seat;
      fill(
        element,
        inColumns
          ? columnParts(seat, calls, sign, before, turn)
          : seatParts(seat, calls, sign, before?.cards ?? []),
      );
    }
    if (changed(middle, view.middle)) {
      const before = last ? (last.middle?.cards ?? []) : view.middle?.cards;
      fill(middle, view.middle?.cards.length > 0 && notedHand(view.middle, before));
    }
    middle.classList.toggle("turn", prompt.seat === DEALER && prompt.to !== "burn");
    middle.classList.toggle("due", ["dealer", "board"].includes(prompt.to));
    if (changed(centre, [view.pots, roundCalls, sign])) fill(centre, centreParts(view, roundCalls));
    if (changed(held, view.held)) fill(held, heldParts(view.held));
    last = view;
  }

  return { element: el("div.felt", {}, cloth), draw };
}
