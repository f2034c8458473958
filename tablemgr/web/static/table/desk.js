// The cage, the count room, the pit and the staff office: each draws the menu named by its path.

import { get, getPatiently, pause } from "../shared/api.js";
import { drawBanners, LINK_LOST } from "../shared/banners.js";
import { byId, changed, fill, ignoreStaleTaps } from "../shared/dom.js";
import { perform } from "../shared/forms.js";
import { drawPanels, pageLink } from "../shared/menu.js";
import { requireSession, signOut, waitForServer } from "../shared/session.js";
import { sheetIsOpen } from "../shared/sheet.js";

const REFRESH_MS = 3000;

const content = byId("menu");
let name = location.pathname.replaceAll("/", "");

async function act(action, panel) {
  content.classList.add("busy");
  if (action.command === "menu") name = action.body.name;
  else await perform(action, { chips: sign.chips, within: panel.title, panel });
  await refresh();
  content.classList.remove("busy");
}

function drawMenu(menu) {
  if (!changed(content, menu)) return;
  document.title = `${menu.title} · ${sign.table}`;
  fill(byId("title"), menu.title);
  fill(content, drawPanels(menu.panels, act));
  ignoreStaleTaps(content);
}

async function refresh() {
  try {
    const [menu, { problem }] = await Promise.all([get(`/menus/${name}`), get("/health")]);
    drawMenu(menu);
    drawBanners(byId("banners"), problem ? [problem] : []);
  } catch (refusal) {
    if (!refusal.code) throw refusal;
    drawBanners(byId("banners"), [refusal.code === "unreachable" ? LINK_LOST : refusal.message]);
  }
}

function drawBar({ staff, pages }) {
  fill(byId("table"), `${sign.table} · ${sign.title}`);
  // In the tablet's frame the way back is the tablet's own.
  const framed = window.top !== window;
  fill(byId("pages"), pages.filter((page) => !framed || page.href !== "/").map(pageLink));
  fill(byId("staff"), staff.name);
}

byId("sign-out").addEventListener("click", signOut);
byId("print").addEventListener("click", () => window.print());

const health = await waitForServer(() => drawBanners(byId("banners"), [LINK_LOST]));
const { sign } = await getPatiently("/display/view");
drawBar(await requireSession(health));
for (;;) {
  if (!sheetIsOpen()) await refresh();
  await pause(REFRESH_MS);
}
