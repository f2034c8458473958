// A sheet lies over the page until its work is done. Sheets stack.

import { trainingMark } from "./banners.js";
import { withCards } from "./cards.js";
import { button, el, fill, ignoreStaleTaps } from "./dom.js";

/** `leave` labels the way out; null means that there is none. `kind` is a class for its size. */
export function openSheet(title, { leave = "Cancel", kind = "" } = {}) {
  const heading = el("h2", {}, withCards(title));
  const extras = el("div.sheet-extras");
  const body = el("div.sheet-body");
  const problem = el("p.problem", { role: "alert" });
  const exit = leave && button("leave", close, leave);
  const dialog = el(
    `dialog.sheet.${kind}`,
    { "aria-label": title, closedby: leave ? "closerequest" : "none", tabindex: -1 },
    el("header", {}, heading, trainingMark(), extras, exit),
    body,
    problem,
  );
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve));
  closed.then(close);
  dialog.addEventListener("cancel", (event) => leave || event.preventDefault());
  dialog.addEventListener("input", () => fill(problem));
  document.body.append(dialog);
  dialog.showModal();

  function close() {
    if (!dialog.isConnected) return;
    dialog.close();
    dialog.remove();
    ignoreStaleTaps(document.body);
  }

  function show(...children) {
    // A new step starts at its top. A menu that is only redrawn stays where it was.
    if (!children.some((child) => child?.isConnected)) body.scrollTop = 0;
    fill(body, ...children);
    fill(problem);
    ignoreStaleTaps(dialog);
    const first = body.querySelector("[autofocus], input") ?? dialog;
    first.focus({ preventScroll: !first.matches("input") });
    first.select?.();
  }

  const complain = (message) => fill(problem, withCards(message));
  return { dialog, heading, extras, exit, closed, close, show, complain };
}

export function sheetIsOpen() {
  return document.querySelector("dialog[open]") !== null;
}
