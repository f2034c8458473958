// Signing in and out.

import { getPatiently, post, request } from "./api.js";
import { markTraining, toast } from "./banners.js";
import { drawCard } from "./cards.js";
import { credentialsPad, offerTrainingStaff, trainingFills } from "./credentials.js";
import { isPhone } from "./device.js";
import { el } from "./dom.js";
import { openSheet } from "./sheet.js";

/** The server's health, once it answers. */
export async function waitForServer(onWaiting) {
  const health = await getPatiently("/health", onWaiting);
  markTraining(health.training);
  if (health.demo) offerTrainingStaff((await getPatiently("/demo")).staff);
  return health;
}

/** Resolves to the new session, or to null if the person backs out. */
export function askSignIn({ title, heading, help, leave = null, toDeal = false }) {
  const sheet = openSheet(title, { leave, kind: leave ? "" : "opaque" });
  let session = null;
  async function submit(credentials) {
    try {
      session = await post("/session", { ...credentials, to_deal: toDeal });
      sheet.close();
    } catch (refusal) {
      sheet.complain(refusal.message);
    }
  }
  const fan = el("div.fan", { "aria-hidden": "true" }, ["Jc", "Qd", "Ks", "Ah"].map(drawCard));
  const welcome = el("div.welcome", {}, fan, el("h3", {}, heading), el("p", {}, help));
  sheet.show(
    el(
      "div.with-pad",
      {},
      el("div.column", {}, welcome, trainingFills(submit)),
      credentialsPad("Sign in", submit),
    ),
  );
  return sheet.closed.then(() => session);
}

/** The present session, after a sign-in if there is none. */
export async function signedIn(heading) {
  const help = "Enter your own staff id and PIN.";
  let session = await getPatiently("/session").catch(() => null);
  while (!session) session = await askSignIn({ title: "Sign in", heading, help });
  return session;
}

/** The session at a table's page. When it ends, the page starts again. */
export async function requireSession(health) {
  const session = await signedIn(`Table ${health.table}`);
  await goOnIfAsked();
  await leaveTheFeltOnAPhone(session);
  document.addEventListener("signed-out", confirmSignedOut);
  return session;
}

/** Leads on to the page of this site that sent someone to sign in. It then never resolves. */
export async function goOnIfAsked() {
  const next = new URLSearchParams(location.search).get("next");
  if (!next || !URL.canParse(next, location.origin)) return;
  const page = new URL(next, location.origin);
  if (page.origin === location.origin) await new Promise(() => location.replace(page));
}

// Nobody deals on a phone. Someone who has typed the table's bare address wants their desk.
async function leaveTheFeltOnAPhone({ pages }) {
  const desk = pages.find((page) => page.href !== "/");
  if (location.pathname !== "/" || !desk || !isPhone()) return;
  await new Promise(() => location.replace(desk.href));
}

// A wrong PIN on a pad is answered like a session that has ended, so ask which it was.
async function confirmSignedOut() {
  document.removeEventListener("signed-out", confirmSignedOut);
  try {
    await getPatiently("/session");
    document.addEventListener("signed-out", confirmSignedOut);
  } catch {
    location.reload();
  }
}

export async function signOut() {
  try {
    await request("DELETE", "/session");
    location.reload();
  } catch (refusal) {
    toast(refusal.message, true);
  }
}
