// A road: six rows of marks on a ruled board. It shows as many of its last columns as fit.

import { changed, el, fill, svg } from "../shared/dom.js";

const ROWS = 6;
const CELL = 20;
const MIDDLE = CELL / 2;
const DOTS = { red: 4, blue: CELL - 4 };

function shapeOf(shape) {
  const circle = (r) => svg("circle", { class: shape, cx: MIDDLE, cy: MIDDLE, r });
  if (shape === "slash") return svg("path", { class: shape, d: "M4 16L16 4" });
  return circle({ bead: 9.2, ring: 7.2, dot: 8 }[shape]);
}

function markParts(shape, { colour, letter, ties, dots = [] }) {
  const text = (name, words) => svg("text", { class: name, x: MIDDLE, y: MIDDLE }, String(words));
  const dot = (side) =>
    svg("circle", { class: "pair", "data-colour": side, cx: DOTS[side], cy: DOTS[side], r: 3 });
  return [
    colour && shapeOf(shape),
    letter && text("letter", letter),
    ties > 0 && svg("path", { class: "tie", d: "M3 17L17 3" }),
    ties > 1 && text("ties", ties),
    dots.map(dot),
  ];
}

/** One mark by itself, for a legend or a forecast. */
export function drawMark(shape, cell) {
  const attributes = { class: "mark", viewBox: `0 0 ${CELL} ${CELL}`, "data-colour": cell.colour };
  return svg("svg", attributes, markParts(shape, cell));
}

// The derived roads have four marks to a ruled square, as on a casino's board.
function rules(columns, step) {
  const [width, height] = [columns * CELL, ROWS * CELL];
  let d = "";
  for (let x = step; x < columns; x += step) d += `M${x * CELL} 0V${height}`;
  for (let y = step; y < ROWS; y += step) d += `M0 ${y * CELL}H${width}`;
  return svg("path", { class: "rules", d });
}

export function makeRoad(name, step = 1) {
  const board = el("div.road-board");
  const title = el("span.road-title");
  const element = el(`section.road.${name}`, {}, board, title);
  let road = null;
  let columns = 0;

  function redraw() {
    if (!road || !columns || !changed(board, [road, columns])) return;
    const used = Math.max(-1, ...road.cells.map((cell) => cell.column)) + 1;
    // One column stays free, where the next mark may go.
    const first =
      used > columns || (used === columns && road.shape !== "bead") ? used - columns + 1 : 0;
    const mark = (cell) =>
      svg(
        "g",
        {
          class: cell === road.cells.at(-1) ? "newest" : null,
          "data-colour": cell.colour,
          transform: `translate(${(cell.column - first) * CELL} ${cell.row * CELL})`,
        },
        markParts(road.shape, cell),
      );
    const marks = road.cells.filter((cell) => cell.column >= first).map(mark);
    const box = { viewBox: `0 0 ${columns * CELL} ${ROWS * CELL}`, preserveAspectRatio: "none" };
    fill(
      board,
      svg("svg", { ...box, role: "img", "aria-label": road.title }, rules(columns, step), marks),
    );
    fill(title, road.title);
  }

  new ResizeObserver(([{ contentRect: box }]) => {
    columns = box.height && step * Math.round((box.width * ROWS) / box.height / step);
    redraw();
  }).observe(board);

  function draw(next) {
    road = next;
    redraw();
  }

  return { element, draw };
}
