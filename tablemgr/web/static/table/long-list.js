// A list of calls that runs out of its bar. It is confirmed on a sheet, below its last call.

import { button, el } from "../shared/dom.js";
import { actionButton } from "../shared/menu.js";
import { openSheet } from "../shared/sheet.js";

const SLACK_PX = 4;

/** `selector` finds the list in `bar`, and `command` says that its chips are moved. */
export function makeLongList(bar, selector, command, act) {
  const more = button("more-calls", () => open(), "More calls");
  const list = () => bar.querySelector(selector);
  let sheet;
  let listed;
  let due;

  function open(action) {
    listed = list().textContent;
    sheet = openSheet("Calls that are due", { leave: "Back" });
    const lines = [
      ...[...list().querySelectorAll(".sentence:not(.old)")].map((one) => one.textContent),
      // The bar leaves some calls to the felt, which the sheet covers.
      ...due
        .filter((call) => !call.repeated && !listed.includes(call.text))
        .map(({ text }) => text),
      ...due.filter((call) => call.repeated).map(({ text }) => `Only if not done yet: ${text}`),
    ];
    const items = lines.map((line) => el("li", {}, line));
    const confirm = () => {
      sheet.close();
      act(action);
    };
    sheet.show(
      el("ul.effects", {}, items),
      action && el("footer", {}, actionButton(action, confirm, "primary.go")),
    );
  }

  /** Unless the list is `needed`, the felt says all that it does. */
  function draw(needed, calls = []) {
    due = calls.filter((call) => call.due);
    if (list()?.textContent !== listed) sheet?.close();
    more.hidden = true;
    if (!needed) return;
    if (!more.isConnected) bar.firstElementChild.after(more);
    more.hidden = list().scrollHeight <= list().clientHeight + SLACK_PX;
  }

  const actOrOpen = (action) => (action.command === command && !more.hidden ? open : act)(action);
  return { draw, act: actOrOpen };
}
