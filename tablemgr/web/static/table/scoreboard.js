// The display of a game whose players follow the shoe: the hands, the counts and the roads.

import { changed, el, fill } from "../shared/dom.js";
import { money } from "../shared/money.js";
import { makeSharedHands } from "../shared/shared-hands.js";
import { drawMark, makeRoad } from "./roads.js";

const WAIT = "One moment, please";
const STATUS = {
  closed: "Table closed",
  paused: "This display is paused",
  shuffle: "Shuffling",
  commission: "End of the shoe",
  burn: "New shoe",
  seats: "Place your bets",
  ready: "Place your bets",
  "key-in": WAIT,
  stopped: WAIT,
};

function status({ prompt, stage }) {
  return STATUS[prompt.kind] ?? (stage || "No more bets");
}

function shoeLine({ round, scoreboard, shoe, stage, prompt }) {
  if (["closed", "paused", "shuffle", "commission", "burn"].includes(prompt.kind)) return "";
  const counted = round !== null && stage && prompt.kind === "pay";
  const last = shoe.shuffle_due && shoe.rounds_left === (round === null ? 1 : 0);
  const next = shoe.shuffle_due && round !== null && shoe.rounds_left === 1;
  const number = `Coup ${scoreboard.rounds + (counted && stage !== "Void" ? 0 : 1)}`;
  return `${number}${last ? " · Last of the shoe" : next ? " · One more to come" : ""}`;
}

// From a million up, limits need a line of their own.
const WIDE = 1_000_000 * 100;

function limits(spots) {
  // Spots that share their limits share a line.
  const lines = Map.groupBy(spots, ({ least, most, opposite }) => `${least} ${most} ${!opposite}`);
  const names = (group) =>
    group.length > 2 ? `${group[0].label}, side bets` : group.map(({ label }) => label).join(", ");
  return [...lines.values()].map((group) =>
    el(
      spots.some(({ most }) => most >= WIDE) ? "p.wide" : "p",
      {},
      el("span", {}, names(group)),
      el("b", {}, `${money(group[0].least)} – ${money(group[0].most)}`),
    ),
  );
}

function tally({ label, count, colour, shape }) {
  const cell = shape === "bead" ? { colour, letter: label[0] } : { colour: colour || "gold" };
  return el(
    `p.tally.of-${shape}`,
    {},
    drawMark(shape, cell),
    el("span", {}, label),
    el("b", {}, count),
  );
}

function forecast({ label, colour, derived }, roads) {
  const marks = derived.map((next, place) => drawMark(roads[place].shape, { colour: next }));
  return el(
    "p.forecast",
    { "data-colour": colour },
    el("span", {}, `If ${label}`),
    el("i", {}, marks),
  );
}

export function makeScoreboard() {
  const hands = makeSharedHands();
  const [call, coup] = [el("p.call", { "aria-live": "polite" }), el("p.coup")];
  const [tallies, forecasts] = [el("div.tallies"), el("div.forecasts")];
  const [bounds, notices] = [el("div.bounds"), el("ul.house-rules")];
  const [beads, main] = [makeRoad("beads"), makeRoad("main")];
  const derived = ["first", "second", "third"].map((name) => makeRoad(`derived.${name}`, 2));
  const element = el(
    "div.scoreboard",
    {},
    el("section.in-play", {}, hands.element, call, coup),
    el("section.counts", {}, tallies, forecasts),
    el("section.terms", {}, bounds, notices),
    [beads, main, ...derived].map((road) => road.element),
  );

  function draw(view) {
    const { scoreboard: board, sign } = view;
    hands.draw(view);
    const winner = view.prompt.kind === "pay" && view.stage !== "Void" && board.beads.cells.at(-1);
    call.dataset.colour = winner ? winner.colour : "";
    if (changed(call, status(view))) fill(call, status(view));
    fill(coup, shoeLine(view));
    if (changed(bounds, sign)) {
      fill(bounds, limits(sign.spots));
      fill(
        notices,
        sign.notices.map((notice) => el("li", {}, notice)),
      );
    }
    if (!changed(tallies, board)) return;
    fill(tallies, board.tallies.map(tally));
    fill(
      forecasts,
      board.forecasts.map((one) => forecast(one, board.derived)),
    );
    beads.draw(board.beads);
    main.draw(board.main);
    for (const [place, road] of board.derived.entries()) derived[place].draw(road);
  }

  return { element, draw };
}
