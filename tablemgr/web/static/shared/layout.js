// The layout of a game in which every seat bets on the same hands: a column of spots for each
// seat, with the main ones nearest to the player, as they are printed on the cloth.

import { asked, callsOfThisRound, IF_NOT_DONE, VERBS, warningAfterStop } from "./calls.js";
import { drawPile } from "./chips.js";
import { changed, el, fill, fitted } from "./dom.js";
import { money } from "./money.js";
import { makeSharedHands } from "./shared-hands.js";

// How many characters fit across a spot at full size.
const ROOM = { wide: 9, half: 5 };

const isMain = (spot) => Boolean(spot.opposite);
export const ownAmount = (seat, name) =>
  seat.wagers?.find((wager) => wager.spot === name && !wager.for_dealer)?.amount ?? 0;

/** Side bets go two to a row. An odd one out has a row to itself. */
function isWide(spot, spots) {
  const sides = spots.filter((one) => !isMain(one));
  return isMain(spot) || (sides.length % 2 === 1 && spot === sides[0]);
}

function shortLabel({ label }, wide) {
  return wide ? label : label.replace(/^(\w)\w+ /, "$1 ");
}

function callParts(call, wide) {
  const figure = call.amount ? money(call.amount) : "";
  const verb = `${VERBS[call.verb]}${call.in_all ? " in all" : ""}`;
  if (!wide) {
    return [fitted("small", asked(verb, call), 8), figure && fitted("b", figure, ROOM.half)];
  }
  const standing = call.repeated ? IF_NOT_DONE : call.change && "Corrected";
  const aside = call.commission && call.verb === "pay" ? call.why : standing;
  const words = asked(`${verb} ${figure}`.trim(), call);
  return [fitted("b", words, ROOM.wide), aside && fitted("small", aside, 17)];
}

// The dealer's money always has a line of its own.
function dealersLine({ dealers, dealersCall }, wide) {
  if (!dealers && !dealersCall) return null;
  const words = dealersCall
    ? `${VERBS[dealersCall.verb]} ${dealersCall.amount ? money(dealersCall.amount) : ""}`
    : money(dealers);
  const line = asked(`${wide ? "Dealer" : "D"}: ${words.trim()}`, dealersCall ?? {});
  return fitted("small.dealers", line, wide ? 18 : 8);
}

function spotParts(state, spot, wide, chips) {
  const { amount, call, movable } = state;
  const room = wide ? ROOM.wide - 2 : ROOM.half;
  const label = el("small.spot-name", {}, shortLabel(spot, wide));
  if (call) return [callParts(call, wide), dealersLine(state, wide)];
  const pile = wide && amount > 0 && drawPile(amount, chips);
  return [
    label,
    amount > 0 && el("span.spot-bet", {}, pile, fitted("b", money(amount), room)),
    movable > 0 && el("small.movable", {}, "Move here"),
    dealersLine(state, wide),
  ];
}

function spotState(seat, spot, calls, canMove) {
  const here = calls.filter((call) => call.seat === seat.seat && call.spot === spot.name);
  const amount = ownAmount(seat, spot.name);
  return {
    amount,
    dealers: seat.wagers?.find((one) => one.spot === spot.name && one.for_dealer)?.amount,
    call: here.find((call) => !call.for_dealer),
    dealersCall: here.find((call) => call.for_dealer),
    movable: canMove && !amount && spot.opposite ? ownAmount(seat, spot.opposite) : 0,
  };
}

function headParts(seat) {
  const owes = seat.owes && (seat.owes > 0 ? "Owes " : "Is owed ") + money(Math.abs(seat.owes));
  return [
    el(seat.taken ? "span.number.taken" : "span.number", {}, seat.seat),
    el(
      "span.lines",
      {},
      seat.player && el("span.player", {}, seat.player),
      owes && fitted("span.owes", owes, 7.5),
    ),
  ];
}

/** The view, with a payout's detail cut down to what its spots have no room for. */
export function besideTheSpots(view) {
  const calls = callsOfThisRound(view);
  if (!view.scoreboard || view.prompt.kind !== "pay" || !calls.length) return view;
  const repeats = calls.some((call) => call.repeated);
  const isNews = (call) => call.due && !call.repeated && (repeats || call.change);
  const changes = calls.filter(isNews).map((call) => call.text);
  // It comes first, as a long list runs out of sight.
  if (repeats) changes.unshift("Do not repeat a call that you have carried out");
  const settles = calls.some((call) => call.verb === "take");
  const order = settles
    ? "Take the losing bets first. Each spot has its call."
    : "Each spot has its call.";
  const detail = changes.join(". ") || warningAfterStop(view.prompt) || order;
  return { ...view, prompt: { ...view.prompt, detail } };
}

/** With `onSeat` and `keying`, seats and spots are buttons. */
export function makeLayout(onSeat, keying) {
  const columns = el("div.columns");
  const hands = makeSharedHands();
  const held = el("p.held-count");
  const foot = el("div.layout-foot", {}, held, hands.element, keying?.element);
  const element = el("div.layout", {}, columns, foot);
  const pressable = (selector, attributes, onclick) =>
    onSeat
      ? el(`button.${selector}`, { ...attributes, type: "button", onclick })
      : el(`div.${selector}`, attributes);

  function column(number, spots) {
    const spotAt = (spot) =>
      pressable(
        isWide(spot, spots) ? "spot.wide" : "spot",
        {
          "data-spot": spot.name,
          "data-colour": spot.colour,
          "aria-label": `Seat ${number}, ${spot.label}`,
        },
        () => keying.tap(number, spot),
      );
    const head = pressable("seat-head", { "aria-label": `Seat ${number}` }, () => onSeat(number));
    return el("div.seat-column", { "data-seat": number }, head, spots.map(spotAt));
  }

  function draw(view) {
    const { sign, seats } = view;
    const spots = sign.tracks_bets ? sign.spots : [];
    if (changed(columns, [seats.map(({ seat }) => seat), spots])) {
      const wide = spots.filter((spot) => isWide(spot, spots)).length;
      element.style.setProperty("--rows", wide + (spots.length - wide) / 2);
      element.classList.toggle("no-bets", !spots.length);
      fill(
        columns,
        seats.map(({ seat }) => column(seat, spots)),
      );
    }
    const calls = callsOfThisRound(view);
    const taking = view.betting?.command === "bet";
    for (const [place, seat] of seats.entries()) {
      const [head, ...cells] = columns.children[place].children;
      if (changed(head, [seat.taken, seat.player, seat.owes])) fill(head, headParts(seat));
      for (const [at, spot] of spots.entries()) {
        const state = spotState(seat, spot, calls, taking && Boolean(keying));
        if (!changed(cells[at], state)) continue;
        cells[at].dataset.verb = state.call?.verb ?? "";
        cells[at].classList.toggle("staked", state.amount > 0);
        cells[at].classList.toggle("earlier", state.call?.due === false);
        fill(cells[at], spotParts(state, spot, isWide(spot, spots), sign.chips));
      }
    }
    element.classList.toggle("taking-bets", taking && Boolean(keying));
    fill(held, view.held > 0 && `${view.held} held`);
    hands.draw(view);
    keying?.draw(view);
  }

  return { element, draw };
}
