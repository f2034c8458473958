// What the table looks like from above: a felt with a hand at each seat, a layout of spots, or a rail.

import { el, fill } from "./dom.js";
import { makeFelt } from "./felt.js";
import { makeLayout } from "./layout.js";
import { makeRail } from "./rail.js";

/** It fills its parent. Where every seat bets on the same hands, `keying` takes their bets. */
export function makeTableTop(onSeat, keying, onMore) {
  const element = el("div.table-top");
  let top;

  function draw(view) {
    if (!top) {
      if (!view.sign.has_rounds) top = makeRail(onSeat, onMore);
      else top = view.scoreboard ? makeLayout(onSeat, keying) : makeFelt(onSeat);
      fill(element, top.element);
    }
    top.draw(view);
  }

  return { element, draw };
}
