// One seat on the felt: its cards or its betting circle, and a plate with its money.

import { callWords, IF_NOT_DONE, PLAYER_LEFT, playerLeft } from "./calls.js";
import { drawHand } from "./cards.js";
import { drawPile } from "./chips.js";
import { el, fitted } from "./dom.js";
import { money } from "./money.js";

// How many characters fit a plate at full size.
const ROOM = { call: 14, stack: 15, stake: 6 };

/** "Side pot 1", from "Side pot 1: Two pair, kings and nines". The hand is named on its cards. */
export const potName = (share) => share.why.split(":")[0];

/** Cards, with what they make written across their foot. */
export function notedHand({ cards = [], note }, before) {
  const size = note?.length <= 2 ? "total" : note?.length > 22 ? "long" : "";
  return el("span.holding", {}, drawHand(cards, before), note && el(`span.note.${size}`, {}, note));
}

function circle(seat, chips) {
  const amount = seat.stake || seat.stack;
  return el(
    "span.holding",
    {},
    el("span.circle", {}, amount ? drawPile(amount, chips) : String(seat.seat)),
    seat.note && el("span.note", {}, seat.note),
  );
}

function stakeTag(amount, chips) {
  const figure = money(amount);
  const pile = figure.length <= ROOM.stake && drawPile(amount, chips);
  return amount > 0 && el("span.stake", {}, pile, fitted("span", figure, 1.5 * ROOM.stake));
}

function plate(seat, chips) {
  const room = seat.stake ? ROOM.stack * 0.7 : ROOM.stack * 1.3;
  const facts = [
    seat.stack != null && fitted("span.stack", `Stack ${money(seat.stack)}`, room),
    seat.dealer_bet > 0 && fitted("span", `Dealer ${money(seat.dealer_bet)}`, room),
  ];
  const name = seat.sitting_out && seat.cards?.length ? "Out next hand" : seat.player;
  return el(
    "span.plate",
    {},
    seat.button && el("span.puck", { title: "Button" }, "B"),
    el("span.number", {}, seat.seat),
    el("span.lines", {}, name && el("span.player", {}, name), facts),
    stakeTag(seat.stake, chips),
  );
}

// The main spot goes unnamed, whether a view spells it out or leaves it as the default.
function wagerName({ spot = "main", hand, for_dealer: forDealer }, spots) {
  const label = spot !== "main" && (spots.find(({ name }) => name === spot)?.label ?? spot);
  return [forDealer && "Dealer's bet", hand && `Hand ${hand}`, label].filter(Boolean).join(", ");
}

function reason(call) {
  if (!call.due) return playerLeft(call) ? "Player left" : "Called earlier";
  if (playerLeft(call)) return PLAYER_LEFT;
  if (call.repeated) return IF_NOT_DONE;
  if (call.change) return "Corrected";
  if (call.shares?.length > 2) return `From ${call.shares.length} pots`;
  return call.shares?.map(potName).join(" + ") ?? call.why;
}

// Each call has a line of its own: the player's money and the dealer's are never added up.
function callPlate(seat, calls, spots) {
  const own = (verb) => calls.find((call) => call.verb === verb && !call.for_dealer);
  const first = own("pay") ?? own("withdrawn") ?? calls[0];
  const named = (call) => [wagerName(call, spots), callWords(call)].filter(Boolean).join(": ");
  const words = named(first);
  const stake = first.stake && first.verb !== "return" ? money(first.stake) : "";
  const fits = stake && words.length + stake.length < ROOM.call + 2;
  const others = calls.filter((call) => call !== first);
  // A bare "Withdrawn" would seem to cancel the line above it.
  const below = (call) => named(call).replace(/^Withdrawn/, "Earlier call withdrawn");
  return el(
    calls.some((call) => call.due) ? "span.plate.payout" : "span.plate.payout.earlier",
    { "data-verb": first.verb },
    el("span.number", {}, seat.seat),
    el(
      "span.lines",
      {},
      el(
        "span.sum",
        {},
        fitted("strong", words, ROOM.call),
        fits && el("span.staked", {}, el("small", {}, "on "), stake),
      ),
      others.map((call) => fitted("span.other", below(call), 1.6 * ROOM.call)),
      !others.length && el("span.why", {}, reason(first)),
    ),
  );
}

export function seatParts(seat, calls, sign, cardsBefore) {
  const taken = seat.stake || seat.player || seat.stack != null || seat.cards?.length;
  return [
    seat.cards?.length ? notedHand(seat, cardsBefore) : circle(seat, sign.chips),
    calls.length ? callPlate(seat, calls, sign.spots) : Boolean(taken) && plate(seat, sign.chips),
  ];
}
