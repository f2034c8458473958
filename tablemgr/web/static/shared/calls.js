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

/** A call that may be done already reads as a question, which fits where a reason does not. */
export const asked = (words, call) => (call.repeated ? `${words}?` : words);

export function callWords(call) {
  const { verb, amount, in_all: inAll } = call;
  const figure = amount ? ` ${money(amount)}${inAll ? " in all" : ""}` : "";
  return asked(VERBS[verb] + figure, call);
}

/** Without the late calls, which correct an earlier round. */
export const callsOfThisRound = (view) => view.calls.filter((call) => !call.of_round);

export const warningAfterStop = (prompt) => prompt.detail?.match(/Do not repeat.*/)?.[0];

/** Whether the words say more than the felt can: what to undo, or what may be done already. */
export const needsReading = ({ prompt, calls }) =>
  calls.some((call) => call.due && (call.change || call.repeated)) ||
  Boolean(warningAfterStop(prompt));

/** Someone else may sit there by now, and must not get or lose these chips. */
export const playerLeft = (call) => call.text.includes("who left seat");
export const PLAYER_LEFT = "For the player who left";
export const IF_NOT_DONE = "If not done yet";
