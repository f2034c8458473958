// Calls: what the dealer is to do with each wager.

import { money } from "./money.js";

export const VERBS = {
  pay: "Pay",
  take: "Take",
  push: "Push",
  return: "Return",
  rake: "Rake",
  withdrawn: "Withdrawn",
};

export function callWords({ verb, amount, in_all: inAll }) {
  return amount ? `${VERBS[verb]} ${money(amount)}${inAll ? " in all" : ""}` : VERBS[verb];
}

/** Without the late calls, which correct an earlier round. */
export const callsOfThisRound = (view) => view.calls.filter((call) => !call.of_round);

/** Someone else may sit there by now, and must not get or lose these chips. */
export const playerLeft = (call) => call.text.includes("who left seat");
export const PLAYER_LEFT = "For the player who left";
export const IF_NOT_DONE = "If not done yet";
