// The floor's one page: the pit's board, or the desk that its path names.

import { get, pause } from "../shared/api.js";
import { drawBanners } from "../shared/banners.js";
import { byId, changed, fill, ignoreStaleTaps } from "../shared/dom.js";
import { perform } from "../shared/forms.js";
import { drawPanels, pageLink } from "../shared/menu.js";
import { goOnIfAsked, signedIn, signOut, waitForServer } from "../shared/session.js";
import { drawBoard } from "./board.js";

const LINK_LOST = "No link to the floor service. This screen may be out of date. Reconnecting…";
const BOARD_MS = 500;
const DESK_MS = 1500;

const name = location.pathname.replaceAll("/", "");
let asked = 0;

async function act(action, panel, chips = []) {
  const page = byId(name === "pit" ? "pit" : "desk");
  page.classList.add("busy");
  await perform(action, { chips, within: panel?.title, panel });
  await refresh();
  page.classList.remove("busy");
}

function drawDesk(menu) {
  const content = byId("menu");
  if (!changed(content, menu)) return;
  document.title = `${menu.title} · Floor`;
  fill(byId("title"), menu.title);
  fill(content, drawPanels(menu.panels, act));
  // A button under the finger may now be another table's. Mere words can change freely.
  const buttons = menu.panels.map((panel) => panel.actions);
  if (changed(byId("title"), buttons)) ignoreStaleTaps(content);
}

async function refresh() {
  const words = byId("find").value.trim();
  const mine = ++asked;
  try {
    const path = name === "pit" ? "/board" : `/menus/${name}?find=${encodeURIComponent(words)}`;
    const answer = await get(path);
    if (mine !== asked) return;
    if (name === "pit") drawBoard(answer, words, act);
    else drawDesk(answer);
    showFault(null);
  } catch (refusal) {
    if (!refusal.code) throw refusal;
    if (refusal.code === "signed-out") location.reload();
    showFault(refusal.code === "unreachable" ? LINK_LOST : refusal.message);
  }
}

function showFault(text) {
  drawBanners(byId("banners"), text ? [text] : []);
  document.body.classList.toggle("stale", Boolean(text));
}

function drawBar({ staff, pages }) {
  fill(byId("pages"), pages.map(pageLink));
  fill(byId("staff"), staff.name);
}

async function follow() {
  byId(name === "pit" ? "pit" : "desk").hidden = false;
  document.body.dataset.page = name;
  byId("find").addEventListener("input", refresh);
  for (;;) {
    await refresh();
    await pause(name === "pit" ? BOARD_MS : DESK_MS);
  }
}

byId("sign-out").addEventListener("click", signOut);
await waitForServer(() => showFault(LINK_LOST));
showFault(null);
const session = await signedIn("The floor");
await goOnIfAsked();
drawBar(session);
if (session.pages.some((page) => page.href === location.pathname)) await follow();
else if (session.pages.length) location.replace(session.pages[0].href);
else drawBanners(byId("banners"), [], [`The floor has no page for a ${session.staff.role}.`]);
