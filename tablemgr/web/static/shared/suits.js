// Suit shapes, drawn here because a kiosk's fonts may lack them or turn them into emoji.

import { svg } from "./dom.js";

// Each fills a square from -10 to 10.
const SHAPES = {
  s: "M0-10C-2.5-5.5-8.8-2.5-8.8 2.4C-8.8 7.2-3 8-.9 4.3C-1 7-2 8.8-3.6 10H3.6C2 8.8 1 7 .9 4.3C3 8 8.8 7.2 8.8 2.4C8.8-2.5 2.5-5.5 0-10Z",
  h: "M0 10C-2.5 5-9.3 .5-9.3-4.5C-9.3-10.5-1.5-11.2 0-5.2C1.5-11.2 9.3-10.5 9.3-4.5C9.3 .5 2.5 5 0 10Z",
  d: "M0-10.5Q3.5-4.7 8.2 0Q3.5 4.7 0 10.5Q-3.5 4.7-8.2 0Q-3.5-4.7 0-10.5Z",
  c: "M-2.6-1.8A4.5 4.5 0 1 1 2.6-1.8A4.5 4.5 0 1 1 .9 3.8C1 7 2 8.8 3.6 10H-3.6C-2 8.8-1 7-.9 3.8A4.5 4.5 0 1 1-2.6-1.8Z",
};

export const SUITS = { s: "spades", h: "hearts", c: "clubs", d: "diamonds" };

export function pip(suit, x, y, size, upsideDown = false) {
  const turn = upsideDown ? " rotate(180)" : "";
  return svg("path", {
    class: "pip",
    d: SHAPES[suit],
    transform: `translate(${x} ${y}) scale(${size / 20})${turn}`,
  });
}

/** A suit to stand in a line of text. */
export function suitSign(suit) {
  return svg(
    "svg",
    { class: "suit-sign", viewBox: "-11 -11 22 22", role: "img", "aria-label": SUITS[suit] },
    pip(suit, 0, 0, 20),
  );
}
