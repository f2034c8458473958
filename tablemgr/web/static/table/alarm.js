// The alarm while play is stopped: a class for colour and motion, and two notes that repeat.

import { sheetIsOpen } from "../shared/sheet.js";

const REPEAT_MS = 4000;
const NOTES_HZ = [880, 660, 880, 660];
const NOTE_SECONDS = 0.16;

let audio = null;
let timer = null;

// A kiosk may be set to allow sound at once. Any other browser allows it after a touch.
document.addEventListener("click", () => audio?.resume());

function remind() {
  // Once someone has opened a ruling, they have heard it.
  if (audio.state === "running" && !sheetIsOpen()) play();
}

function play() {
  audio ??= new AudioContext();
  const volume = new GainNode(audio, { gain: 0.25 });
  volume.connect(audio.destination);
  for (const [place, frequency] of NOTES_HZ.entries()) {
    const note = new OscillatorNode(audio, { frequency, type: "triangle" });
    note.connect(volume);
    note.start(audio.currentTime + place * NOTE_SECONDS);
    note.stop(audio.currentTime + (place + 0.9) * NOTE_SECONDS);
  }
}

export function setAlarm(on) {
  document.documentElement.classList.toggle("alarm", on);
  if (on === (timer !== null)) return;
  clearInterval(timer);
  timer = on ? setInterval(remind, REPEAT_MS) : null;
  if (on) play();
}
