// A seat in a game with splits: a column with a row for each hand, and one for each other wager.
// Every call stands beside the chips that it is about.

import { callWords, IF_NOT_DONE, PLAYER_LEFT, playerLeft } from "./calls.js";
import { drawHand } from "./cards.js";
import { drawPile } from "./chips.js";
import { el, fitted } from "./dom.js";
import { money } from "./money.js";

const MAIN = "main";
// How many characters fit a line at full size.
const ROOM = { hand: 13, other: 20 };

const keyOf = ({ spot = MAIN, hand = "", for_dealer: forDealer = false }) =>
  JSON.stringify([spot, hand, forDealer]);

/** Each wager with its calls. A call outlasts its wager when a ruling takes a split back. */
function wagersOf(seat, calls) {
  const plain = seat.stake ? [{ amount: seat.stake }] : [];
  const wagers = new Map();
  for (const wager of seat.wagers ?? plain) wagers.set(keyOf(wager), { ...wager, calls: [] });
  for (const call of calls) {
    if (!wagers.has(keyOf(call))) wagers.set(keyOf(call), { ...call, calls: [] });
    wagers.get(keyOf(call)).calls.push(call);
  }
  return [...wagers.values()];
}

function nameOf({ spot = MAIN, for_dealer: forDealer }, spots) {
  const label = spots.find(({ name }) => name === spot)?.label;
  const on = spot !== MAIN && (label ?? spot[0].toUpperCase() + spot.slice(1));
  return [forDealer && "Dealer", on].filter(Boolean).join(", ");
}

function reason(call) {
  const { why, stake, change, verb } = call;
  if (playerLeft(call)) return PLAYER_LEFT;
  if (call.repeated) return IF_NOT_DONE;
  if (change) return "Corrected";
  return [why, stake && verb === "pay" && `Bet ${money(stake)}`].filter(Boolean).join(" · ");
}

function wagerLines(wager, name, chips) {
  const where = { "data-wager": keyOf(wager) };
  const line = (selector, words, more) =>
    el(
      `span.wager.${name ? "other" : "own"}.${selector}`,
      { ...where, ...more },
      !(name || more) && drawPile(wager.amount, chips),
      name
        ? fitted("span", `${name}: ${words}`, ROOM.other)
        : fitted("span", words, more ? ROOM.hand : ROOM.hand - 2),
    );
  if (!wager.calls.length) return line("", money(wager.amount));
  return wager.calls.flatMap((call) => [
    line(call.due ? "called" : "called.earlier", callWords(call), { "data-verb": call.verb }),
    call.due && (!name || call.verb === "pay") && el("span.reason", {}, reason(call)),
  ]);
}

/** A total, with any word before it ("Soft 17") set small above it. Or else a word: "Bust". */
function count(note) {
  const [, word, total] = note.match(/^(\D*)(\d+)$/) ?? [];
  if (!total) return el("span.score.worded", {}, note);
  return el("span.score", {}, word && el("small", {}, word), total);
}

function handRow(hand, lines, { before, inPlay }) {
  const { cards = [], note, name = "", live } = hand;
  const marks = [inPlay && "has-turn", live === false && "out"];
  return el(
    `span.hand-row.${marks.filter(Boolean).join(".")}`,
    { "data-hand": name, "--cards": cards.length },
    el("span.spread", {}, drawHand(cards, before), note && count(note)),
    lines,
  );
}

/** `turn` is the name of the seat's hand that is in play, or null. */
export function columnParts(seat, calls, sign, seatBefore, turn) {
  const handsOf = (one) => one?.hands ?? (one?.cards?.length ? [one] : []);
  const hands = handsOf(seat);
  const before = handsOf(seatBefore).flatMap((hand) => hand.cards);
  const wagers = wagersOf(seat, calls);
  const on = (hand) =>
    wagers.filter((one) => (one.spot ?? MAIN) === MAIN && (one.hand ?? "") === (hand.name ?? ""));
  const linesOf = (wager) => wagerLines(wager, nameOf(wager, sign.spots), sign.chips);
  const placed = new Set(hands.flatMap(on));
  const apart = (wager) => {
    const name = [wager.hand && `Hand ${wager.hand}`, nameOf(wager, sign.spots)];
    return wagerLines(wager, name.filter(Boolean).join(", "), sign.chips);
  };
  const row = (hand) =>
    handRow(hand, on(hand).flatMap(linesOf), { before, inPlay: turn === (hand.name ?? "") });
  const circle = el("span.circle", {}, seat.stake ? drawPile(seat.stake, sign.chips) : seat.seat);
  return [
    el("span.seat-title", {}, el("span.number", {}, seat.seat), el("span.player", {}, seat.player)),
    hands.length ? hands.map(row) : circle,
    wagers.filter((wager) => !placed.has(wager)).flatMap(apart),
  ];
}
