// Building elements. Strings always become text nodes, so nothing that people type is markup.

const SVG = "http://www.w3.org/2000/svg";
const SETTLE_MS = 300;

function present(children) {
  return children.flat(2).filter((child) => child || child === 0);
}

function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

/** `el("p.note.quiet", {title: "…"}, "text", child)`. Empty children are left out. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return populate(element, attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return populate(document.createElementNS(SVG, tag), attributes, children);
}

/** `classes` is like "primary.wide". */
export function button(classes, onclick, ...children) {
  return el(`button.${classes}`, { type: "button", onclick }, ...children);
}

/** Large amounts are set smaller, never cut off. */
export function fitted(selector, text, room) {
  return el(`${selector}.fitted`, { "--fit": Math.min(1, room / text.length) }, text);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

export function byId(id) {
  return document.getElementById(id);
}

const drawn = new WeakMap();

/** Whether `data` is new to `element`. Redrawing for nothing would lose a tap that is under way. */
export function changed(element, data) {
  const text = JSON.stringify(data, (_, value) => (typeof value === "bigint" ? `${value}` : value));
  if (drawn.get(element) === text) return false;
  drawn.set(element, text);
  return true;
}

const changedAt = new WeakMap();
let touchedAt = 0;

/** Taps that begin before now, or just after, were meant for what was there before. */
export function ignoreStaleTaps(element) {
  changedAt.set(element, performance.now());
}

// It goes by the taps' own times: a busy tablet may hand both halves of a double tap over late.
function dropStaleTap(event) {
  if (!event.detail || !event.target.closest("button, a")) return;
  const tooSoon = (element) => touchedAt < (changedAt.get(element) ?? -Infinity) + SETTLE_MS;
  if (!event.composedPath().some(tooSoon)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function noteTouch(event) {
  touchedAt = event.timeStamp;
}

document.addEventListener("pointerdown", noteTouch, true);
document.addEventListener("click", dropStaleTap, true);
