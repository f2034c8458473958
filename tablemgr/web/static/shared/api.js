// The table's JSON API.

export const API = "/api/v1";

const TIMEOUT_MS = 6000;
const RETRY_PAUSES_MS = [250, 750, 2000];

/** The table said no, or (with the code "unreachable") said nothing. */
class Refusal extends Error {
  constructor(code, message, { mayHaveRun }) {
    super(message);
    this.code = code;
    this.mayHaveRun = mayHaveRun;
  }
}

export async function request(method, path, body) {
  let response;
  let text;
  try {
    response = await fetch(API + path, {
      method,
      headers: method === "GET" ? {} : { "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    throw unreachable();
  }
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const answer = isJson && text ? JSON.parse(text, largeAsBigInt) : null;
  if (response.ok) return answer;
  // An error in any other form comes from a proxy that cannot reach the table.
  if (!answer?.error) throw unreachable();
  if (answer.error.code === "signed-out") document.dispatchEvent(new Event("signed-out"));
  // The floor may fail after it has left an order.
  const mayHaveRun = response.status >= 500;
  throw new Refusal(answer.error.code, answer.error.message, { mayHaveRun });
}

// A whole floor's sum may be too large for a Number to hold exactly.
function largeAsBigInt(_key, value, context) {
  const rounded = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return rounded && /^-?\d+$/.test(context?.source) ? BigInt(context.source) : value;
}

function unreachable() {
  const message = "The table did not answer. Check the screen, then try again.";
  return new Refusal("unreachable", message, { mayHaveRun: true });
}

export const get = (path) => request("GET", path);
export const post = (path, body = {}) => request("POST", path, body);

export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Keep asking until the table answers: a kiosk may start before its service does. */
export async function getPatiently(path, onWaiting) {
  for (;;) {
    try {
      return await get(path);
    } catch (refusal) {
      if (!["unreachable", "busy"].includes(refusal.code)) throw refusal;
      onWaiting?.();
      await pause(1000);
    }
  }
}

/** Not randomUUID, which pages on plain HTTP lack. */
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Post a command. Every try carries the same id, so the table acts on it once at most. */
export async function command(name, body = {}, id = newId()) {
  for (let retries = 0; ; retries += 1) {
    try {
      return await post(`/commands/${name}`, { ...body, id });
    } catch (refusal) {
      if (retries > 0) refusal.mayHaveRun = true;
      if (refusal.code !== "unreachable" || retries === RETRY_PAUSES_MS.length) throw refusal;
      await pause(RETRY_PAUSES_MS[retries]);
    }
  }
}
