// What lies one tap from the dealing screen: menus, and other pages in a frame.

import { get } from "../shared/api.js";
import { toast } from "../shared/banners.js";
import { changed, el, fill } from "../shared/dom.js";
import { isOneTap } from "../shared/forms.js";
import { drawPanels } from "../shared/menu.js";
import { openSheet, sheetIsOpen } from "../shared/sheet.js";

const BACK = "Back to the table";

// A kiosk has no back button, so other pages open in a frame under one of ours.
export function openLink({ label, href }) {
  const sheet = openSheet(label, { leave: BACK, kind: "full" });
  sheet.show(el("iframe", { src: href, title: label }));
}

/** Resolves, as `act` does, to a receipt if an action was carried out. That ends the menu. */
export async function openMenu(name, act) {
  const sheet = openSheet("", { leave: sheetIsOpen() ? "Back" : BACK, kind: "full" });
  const content = el("div");
  let asked = 0;
  let receipt = null;

  async function choose(action, panel) {
    content.classList.add("busy");
    receipt = await act(action, { within: sheet.heading.textContent, panel });
    content.classList.remove("busy");
    // One tap in a panel of facts, like a signature on a slip, shows there; the next may follow.
    if (action.command !== "menu" && isOneTap(action) && panel.lines.length) receipt = null;
    if (receipt) sheet.close();
  }

  async function refresh() {
    const turn = ++asked;
    const menu = await get(`/menus/${name}`);
    if (turn !== asked || !changed(content, menu)) return;
    fill(sheet.heading, menu.title);
    sheet.dialog.setAttribute("aria-label", menu.title);
    fill(content, drawPanels(menu.panels, choose, openLink));
    sheet.show(content);
  }

  // Its actions name the prompt that they answer, so it must keep up with the table.
  const keepUp = () => refresh().catch((refusal) => sheet.complain(refusal.message));
  document.addEventListener("view", keepUp);
  sheet.closed.then(() => document.removeEventListener("view", keepUp));
  try {
    await refresh();
  } catch (refusal) {
    sheet.close();
    toast(refusal.message, true);
  }
  await sheet.closed;
  return receipt;
}
