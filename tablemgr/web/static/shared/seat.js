// One seat on the felt: its cards or its betting circle, and a plate with its money.

import { drawHand } from "./cards.js";
import { drawPile } from "./chips.js";
import { el } from "./dom.js";
import { money } from "./money.js";

const VERBS = { pay: "Pay", take: "Take", push: "Push", return: "Return", rake: "Rake" };

/** "Side pot 1", from "Side pot 1: Two pair, kings and nines". The hand is named on its cards. */
export function source({ why, stake }) {
  return stake ? why : why.split(":")[0];
}

function payoutLine(verb, amount) {
  return verb === "push" ? VERBS.push : `${VERBS[verb]} ${money(amount)}`;
}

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
  return amount > 0 && el("span.stake", {}, drawPile(amount, chips), money(amount));
}

function plate(seat, chips) {
  const facts = [
    seat.stack != null && el("span.stack", {}, `Stack ${money(seat.stack)}`),
    seat.dealer_bet > 0 && el("span", {}, `Dealer ${money(seat.dealer_bet)}`),
  ];
  return el(
    "span.plate",
    {},
    seat.button && el("span.puck", { title: "Button" }, "B"),
    el("span.number", {}, seat.seat),
    el("span.lines", {}, seat.player && el("span.player", {}, seat.player), facts),
    stakeTag(seat.stake, chips),
  );
}

// Shares of pots add up to one figure. Wagers never do: a bet for the dealer is paid apart.
function payoutPlate(seat, payouts) {
  const first = payouts.find((payout) => payout.verb === "pay") ?? payouts[0];
  const { verb, stake } = first;
  const leading = stake ? [first] : payouts.filter((payout) => payout.verb === verb);
  const others = payouts.filter((payout) => !leading.includes(payout));
  const total = leading.reduce((sum, payout) => sum + payout.amount, 0);
  const why = others.length
    ? others.map((payout) => `${source(payout)}: ${payoutLine(payout.verb, payout.amount)}`)
    : leading.map(source);
  const wagered = stake > 0 && verb !== "return";
  const staked = wagered && el("span.staked", {}, el("small", {}, "on "), money(stake));
  return el(
    first.at_once ? "span.plate.payout.at-once" : "span.plate.payout",
    { "data-verb": verb },
    el("span.number", {}, seat.seat),
    el(
      "span.lines",
      {},
      el("span.sum", {}, el("strong", {}, payoutLine(verb, total)), staked),
      el(
        "span.why",
        {},
        first.at_once && "At once · ",
        leading.length > 2 ? `From ${leading.length} pots` : why.join(" + "),
      ),
    ),
  );
}

export function seatParts(seat, payouts, chips, cardsBefore) {
  const taken = seat.stake || seat.player || seat.stack != null || seat.cards?.length;
  return [
    seat.cards?.length ? notedHand(seat, cardsBefore) : circle(seat, chips),
    payouts.length ? payoutPlate(seat, payouts) : Boolean(taken) && plate(seat, chips),
  ];
}
