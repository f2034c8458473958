// The bar under the felt: one large line that says what to do, and the buttons that do it.

import { needsReading } from "../shared/calls.js";
import { withCards } from "../shared/cards.js";
import { byId, changed, el, fill, ignoreStaleTaps } from "../shared/dom.js";
import { actionButton } from "../shared/menu.js";

const LONG_LINE = 40;

/** No line breaks within a call, and those that are due stand out. */
function sentences(text, calls) {
  const pieces = text.split(/(?<=\.) /).filter(Boolean);
  return pieces.map((piece) => {
    const call = calls.find((one) => piece.replace(/\.$/, "").endsWith(one.text));
    const marks = call ? [call.due && "due", (!call.due || call.repeated) && "old"] : [];
    return [el(`span.sentence.${marks.filter(Boolean).join(".")}`, {}, withCards(piece)), " "];
  });
}

export function drawPromptLine({ prompt, calls }) {
  const line = byId("prompt-text");
  byId("prompt").dataset.kind = prompt.kind;
  byId("prompt").classList.toggle("changed", needsReading({ prompt, calls }));
  if (!changed(line, [prompt.text, prompt.detail])) return;
  line.classList.toggle("long", prompt.text.length > LONG_LINE);
  fill(line, withCards(prompt.text));
  fill(byId("prompt-detail"), sentences(prompt.detail ?? "", calls));
}

/** Buttons in `element`. With `lead`, the first is the usual one, and stands out. */
export function drawActions(element, actions, act, lead = false) {
  if (!changed(element, actions)) return;
  async function choose(action) {
    element.classList.add("busy");
    await act(action);
    element.classList.remove("busy");
  }
  const draw = (action, place) => actionButton(action, choose, lead && !place ? "primary" : "");
  fill(element, actions.map(draw));
  ignoreStaleTaps(element);
}

/** Each seat's own buttons. */
export function drawOffers(element, seats, actions, act) {
  if (element.children.length !== seats.length) {
    fill(
      element,
      seats.map(({ seat }) => el("div", { role: "group", "aria-label": `Seat ${seat}` })),
    );
  }
  element.hidden = !actions.length;
  for (const [place, { seat }] of seats.entries()) {
    const own = actions.filter((action) => action.body.seat === seat);
    const unnoted = own.map((action) => ({ ...action, note: "" }));
    drawActions(element.children[place], unnoted, act);
  }
}

/** The chips to move for finished rounds. They stay until the dealer says that they have. */
export function drawLateCalls(element, view, act) {
  const late = view.calls.filter((call) => call.of_round);
  // The second half of a double tap on Moved would land on what the strip covered.
  if (!element.hidden && !late.length) ignoreStaleTaps(document.body);
  element.hidden = !late.length;
  if (!changed(element, [late, Boolean(act)])) return;
  const rounds = Map.groupBy(late, (call) => `${call.id} ${call.of_round}`).values();
  // The chips come first, and then the markers of commission.
  const words = (calls) =>
    [...calls.map((call) => call.text), ...calls.map((call) => call.why)].filter(Boolean);
  const line = (calls) =>
    el("p", {}, sentences(`Round ${calls[0].of_round}: ${words(calls).join(". ")}`, []));
  const done = late.length > 0 && act && actionButton(view.late_calls_done, act);
  fill(element, el("div", {}, [...rounds].map(line)), done);
  ignoreStaleTaps(element);
}

const inFours = (text) => text.replace(/([0-9a-f]{4})(?=[0-9a-f])/g, "$1 ");

export function drawSeal(element, head) {
  element.hidden = !head;
  if (!head || !changed(element, head)) return;
  fill(
    element,
    el("h2", {}, "Write this on the closer"),
    el("p.quiet", {}, `Seal at entry ${head.seq}`),
    el("code", {}, inFours(head.hash)),
    el("p.quiet", {}, "Key fingerprint"),
    el("code", {}, inFours(head.fingerprint)),
  );
}

export function drawShoe(element, shoe) {
  if (!changed(element, shoe)) return;
  const share = (cards) => `${Math.min(100, (100 * cards) / shoe.size)}%`;
  const cut = shoe.shuffle_at !== null && el("i", { "--at": share(shoe.shuffle_at) });
  const due = shoe.shuffle_due && shoe.shuffle_at !== null;
  const state = shoe.keying ? "Keying cards" : due ? "Shuffle due" : "";
  element.classList.toggle("due", Boolean(state));
  fill(
    element,
    state || `${shoe.dealt} of ${shoe.size} dealt`,
    el("span.meter", { "--dealt": share(shoe.dealt) }, cut),
  );
}
