// The demo's simulator panel. It stands in for the hands that draw cards and pull cables.

import { get, post } from "../shared/api.js";
import { toast } from "../shared/banners.js";
import { button, changed, el, fill } from "../shared/dom.js";
import { cardField, pickField } from "../shared/fields/choice.js";
import { openSheet, sheetIsOpen } from "../shared/sheet.js";

const panel = el("aside.simulator", { "aria-label": "Simulator" });

async function tell(what, body) {
  try {
    draw(await post(`/demo/${what}`, body));
  } catch (refusal) {
    toast(refusal.message, true);
  }
}

const drawCard = () => tell("draw", {});

function choose(title, makeField, field, then) {
  const sheet = openSheet(title);
  const answer = (value) => {
    sheet.close();
    then(value);
  };
  sheet.show(makeField(field, { answer }).element);
}

function chooseCard() {
  choose("Simulator: draw this card", cardField, {}, (card) => tell("draw", { card }));
}

function chooseFault(faults) {
  const picks = faults.map((fault) => ({ label: fault, body: { fault } }));
  choose("Simulator: make something go wrong", pickField, { picks }, ({ body }) =>
    tell("fault", body),
  );
}

// The other tables are on other ports of whichever host this page was reached by.
function tableLink({ label, href }) {
  const there = new URL(href, location.href);
  there.hostname = location.hostname;
  return there.port !== location.port && el("a.button", { href: there }, label);
}

function draw(simulator) {
  if (!changed(panel, simulator)) return;
  const { tables, faults, plugged, auto } = simulator;
  const shoe = [
    button(
      "draw",
      drawCard,
      el("span", {}, "Draw a card"),
      el("small", {}, "or press the space bar"),
    ),
    button("", chooseCard, "Choose card"),
    button("", () => chooseFault(faults), "Fault"),
    button("", () => tell("plug", { plugged: !plugged }), plugged ? "Unplug shoe" : "Plug shoe in"),
  ];
  fill(
    panel,
    el("b", {}, "SIMULATOR"),
    simulator.has_shoe && shoe,
    button("", () => tell("auto", { auto: !auto }), auto ? "Stop auto play" : "Auto play"),
    el(
      "nav",
      {},
      el("a.button", { href: "/display", target: "_blank" }, "Display"),
      tables.map(tableLink),
    ),
  );
}

function onSpace(event) {
  if (event.code !== "Space" || sheetIsOpen()) return;
  // Or it would also press whichever button was last tapped.
  event.preventDefault();
  if (event.type === "keydown" && !event.repeat) drawCard();
}

export async function showSimulator(parent) {
  document.head.append(el("link", { rel: "stylesheet", href: "/static/table/demo.css" }));
  draw(await get("/demo"));
  parent.append(panel);
  document.addEventListener("keydown", onSpace);
  document.addEventListener("keyup", onSpace);
}
