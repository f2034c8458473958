// The pad on which someone signs in or approves: an id and a PIN, or a badge.

import { hasOwnKeyboard } from "./device.js";
import { button, el, fill } from "./dom.js";
import { deleteKey, entry, key, lastFocused, numberPad, onEnter, typingKeys } from "./keys.js";

// A scanner types a whole badge faster than a person can press two keys.
const SCAN_GAP_MS = 40;
const SHORTEST_BADGE = 6;

let trainingStaff = [];

/** The demo's made-up staff, to be offered as one-tap fills. */
export function offerTrainingStaff(staff) {
  trainingStaff = staff;
}

function listenForBadge(element, onBadge) {
  let burst = "";
  let lastKeyAt = 0;
  const listen = (event) => {
    if (event.timeStamp - lastKeyAt > SCAN_GAP_MS) burst = "";
    lastKeyAt = event.timeStamp;
    if (event.key?.length === 1) burst += event.key;
    if (event.key !== "Enter") return;
    if (burst.length >= SHORTEST_BADGE) {
      event.preventDefault();
      event.stopPropagation();
      onBadge(burst);
    }
    burst = "";
  };
  element.addEventListener("keydown", listen, { capture: true });
}

function switchingPad(target) {
  const element = el("div.switching-pad");
  const digits = () => fill(element, numberPad(target, key("abc", letters, "word")));
  function letters() {
    const alphabet = typingKeys("abcdefghijklmnopqrstuvwxyz.-_", target);
    fill(
      element,
      el("div.letter-pad", {}, alphabet, key("123", digits, "word"), deleteKey(target)),
    );
  }
  digits();
  return { element, digits };
}

/** Calls `submit` with {staff, pin}, or if `badges` is set with {badge} or {scanned: true}. */
export function credentialsPad(confirm, submit, { badges = false } = {}) {
  const staff = entry("Staff id", { placeholder: "Staff id", enterkeyhint: "next" });
  const pin = entry("PIN", { placeholder: "PIN", type: "password", inputmode: "numeric" });
  const pad = switchingPad(lastFocused([staff, pin]));
  const go = button("primary.go", advance, "Next");

  function relabel() {
    fill(go, pin.value || document.activeElement === pin ? confirm : "Next");
  }

  function send(credentials) {
    pin.value = "";
    submit(credentials);
  }

  function advance() {
    if (!staff.value.trim()) staff.focus();
    else if (!pin.value) pin.focus();
    else send({ staff: staff.value.trim(), pin: pin.value });
  }

  go.addEventListener("mousedown", (event) => event.preventDefault());
  pin.addEventListener("focus", pad.digits);
  for (const input of [staff, pin]) onEnter(input, advance);
  const scanned = badges && button("", () => send({ scanned: true }), "Badge scanned");
  // A keyboard that came up unasked would cover what is to be signed. A badge is still heard.
  const readFirst = badges && hasOwnKeyboard();
  const element = el(
    "div.credentials",
    { onfocusin: relabel, autofocus: readFirst, tabindex: readFirst && -1 },
    el("div.row", {}, staff, pin),
    pad.element,
    el("div.row", {}, scanned, go),
  );
  if (badges) {
    listenForBadge(element, (badge) => {
      // A quick typist's PIN is not a badge.
      if (staff.value && pin.value) return advance();
      staff.value = "";
      send({ badge });
    });
  }
  return element;
}

/** Nothing, except in the demo. `brief` ones fit one row, and leave room for what is signed. */
export function trainingFills(submit, brief = false) {
  const fillFor = ({ id, name, role, pin }) =>
    button(
      "",
      () => submit({ staff: id, pin }),
      el("span", {}, brief ? role : name),
      el("small", {}, brief ? `${id} · ${pin}` : `Id ${id} · PIN ${pin}`),
    );
  const group = { role: "group", "aria-label": "Training staff" };
  return (
    trainingStaff.length > 0 &&
    el(`div.training-staff.${brief ? "brief" : ""}`, group, trainingStaff.map(fillFor))
  );
}
