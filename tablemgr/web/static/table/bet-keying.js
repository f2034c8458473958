// Keying bets on a layout of spots. The dealer picks a chip up, and each tap on a spot adds it.

import { drawChip } from "../shared/chips.js";
import { button, changed, el, fill } from "../shared/dom.js";
import { ownAmount } from "../shared/layout.js";
import { money } from "../shared/money.js";

const PAD = "pad";
const CLEAR = "clear";

function hint(holding) {
  if (holding === PAD) return "Tap a spot, and key its amount. Or pick a chip up.";
  if (holding === CLEAR) return "Tap a bet to take it off.";
  return `Each tap on a spot adds ${money(holding)}.`;
}

/** `act` carries an action out, and `openSeat` opens a seat's menu. */
export function makeBetKeying(act, openSeat) {
  const tools = el("div");
  const help = el("p");
  let view;
  let holding = PAD;
  // Taps come faster than views do, so each builds on what the last one sent.
  const sent = new Map();
  let queue = Promise.resolve();

  function amountOn(seat, name) {
    const place = view.seats.find((one) => one.seat === seat);
    const shown = ownAmount(place, name);
    return sent.get(`${seat} ${name}`)?.amount ?? shown;
  }

  function forgetWhatIsShown() {
    for (const [key, { seq }] of sent) if (seq <= view.seq) sent.delete(key);
  }

  function send(action, seat, amounts) {
    const changes = Object.entries(amounts).map(([name, amount]) => {
      const change = { amount, seq: Infinity };
      sent.set(`${seat} ${name}`, change);
      return change;
    });
    queue = queue.then(async () => {
      const receipt = await act(action);
      for (const change of changes) change.seq = receipt?.seq ?? 0;
      forgetWhatIsShown();
    });
  }

  function keyAmount(action, seat, spot, now) {
    const { label, least, most, step } = spot;
    const field = { name: "amount", kind: "amount", label: `Seat ${seat}'s ${label} bet` };
    const fields = [{ ...field, least, most, step, value: now || null, clears: true }];
    const aside = { label: `More for seat ${seat}`, open: () => openSeat(seat) };
    act({ ...action, fields }, { aside });
  }

  function tap(seat, spot) {
    const { betting } = view;
    if (!betting) return;
    const action = { ...betting, body: { ...betting.body, seat, spot: spot.name } };
    const withAmount = (amount) => ({ ...action, body: { ...action.body, amount } });
    const now = amountOn(seat, spot.name);
    const across = spot.opposite && !now ? amountOn(seat, spot.opposite) : 0;
    if (betting.command !== "bet") {
      keyAmount(action, seat, spot, now);
    } else if (holding === CLEAR) {
      if (now) send(withAmount(0), seat, { [spot.name]: 0 });
    } else if (across) {
      const move = {
        ...betting,
        command: "move-bet",
        body: { ...action.body, spot: spot.opposite },
      };
      send(move, seat, { [spot.name]: across, [spot.opposite]: 0 });
    } else if (holding === PAD) {
      keyAmount(action, seat, spot, now);
    } else {
      const amount = Math.max(now + holding, spot.least);
      send(withAmount(amount), seat, { [spot.name]: amount });
    }
  }

  function drawRack() {
    const { chips, spots } = view.sign;
    const usable = chips.filter((chip) => spots.some((s) => chip % s.step === 0 && chip <= s.most));
    if (!changed(tools, [usable, holding])) return;
    const tool = (what, label, face = label) => {
      const pick = () => {
        holding = what;
        drawRack();
      };
      const element = button("", pick, face);
      element.ariaLabel = label;
      element.ariaPressed = String(holding === what);
      return element;
    };
    const chipTools = usable.map((chip) => tool(chip, `Chip of ${money(chip)}`, drawChip(chip)));
    fill(tools, tool(PAD, "Keypad"), chipTools, tool(CLEAR, "Take off"));
    fill(help, hint(holding));
  }

  function draw(next) {
    view = next;
    forgetWhatIsShown();
    // A dealer who comes back to the screen does not expect a tap to take a bet off.
    if (view.round !== null && holding === CLEAR) holding = PAD;
    drawRack();
  }

  return { element: el("div.rack", {}, tools, help), tap, draw };
}
