// Amounts and whole numbers.

import { drawChip } from "../chips.js";
import { button, el } from "../dom.js";
import { entry, key, numberPad, onEnter, retype } from "../keys.js";
import { money, parseAmount, plainAmount } from "../money.js";

// Bounds like these guard the arithmetic. They are no limit that a person needs to be told of.
const BOUNDLESS = 1e15;
const NO_SMALL_CHANGE = 100 * 100;
const HARD_TO_READ = 100_000 * 100;

function range({ least = 0, most = BOUNDLESS }, show) {
  if (most < BOUNDLESS) return `From ${show(least)} to ${show(most)}`;
  return least > 1 ? `At least ${show(least)}` : "";
}

function objection(field, value, show) {
  const { least, most, step, clears } = field;
  if (value === 0 && clears) return "";
  if (value < (least ?? 0) || value > (most ?? value)) {
    return `${show(value)} is not allowed. ${range(field, show)}`;
  }
  return step && (value - (least ?? 0)) % step ? `It must go in steps of ${show(step)}.` : "";
}

function figureField(field, form, { parse, show, plain, example, inputmode }) {
  const value = form.value ? plain(form.value) : "";
  const input = entry(field.label, { class: "figure", value, placeholder: "0", inputmode });
  function read() {
    if (!input.value.trim() && field.optional) return form.answer(undefined);
    const figure = parse(input.value.trim() || (field.clears ? "0" : ""));
    const wrong = figure === null ? `Enter ${example}.` : objection(field, figure, show);
    if (!wrong) return form.answer(figure, show(figure));
    form.complain(wrong);
    input.select();
  }
  onEnter(input, read);
  return { input, read, hint: el("p.quiet", {}, range(field, show)) };
}

export function amountField(field, form) {
  const { input, read, hint } = figureField(field, form, {
    parse: parseAmount,
    show: money,
    plain: plainAmount,
    example: "an amount, like 25 or 2.50",
    inputmode: "decimal",
  });
  // The old amount starts selected, so the first chip replaces it and later ones add up.
  function add(denomination) {
    const replacing = input.selectionStart !== input.selectionEnd;
    const before = replacing ? 0 : (parseAmount(input.value) ?? 0);
    retype(input, plainAmount(before + denomination));
  }
  const chipKey = (denomination) => {
    const element = key(drawChip(denomination), () => add(denomination), "chip-key");
    element.setAttribute("aria-label", `Add ${money(denomination)}`);
    return element;
  };
  const usable = form.chips.filter(
    (chip) => chip <= (field.most ?? chip) && chip % (field.step ?? 1) === 0,
  );
  // In yen or won nobody keys a fraction, and everybody keys thousands.
  const large = form.chips.length > 0 && form.chips.every((chip) => chip >= NO_SMALL_CHANGE);
  const point = large
    ? key("000", () => retype(input, input.value && `${input.value}000`))
    : key(".", () => retype(input, `${input.value || "0"}.`));
  const grouped = el("b");
  input.addEventListener("input", () => {
    const amount = parseAmount(input.value);
    grouped.textContent = amount >= HARD_TO_READ ? `${money(amount)} ` : "";
  });
  hint.prepend(grouped);
  const element = el(
    "div.with-pad",
    {},
    el(
      "div.column",
      {},
      el(
        "div.row",
        {},
        input,
        key("Clear", () => retype(input, ""), "word"),
      ),
      hint,
      el("div.chip-keys", {}, usable.map(chipKey)),
    ),
    numberPad(() => input, point),
  );
  const none = field.clears && button("", () => form.answer(0, "None"), "No bet");
  return { element, read, extra: none };
}

export function numberField(field, form) {
  const { input, read, hint } = figureField(field, form, {
    parse: (typed) => (/^\d{1,12}$/.test(typed) ? Number(typed) : null),
    show: String,
    plain: String,
    example: "a whole number",
    inputmode: "numeric",
  });
  const clear = key("Clear", () => retype(input, ""), "word");
  const pad = numberPad(() => input, clear);
  return { element: el("div.with-pad", {}, el("div.column", {}, input, hint), pad), read };
}
