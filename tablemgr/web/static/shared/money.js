// Amounts are integers of minor units. What people type is read digit by digit, never as a float.

const MINOR = 100;

const BRIEF = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** An amount as it is typed: "1500", "2.50". A sum above 2^53 comes as a BigInt. */
export function plainAmount(amount) {
  const digits = String(amount).padStart(3, "0");
  const [whole, cents] = [digits.slice(0, -2), digits.slice(-2)];
  return cents === "00" ? whole : `${whole}.${cents}`;
}

/** An amount as it is read: "1,500", "−2.50". */
export function money(amount) {
  if (amount < 0) return `−${money(-amount)}`;
  return plainAmount(amount).replace(/\B(?=(\d{3})+(\.|$))/g, ",");
}

/** From `least` up it is rounded, as in "1.25B". Never for an amount that someone must move. */
export function brief(amount, least) {
  if (amount < 0) return `−${brief(-amount, least)}`;
  return amount < least ? money(amount) : BRIEF.format(Number(amount) / MINOR);
}

/** Minor units, or null. "1,000" is ambiguous, and refused. */
export function parseAmount(typed) {
  const match = /^(\d{1,14})(?:[.,](\d{0,2}))?$/.exec(typed.trim());
  return match && Number(match[1]) * MINOR + Number((match[2] ?? "").padEnd(2, "0"));
}
