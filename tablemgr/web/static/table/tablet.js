// The dealer's tablet.

import { get } from "../shared/api.js";
import { deviceFaults, drawBanners, LINK_LOST, markTraining } from "../shared/banners.js";
import { callsOfThisRound, needsReading } from "../shared/calls.js";
import { button, byId, changed, el, fill, ignoreStaleTaps } from "../shared/dom.js";
import { perform } from "../shared/forms.js";
import { besideTheSpots } from "../shared/layout.js";
import { drawPanels } from "../shared/menu.js";
import { askSignIn, requireSession, signOut, waitForServer } from "../shared/session.js";
import { openSheet } from "../shared/sheet.js";
import { makeTableTop } from "../shared/table-top.js";
import { setAlarm } from "./alarm.js";
import { makeBetKeying } from "./bet-keying.js";
import { makeLongList } from "./long-list.js";
import {
  drawActions,
  drawLateCalls,
  drawOffers,
  drawPromptLine,
  drawSeal,
  drawShoe,
} from "./prompt.js";
import { follow } from "./stream.js";
import { openLink, openMenu } from "./tablet-menus.js";

const TAKE_OVER = { label: "Take over the table", command: "relieve", body: {} };

const CALL_FLOOR = { label: "Call floor", command: "call-floor", body: { calling: true } };
// It asks first, so that a second tap cannot cancel the call.
const CANCEL_CALL = {
  label: "The floor is called",
  command: "call-floor",
  body: { calling: false },
  fields: [
    {
      name: "pick",
      kind: "pick",
      label: "Is it no longer needed?",
      picks: [{ label: "End the call", body: {} }],
    },
  ],
};

const felt = makeTableTop(tapSeat, makeBetKeying(act, tapSeat), openSeat);
const callList = makeLongList(byId("prompt"), "#prompt-detail", "paid", act);
const lateList = makeLongList(byId("late"), "div", "late-calls-done", act);
let session;
let view;
let stopFollowing;

function act(action, options) {
  if (action.command === "menu") return openMenu(action.body.name, act);
  return perform(action, { chips: view.sign.chips, ...options });
}

function openSeat(number) {
  openMenu(`seat-${number}`, act);
}

function tapSeat(number) {
  const { tap } = view.seats.find((seat) => seat.seat === number);
  const open = () => openSeat(number);
  if (tap) act(tap, { aside: { label: `More for seat ${number}`, open } });
  else open();
}

function drawHeader() {
  const { sign, round, stage, floor_called: called } = view;
  fill(byId("table"), `${sign.table} · ${sign.title}`);
  const progress = [round !== null && `Round ${round}`, stage].filter(Boolean).join(" · ");
  fill(byId("stage"), progress || sign.limits);
  const calling = view.cut_off ? "Floor not reached" : "Floor called";
  fill(byId("floor"), called ? calling : "Call floor");
  if (changed(byId("floor"), called)) ignoreStaleTaps(byId("floor"));
  byId("floor").setAttribute("aria-pressed", called);
  fill(byId("staff"), session.staff.name);
  drawShoe(byId("shoe"), view.shoe);
}

function drawLongLists() {
  callList.draw(needsReading(view), callsOfThisRound(view));
  lateList.draw(!byId("late").hidden);
}

function draw(next) {
  view = next;
  const { prompt } = view;
  const dealing = prompt.kind === "closed" || !view.dealer || view.dealer === session.staff.id;
  const note = `${view.dealer_name} is dealing`;
  markTraining(view.sign.training);
  drawHeader();
  felt.draw(view);
  drawSeal(byId("seal"), view.head);
  drawPromptLine(besideTheSpots(view));
  drawLateCalls(byId("late"), view, dealing && lateList.act);
  const actions = dealing ? prompt.actions : [{ ...TAKE_OVER, note }];
  // Where any seat may act, each has its buttons in its own column.
  const atSeat = (action) => prompt.window && view.sign.most_hands > 1 && action.body.seat > 0;
  const atHand = actions.filter((action) => !atSeat(action));
  drawActions(byId("actions"), atHand, callList.act, true);
  const offers = actions.filter(atSeat);
  drawOffers(byId("offers"), view.seats, offers, act);
  // A seat's buttons go once it has answered, so a second tap would land on the seat under them.
  if (changed(byId("offers"), offers.length)) ignoreStaleTaps(felt.element);
  drawActions(byId("tools"), dealing ? view.tools : [], act);
  drawBanners(byId("banners"), deviceFaults(view.devices), view.warnings);
  setAlarm(prompt.kind === "stopped");
  document.body.dataset.seq = view.seq;
  byId("tablet").hidden = false;
  drawLongLists();
  document.dispatchEvent(new Event("view"));
}

function drawLink(up) {
  drawBanners(byId("link"), up ? [] : [LINK_LOST]);
  document.body.classList.toggle("offline", !up);
  // A stream cannot say why it was refused. If the session has ended, this brings the sign-in.
  if (!up) get("/session").catch(() => {});
}

function begin(signedIn) {
  session = signedIn;
  stopFollowing?.();
  if (session.deals) stopFollowing = follow("/stream", draw, drawLink);
  else if (session.pages.length) location.assign(session.pages[0].href);
  else openOwnMenu();
}

async function relieve() {
  const incoming = await askSignIn({
    title: "Relief",
    heading: "Incoming dealer",
    help: "Sign in to take over the table.",
    leave: "Cancel",
    toDeal: true,
  });
  if (!incoming) return;
  if (view.dealer && incoming.staff.id !== view.dealer) await act(TAKE_OVER);
  begin(incoming);
}

function openOwnMenu() {
  const { name, role } = session.staff;
  const sheet = openSheet(name, { leave: session.deals ? "Back to the table" : null });
  const links = session.pages.filter((page) => page.href !== "/");
  const panel = { title: `Signed in as ${role}`, links };
  sheet.show(
    drawPanels([panel], act, (link) => {
      if (session.deals) sheet.close();
      openLink(link);
    }),
    el("footer", {}, button("go", signOut, "Sign out")),
  );
}

byId("felt").prepend(felt.element);
byId("rulings").addEventListener("click", () => openMenu("rulings", act));
byId("pit").addEventListener("click", () => openMenu("table", act));
byId("relief").addEventListener("click", relieve);
byId("staff").addEventListener("click", openOwnMenu);
byId("floor").addEventListener("click", () => act(view.floor_called ? CANCEL_CALL : CALL_FLOOR));
addEventListener("resize", () => view && drawLongLists());

const health = await waitForServer(() => drawBanners(byId("link"), [LINK_LOST]));
drawLink(true);
document.title = `${health.table} · Dealer`;
begin(await requireSession(health));
if (health.demo) (await import("./demo.js")).showSimulator(byId("tablet"));
