// The players' display: the felt from their side, the limits and the payouts. It takes no input.

import { drawBanners, markTraining } from "../shared/banners.js";
import { withCards } from "../shared/cards.js";
import { byId, changed, el, fill } from "../shared/dom.js";
import { makeFelt } from "../shared/felt.js";
import { makeScoreboard } from "./scoreboard.js";
import { follow } from "./stream.js";

// Prompts are the dealer's instructions. Where one is no news to a player, this stands instead.
const STATUS = {
  closed: "Table closed",
  paused: "This display is paused",
  open: "",
  shuffle: "Shuffling",
  burn: "Burning a card",
  seats: "Waiting for players",
  ready: "The next round is about to start",
  "key-in": "One moment, please",
  peek: "One moment, please",
  stopped: "Play is paused. One moment, please",
};

let felt;

function makeSign() {
  const element = el("div.table-sign");
  document.body.classList.add("no-rounds");
  const draw = ({ sign }) =>
    fill(
      element,
      el("h2", {}, sign.title),
      el("b", {}, sign.limits),
      el("p", {}, `${sign.table} · ${sign.currency}`),
    );
  return { element, draw };
}

function draw(view) {
  const { sign, prompt } = view;
  markTraining(sign.training);
  if (changed(byId("title"), sign)) {
    document.title = `${sign.table} · ${sign.title}`;
    fill(byId("title"), sign.title, el("small", {}, sign.table));
    fill(byId("limits"), sign.limits, el("small", {}, sign.currency));
    fill(
      byId("notices"),
      sign.notices.map((notice) => el("li", {}, notice)),
    );
  }
  fill(byId("status"), withCards(STATUS[prompt.kind] ?? prompt.text));
  if (!felt) {
    if (!sign.has_rounds) felt = makeSign();
    else felt = view.scoreboard ? makeScoreboard() : makeFelt();
    byId("felt").append(felt.element);
  }
  felt.draw(view);
}

function drawLink(up) {
  drawBanners(
    byId("link"),
    up ? [] : ["This display is out of date. The cards on the table count."],
  );
  document.body.classList.toggle("offline", !up);
}

follow("/display/stream", draw, drawLink);
