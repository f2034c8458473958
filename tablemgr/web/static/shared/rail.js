// A table with no rounds: its seats, as large buttons for buy-ins and players.

import { button, changed, el, fill } from "./dom.js";

export function makeRail(onSeat, onMore) {
  const element = el("div.rail");

  function place({ seat, taken, player, note, tap }, open) {
    const who = taken ? player || "Unnamed" : "Free";
    const main = button(
      "who",
      () => onSeat(seat),
      el("b", {}, seat),
      el("span", {}, who),
      el("small", {}, note || tap?.label),
    );
    main.ariaLabel = `Seat ${seat}: ${who}`;
    const more = button("more", () => onMore(seat), "More");
    more.ariaLabel = `More for seat ${seat}`;
    main.disabled = more.disabled = !open;
    return el(taken ? "div.rail-seat.taken" : "div.rail-seat", {}, main, more);
  }

  function draw({ seats, prompt }) {
    const open = prompt.kind !== "closed";
    if (!changed(element, [seats, open])) return;
    const rows = seats.length > 10 ? 3 : 2;
    element.style.setProperty("--columns", Math.ceil(seats.length / rows));
    fill(
      element,
      seats.map((seat) => place(seat, open)),
    );
  }

  return { element, draw };
}
