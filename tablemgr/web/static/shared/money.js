// Amounts are integers of minor units. What people type is read digit by digit, never as a float.

const MINOR = 100;

/** An amount as it is typed: "1500", "2.50". */
export function plainAmount(amount) {
  const cents = amount % MINOR;
  const whole = (amount - cents) / MINOR;
  return cents ? `${whole}.${String(cents).padStart(2, "0")}` : String(whole);
}

/** An amount as it is read: "1,500", "−2.50". */
export function money(amount) {
  const grouped = plainAmount(Math.abs(amount)).replace(/\B(?=(\d{3})+(\.|$))/g, ",");
  return amount < 0 ? `−${grouped}` : grouped;
}

/** Minor units, or null. "1,000" is ambiguous, and refused. */
export function parseAmount(typed) {
  const match = /^(\d{1,10})(?:[.,](\d{0,2}))?$/.exec(typed.trim());
  return match && Number(match[1]) * MINOR + Number((match[2] ?? "").padEnd(2, "0"));
}
