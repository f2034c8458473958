// A tile for each table. Tiles stay in place and only their insides change, so no tap is lost.

import { button, changed, el, fill } from "../shared/dom.js";
import { brief, money } from "../shared/money.js";

const DENSE_FROM = 25;
const MILLION = 1e8;
const FAR_BEHIND = 500;
const STATES = { new: "No contact yet", closed: "Closed", paused: "Without the system" };

const drawn = new Map();

// A tile has room for six digits. The exact figure is its tooltip.
const fitting = (amount) => el("span", { title: money(amount) }, brief(amount, MILLION));

export function signed(amount, show = money) {
  return el(amount < 0 ? "span.loss" : "span.gain", {}, amount > 0 && "+", show(amount));
}

function ago(seconds) {
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return `${Math.floor(seconds / 3600)} h`;
}

function contact({ state, cut_off: cutOff, silent_s: silent, behind }) {
  if (state === "new") return "";
  if (cutOff) return `Last heard ${ago(silent)} ago`;
  if (behind > FAR_BEHIND) return "Catching up";
  return silent > 4 ? `${ago(silent)} ago` : "Live";
}

function seats(names, numbers = []) {
  const seat = (name, place) =>
    el(name === null ? "i" : "i.taken", {
      title: `Seat ${numbers[place] ?? place + 1}: ${name === null ? "empty" : name || "unnamed"}`,
      "--along": names.length > 1 ? place / (names.length - 1) : 0.5,
    });
  return names.map(seat);
}

function beads(colours = []) {
  const bead = (colour) => el("u", { "data-colour": colour });
  return colours.length > 0 && el("span.beads", { title: "The last results" }, colours.map(bead));
}

function figure(kind, label, value) {
  return el(`span.stat.${kind}`, {}, el("small", {}, label), el("b", {}, value ?? "–"));
}

function inside(tile, heard) {
  const { devices = [], seats: names = [], flag } = tile;
  const down = devices.filter((device) => !device.up).map((device) => device.name);
  const taken = names.filter((name) => name !== null).length;
  const health = down.length ? `${down.join(", ")} down` : devices.length > 0 && "Devices up";
  return [
    el(
      "span.tile-head",
      {},
      el("b", {}, tile.table),
      el("span.game", {}, tile.game),
      tile.apart && el("span.flag.apart", {}, "Training"),
      flag && el("span.flag", {}, flag),
    ),
    el("span.limits", {}, tile.limits, beads(tile.beads)),
    el(
      tile.banked === false ? "span.cloth.poker" : "span.cloth",
      { role: "img", "aria-label": `${taken} of ${names.length} seats taken` },
      el("span.dealer", {}, STATES[tile.state] ?? tile.dealer),
      seats(names, tile.seat_numbers),
    ),
    el(
      "span.stats",
      {},
      figure("pace", "Pace", tile.pace && `${tile.pace}/h`),
      figure(
        tile.low_tray ? "tray.low" : "tray",
        "Tray",
        tile.tray == null ? null : fitting(tile.tray),
      ),
      figure(
        "win",
        tile.banked === false ? "Rake taken" : "Results",
        tile.untracked ? "By count" : tile.win == null ? null : signed(tile.win, fitting),
      ),
    ),
    el(
      "span.tile-foot",
      {},
      el(down.length ? "span.loss" : "span", {}, health),
      el("span.contact", {}, heard),
    ),
  ];
}

function drawTile(tile, onTap) {
  if (!drawn.has(tile.table)) {
    const kept = { element: button("tile", () => onTap(kept.tile)) };
    kept.element.setAttribute("aria-label", `Table ${tile.table}`);
    drawn.set(tile.table, kept);
  }
  const kept = Object.assign(drawn.get(tile.table), { tile });
  const heard = contact(tile);
  if (changed(kept.element, { ...tile, silent_s: heard, seq: 0, behind: 0 })) {
    const marks = [tile.state, tile.level, tile.cut_off && "cut-off"];
    kept.element.className = ["tile", ...marks.filter(Boolean)].join(" ");
    kept.element.title = [tile.game, tile.limits, tile.dealer, heard].filter(Boolean).join(" · ");
    fill(kept.element, inside(tile, heard));
  }
  return kept.element;
}

export function drawTiles(element, tiles, none, onTap) {
  const elements = tiles.map((tile) => drawTile(tile, onTap));
  if (!changed(element, [none, tiles.map((tile) => tile.table)])) return;
  element.classList.toggle("dense", tiles.length >= DENSE_FROM);
  fill(element, elements.length ? elements : el("p.quiet", {}, none));
}
