// On-screen keys, for a kiosk without a keyboard. They type into real inputs, so a keyboard works too.
// A device that has a keyboard of its own gets that, and none of the pads.

import { hasOwnKeyboard } from "./device.js";
import { button, el, fill } from "./dom.js";

const LETTERS = ["1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,.-"];
const SIGNS = ["1234567890", '!?@#%&*()"', "+=/:;_[]<>", "áéíóúñäöüç"];

/** `inputmode` chooses among the device's own keyboards. */
export function entry(label, { inputmode = "text", ...attributes } = {}) {
  return el("input", {
    "aria-label": label,
    inputmode: hasOwnKeyboard() ? inputmode : "none",
    enterkeyhint: "go",
    autocapitalize: "off",
    autocorrect: "off",
    autocomplete: "off",
    spellcheck: "false",
    ...attributes,
  });
}

export function onEnter(input, handle) {
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (!event.repeat) handle();
  });
}

/** Replace what is selected in `input`, as a key would. */
export function type(input, text, start = input.selectionStart) {
  input.setRangeText(text, start, input.selectionEnd, "end");
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

export function retype(input, text) {
  input.select();
  type(input, text);
}

/** A button that leaves the caret where it is. */
export function key(label, press, classes = "") {
  const element = button(`key.${classes}`, press, label);
  element.tabIndex = -1;
  element.addEventListener("mousedown", (event) => event.preventDefault());
  return element;
}

/** `target` is a function that gives the input being typed into. */
export function typingKeys(characters, target) {
  return [...characters].map((character) => key(character, () => type(target(), character)));
}

export function deleteKey(target) {
  const rubOut = () => {
    const { selectionStart: start, selectionEnd: end } = target();
    type(target(), "", start === end ? Math.max(0, start - 1) : start);
  };
  return key("Delete", rubOut, "word");
}

/** Digits as on a telephone, with `corner` to the left of the 0. */
export function numberPad(target, corner) {
  if (hasOwnKeyboard()) return null;
  const digits = (characters) => typingKeys(characters, target);
  return el("div.number-pad", {}, digits("123456789"), corner, digits("0"), deleteKey(target));
}

export function keyboard(target) {
  if (hasOwnKeyboard()) return null;
  const element = el("div.keyboard");
  function draw(rows, shifted) {
    const characters = shifted ? rows.join("").toUpperCase() : rows.join("");
    const keys = typingKeys(characters, target);
    if (shifted) for (const each of keys) each.addEventListener("click", () => draw(rows, false));
    const other = rows === LETTERS ? SIGNS : LETTERS;
    fill(
      element,
      keys,
      key("Shift", () => draw(rows, !shifted), shifted ? "word.primary" : "word"),
      key(other === SIGNS ? "#+=" : "abc", () => draw(other, false), "word"),
      key("Space", () => type(target(), " "), "word.space"),
      deleteKey(target),
    );
  }
  draw(LETTERS, false);
  return element;
}

/** For one pad that serves several inputs: a function giving the one that was last in focus. */
export function lastFocused(inputs) {
  let current = inputs[0];
  for (const input of inputs) {
    input.addEventListener("focus", () => {
      current = input;
    });
  }
  return () => current;
}
