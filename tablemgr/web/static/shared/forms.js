// One guided form for every action: ask its fields, show its effect, collect a signature, post it.

import { command, newId, post } from "./api.js";
import { toast } from "./banners.js";
import { withCards } from "./cards.js";
import { credentialsPad, trainingFills } from "./credentials.js";
import { button, el, fill } from "./dom.js";
import { amountField, numberField } from "./fields/amount.js";
import { cardField, pickField, severalField } from "./fields/choice.js";
import { chipsField } from "./fields/count.js";
import { rulesField, textField } from "./fields/text.js";
import { openSheet } from "./sheet.js";
import { makeTableTop } from "./table-top.js";

// Each takes (field, form) and gives {element, read, extra}. Without `read`, a tap answers it.
// It calls form.answer(value, said, picture); the last two are for the summary.
const FIELDS = {
  amount: amountField,
  number: numberField,
  card: cardField,
  text: textField,
  secret: textField,
  chips: chipsField,
  pick: pickField,
  rules: rulesField,
  several: severalField,
};
const SOMEONE = "A supervisor";
const MOVED_ON = "The table has moved on, so nothing was changed.";

export function isOneTap(action) {
  return !(action.fields?.length || action.preview || action.signer);
}

/**
 * Carry an action out. Resolves to its receipt, or to null if it was cancelled or refused.
 * `chips` are the table's denominations. `aside` is {label, open}: a way on from the form.
 * `within` names the menu that offered it; its `panel` is shown to whoever signs.
 */
export async function perform(action, setting = {}) {
  const form = (signer) => new Form({ ...action, signer }, setting).run();
  if (!isOneTap(action)) return form(action.signer);
  try {
    const receipt = await command(action.command, action.body);
    if (receipt.message) toast(receipt.message);
    return receipt;
  } catch (refusal) {
    if (refusal.code === "needs-approval") return form(SOMEONE);
    // A stale tap was overtaken by a card or a button; the screen already shows what is next.
    if (refusal.code !== "stale") toast(refusal.message, true);
    return null;
  }
}

class Form {
  constructor(action, { chips = [], aside, within, panel }) {
    this.action = action;
    this.fields = action.fields ?? [];
    this.chips = chips;
    this.answers = [];
    this.renewId();
    this.confirmed = false;
    this.receipt = null;
    this.panel = panel;
    this.sheet = openSheet(action.label);
    if (within) this.sheet.heading.prepend(el("span.quiet", {}, `${within} › `));
    if (!aside) return;
    const goAside = () => {
      this.sheet.close();
      aside.open();
    };
    fill(this.sheet.extras, button("", goAside, aside.label));
  }

  async run() {
    this.step(0);
    await this.sheet.closed;
    return this.receipt;
  }

  renewId() {
    this.id = newId();
    this.mayHaveRun = false;
  }

  body() {
    const body = { ...this.action.body };
    for (const [place, { name, kind }] of this.fields.entries()) {
      const { value } = this.answers[place];
      if (value !== undefined)
        Object.assign(body, kind === "pick" ? value.body : { [name]: value });
    }
    return body;
  }

  step(place) {
    const { preview, signer } = this.action;
    if (place < this.fields.length) this.ask(place);
    else if (preview) this.whileBusy(() => this.preview());
    else if (signer) this.review({ signer });
    else this.send();
  }

  backTo(place) {
    return place >= 0 && button("", () => this.ask(place), "Back");
  }

  ask(place) {
    const field = this.fields[place];
    const answer = (value, said, picture) => {
      // Other answers make another command. The same ones keep its id, for they may have arrived.
      if (JSON.stringify(value) !== JSON.stringify(this.answers[place]?.value)) {
        this.renewId();
        this.confirmed = false;
      }
      this.answers[place] = { value, said, picture };
      this.step(place + 1);
    };
    const { element, read, extra } = FIELDS[field.kind](field, {
      value: this.answers[place]?.value ?? field.value,
      chips: this.chips,
      complain: this.sheet.complain,
      answer,
    });
    const steps = this.fields.length;
    const final = place === steps - 1 && !this.action.preview && !this.action.signer;
    const sofar = this.answers.slice(0, place).flatMap(({ said }) => said ?? []);
    const context = place ? sofar.join(" · ") : this.action.note;
    this.sheet.show(
      el(
        "div.question",
        {},
        el("h3", {}, withCards(field.label)),
        el("p.quiet", {}, withCards(context ?? "")),
        steps > 1 && el("span.quiet", {}, `${place + 1} of ${steps}`),
      ),
      element,
      el(
        "footer",
        {},
        this.backTo(place - 1),
        extra,
        field.optional && button("", () => answer(undefined), "Skip"),
        read && button("primary.go", read, final ? "Confirm" : "Next"),
      ),
    );
  }

  async preview() {
    const path = `/previews/${this.action.command}`;
    const preview = await post(path, { ...this.body(), id: this.id });
    // A preview may name what it showed, so that the command acts on just that.
    this.action = { ...this.action, body: { ...this.action.body, ...preview.body } };
    this.review({ ...preview, signer: preview.signer || this.action.signer });
  }

  subject() {
    if (!this.panel?.lines.length) return null;
    const lines = this.panel.lines.map((line) => el("p", {}, line));
    return el("div.subject", {}, el("h3", {}, this.panel.title), lines);
  }

  summary() {
    const rows = this.fields.map(({ label }, place) => {
      const { said, picture } = this.answers[place];
      return said && [el("dt", {}, label), el("dd", {}, withCards(said), picture)];
    });
    return rows.length > 0 && el("dl.summary", {}, rows);
  }

  // The signer reads what they sign: it stays beside the pad.
  review({ effects = [], signer, view }) {
    this.reviewed = { effects, view };
    const list = effects.map((effect) => el("li", {}, withCards(effect)));
    const words = el(
      "div.account",
      {},
      !view && this.subject(),
      !this.fields.length && this.action.note && el("p.quiet", {}, withCards(this.action.note)),
      list.length > 0 && el("ul.effects", {}, list),
      this.summary(),
    );
    const felt = view && makeTableTop();
    felt?.draw(view);
    const picture = felt && el("div.preview", {}, felt.element);
    const back = this.backTo(this.fields.length - 1);
    if (!signer) {
      const confirm = button("primary.go", () => this.send(), "Confirm");
      this.sheet.show(el("div.column", {}, words, picture), el("footer", {}, back, confirm));
      return;
    }
    const sign = (approval) => this.send(approval);
    this.sheet.show(
      el(
        "div.with-pad",
        {},
        el("div.column", {}, words, picture, el("footer", {}, back, trainingFills(sign, true))),
        el(
          "div.column",
          {},
          el("h3.signer", {}, `${signer} signs`),
          credentialsPad("Approve", sign, { badges: true }),
        ),
      ),
    );
  }

  send(approval) {
    return this.whileBusy(async () => {
      try {
        const ask = this.action.asks && !this.confirmed ? true : undefined;
        const body = { ...this.body(), approval, ask };
        this.receipt = await command(this.action.command, body, this.id);
      } catch (refusal) {
        // The floor answers a refused order's id with that refusal for ever, so the next try needs
        // a new one. But a try that may have run must be repeated under its own id.
        this.mayHaveRun ||= refusal.mayHaveRun;
        if (!this.mayHaveRun) this.renewId();
        if (refusal.code === "needs-confirmation") return this.question(refusal.message, approval);
        if (refusal.code !== "needs-approval" || approval) throw refusal;
        this.review({ ...this.reviewed, effects: [refusal.message], signer: SOMEONE });
        return;
      }
      const { message } = this.receipt;
      if (message && !this.action.brief) return this.conclude(message);
      this.sheet.close();
      if (message) toast(message);
    });
  }

  // The table doubts what was keyed. "Yes" is not where the last tap fell, so it takes a choice.
  question(text, approval) {
    const confirm = () => {
      if (!this.confirmed) this.renewId();
      this.confirmed = true;
      this.send(approval);
    };
    const again = button("primary.go", () => this.ask(0), "No, change it");
    this.sheet.show(
      el("p.result", { role: "alert" }, text),
      el("footer", {}, button("", confirm, "Yes, enter it"), again),
    );
  }

  // What the table answers to a form may have to be written down, so it stays until dismissed.
  conclude(message) {
    if (!this.sheet.dialog.open) return toast(message);
    const done = button("primary.go", this.sheet.close, "Done");
    this.sheet.exit.hidden = true;
    fill(this.sheet.extras);
    this.sheet.show(el("p.result", { role: "status" }, withCards(message)), el("footer", {}, done));
    done.focus();
  }

  async whileBusy(work) {
    const { dialog } = this.sheet;
    if (dialog.classList.contains("busy")) return;
    dialog.classList.add("busy");
    try {
      await work();
    } catch (refusal) {
      if (!refusal.code) throw refusal;
      if (refusal.code === "stale") this.sheet.close();
      if (dialog.open) this.sheet.complain(refusal.message);
      else toast(refusal.code === "stale" ? MOVED_ON : refusal.message, true);
    } finally {
      dialog.classList.remove("busy");
    }
  }
}
