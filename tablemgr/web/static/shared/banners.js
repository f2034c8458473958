// Things to notice: banners that last as long as their cause, and toasts that pass.

import { withCards } from "./cards.js";
import { changed, el, fill } from "./dom.js";

export const LINK_LOST = "No link to the table. This screen may be out of date. Reconnecting…";

const TOAST_MS = 5000;

export function markTraining(training) {
  document.documentElement.classList.toggle("training", training);
}

export function trainingMark() {
  return el("span.training-mark", {}, "TRAINING");
}

export function deviceFaults(devices) {
  return devices
    .filter((device) => !device.up)
    .map(({ name, detail }) => `The ${name} is down${detail ? `: ${detail}` : "."}`);
}

export function drawBanners(element, faults, warnings = []) {
  if (!changed(element, [faults, warnings])) return;
  fill(
    element,
    faults.map((text) => el("p.banner.fault", { role: "alert" }, text)),
    warnings.map((text) => el("p.banner", { role: "status" }, text)),
  );
}

export function toast(text, refused = false) {
  document.querySelector(".toast")?.remove();
  const note = el(
    refused ? "p.toast.refused" : "p.toast",
    { role: "status", popover: "manual" },
    withCards(text),
  );
  document.body.append(note);
  // A popover shows above an open sheet.
  note.showPopover();
  setTimeout(() => note.remove(), TOAST_MS);
}
