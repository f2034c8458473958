// A list of calls that runs out of its bar. It is confirmed on a sheet, below its last call.

import { button, el } from "../shared/dom.js";
import { actionButton } from "../shared/menu.js";
import { openSheet } from "../shared/sheet.js";

const SLACK_PX = 4;
const HEADING = /^(At once|Only if not done yet): /;

/** In the bar, one heading covers several calls. Here each must stand alone. */
function item(sentence) {
  const words = sentence.textContent.replace(HEADING, "");
  return el("li", {}, sentence.matches(".repeated") && "Only if not done yet: ", words);
}

/** `selector` finds the list in `bar`, and `command` says that its chips are moved. */
export function makeLongList(bar, selector, command, act) {
  const more = button("more", () => open(), "More calls");
  const list = () => bar.querySelector(selector);
  let sheet;
  let listed;

  function open(action) {
    listed = list().textContent;
    sheet = openSheet("Calls that are due", { leave: "Back" });
    const toDo = [...list().querySelectorAll(".sentence:not(.earlier)")];
    const confirm = () => {
      sheet.close();
      act(action);
    };
    sheet.show(
      el("ul.effects", {}, toDo.map(item)),
      action && el("footer", {}, actionButton(action, confirm, "primary.go")),
    );
  }

  /** Unless the list is `needed`, the felt says all that it does. */
  function draw(needed) {
    if (list()?.textContent !== listed) sheet?.close();
    more.hidden = true;
    if (!needed) return;
    if (!more.isConnected) bar.firstElementChild.after(more);
    more.hidden = list().scrollHeight <= list().clientHeight + SLACK_PX;
  }

  const actOrOpen = (action) => (action.command === command && !more.hidden ? open : act)(action);
  return { draw, act: actOrOpen };
}
