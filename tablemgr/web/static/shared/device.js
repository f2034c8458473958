// What the device in hand can do.

// No browser says whether it has a keyboard to bring up. Phones and their like are known to have
// one. Anything else may be a kiosk, and gets keys on the page, which work everywhere.
const handheld =
  /Android|iPhone|iPad/.test(navigator.userAgent) ||
  // An iPad calls itself a Mac.
  (/Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);
const DEALING_WIDTH = 1000;
// The style sheets change to their phone layout at the same width.
const PHONE_WIDTH = 700;

export function isPhone() {
  return handheld && document.documentElement.clientWidth <= PHONE_WIDTH;
}

/** The dealing screen keeps our keys on any full-size tablet: they never move or cover the form. */
export function hasOwnKeyboard() {
  return handheld && !(document.getElementById("tablet") && innerWidth >= DEALING_WIDTH);
}

// The device's keyboard lies over the page without shrinking it. Sheets fit what is left in sight.
function noteWhatIsInSight() {
  const { height, offsetTop, scale } = visualViewport;
  // A person who has zoomed in is moving over the sheet, which must then stay still.
  if (scale > 1.01) return;
  document.documentElement.style.setProperty("--sight-height", `${height}px`);
  document.documentElement.style.setProperty("--sight-top", `${offsetTop}px`);
}

function keepTypingInSight() {
  noteWhatIsInSight();
  document.querySelector("dialog input:focus")?.scrollIntoView({ block: "nearest" });
}

if (handheld) {
  visualViewport.addEventListener("resize", keepTypingInSight);
  visualViewport.addEventListener("scroll", noteWhatIsInSight);
}
