// The pit's board: totals, tiles, what wants attention, and the waiting list.

import { get } from "../shared/api.js";
import { toast } from "../shared/banners.js";
import { withCards } from "../shared/cards.js";
import { button, byId, changed, el, fill, ignoreStaleTaps } from "../shared/dom.js";
import { actionButton, drawPanels } from "../shared/menu.js";
import { openSheet } from "../shared/sheet.js";
import { drawTiles, signed } from "./tiles.js";

const count = (number) => number.toLocaleString("en");

export function drawBoard(board, words, act) {
  const urgent = board.notices.filter(({ level }) => level === "alarm" || level === "call").length;
  document.title = `${urgent ? `(${urgent}) ` : ""}Pit · Floor`;
  const wanted = (tile) =>
    [tile.table, tile.game, tile.dealer, tile.flag, ...(tile.seats ?? [])]
      .join(" ")
      .toLowerCase()
      .includes(words.toLowerCase());
  drawTotals(byId("totals"), board.totals);
  const none = board.tiles.length ? "No table matches." : "No table is enrolled yet.";
  drawTiles(byId("tiles"), board.tiles.filter(wanted), none, (tile) => openTable(tile, act));
  drawNotices(byId("notices"), board, act);
  drawWaiting(byId("waiting"), board.waiting, act);
}

function drawTotals(element, totals) {
  if (!changed(element, totals)) return;
  const others = Object.entries(totals.other_wins);
  const figure = (label, value, of) =>
    el("div", {}, el("dt", {}, label), el("dd", {}, value, of && el("small", {}, ` of ${of}`)));
  fill(
    element,
    figure("Tables open", count(totals.open), count(totals.tables)),
    figure("Seats taken", count(totals.players), count(totals.seats)),
    figure("Rounds an hour", count(totals.pace)),
    figure("Rounds today", count(totals.rounds)),
    figure(`Results today${others.length ? `, ${totals.currency}` : ""}`, signed(totals.win)),
    others.map(([currency, win]) => figure(`Results today, ${currency}`, signed(win))),
  );
}

function drawNotices(element, { notices, more_notices: more }, act) {
  if (!changed(element, [notices, more])) return;
  const draw = ({ level, panel }) =>
    el(
      `section.notice.${level}`,
      { "aria-label": panel.title },
      el(
        "div",
        {},
        el("h3", {}, withCards(panel.title)),
        panel.lines?.map((line) => el("p", {}, withCards(line))),
      ),
      panel.actions?.map((action) => actionButton(action, () => act(action, panel))),
    );
  const footer = more ? `And ${more} more.` : !notices.length && "Nothing needs you now.";
  fill(element, notices.map(draw), footer && el("p.quiet", {}, footer));
  const buttons = notices.flatMap(({ panel }, place) =>
    panel.actions ? [place, panel.actions] : [],
  );
  if (changed(element.parentElement, buttons)) ignoreStaleTaps(element);
}

function drawWaiting(element, waiting, act) {
  if (!changed(element, waiting)) return;
  element.hidden = !waiting.has_poker && !waiting.people.length;
  const free = Object.entries(waiting.free).map(([table, seats]) => `${seats} at ${table}`);
  const person = ({ name, wants, minutes, actions }) =>
    el(
      "li",
      {},
      el("div", {}, el("b", {}, name), el("p", {}, `${minutes} min · ${wants || "Any limit"}`)),
      actions.map((action) => actionButton(action, () => act(action), "plain")),
    );
  const rest = free.length > 4 ? ` and ${free.length - 4} more tables` : "";
  fill(
    element,
    el(
      "header",
      {},
      el("h2", {}, "Waiting for poker"),
      waiting.join && button("", () => act(waiting.join), waiting.join.label),
    ),
    el(
      "p.quiet",
      {},
      free.length ? `Free seats: ${free.slice(0, 4).join(", ")}${rest}` : "No seat is free.",
    ),
    el("ol", {}, waiting.people.map(person)),
  );
}

async function openTable(tile, act) {
  let menu;
  try {
    menu = await get(`/board/${encodeURIComponent(tile.table)}`);
  } catch (refusal) {
    return toast(refusal.message, true);
  }
  const sheet = openSheet(menu.title, { leave: "Close" });
  sheet.show(
    drawPanels(menu.panels, (action, panel) => {
      sheet.close();
      act(action, { ...panel, title: menu.title }, tile.chips);
    }),
  );
}
