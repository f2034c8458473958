// Typed text, secrets, and a game's rules.

import { button, el } from "../dom.js";
import { entry, keyboard, lastFocused, onEnter } from "../keys.js";

export function textField(field, form) {
  const secret = field.kind === "secret";
  const input = entry(field.label, {
    type: secret ? "password" : "text",
    value: secret ? null : form.value,
    inputmode: field.name === "pin" ? "numeric" : "text",
  });
  function read() {
    const text = input.value.trim();
    if (text) form.answer(text, secret ? "••••" : text);
    else if (field.optional) form.answer(undefined);
    else form.complain("This cannot be left empty.");
  }
  onEnter(input, read);
  const suggest = (text) => button("", () => form.answer(text, text), text);
  const suggestions =
    field.suggestions && el("div.suggestions", {}, field.suggestions.map(suggest));
  return {
    element: el(
      "div.typing",
      {},
      suggestions,
      input,
      keyboard(() => input),
    ),
    read,
  };
}

// A tap turns a yes-or-no rule over, which saves spelling the word.
const OPPOSITES = { true: "false", false: "true" };

const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

// A value keeps its type if the text allows. If not, the table says what is wrong with it.
function fromText(text, old) {
  if (typeof old === "string") return text;
  try {
    // A table may also be written as in table.toml: { pair = [6, 12, 25] }.
    return JSON.parse(text.replace(/([\w-]+)\s*=/g, '"$1":'));
  } catch {
    return text;
  }
}

export function rulesField(field, form) {
  const names = Object.keys(field.value);
  const inputs = names.map((name) => entry(name, { value: asText(form.value[name]) }));
  function read() {
    const texts = inputs.map((input) => input.value.trim());
    const rules = names.map((name, place) => [name, fromText(texts[place], field.value[name])]);
    const edits = rules.filter(([name, value]) => asText(value) !== asText(field.value[name]));
    const said = edits.map(([name, value]) => `${name} = ${asText(value)}`).join(", ");
    form.answer(Object.fromEntries(rules), said || "Unchanged");
  }
  for (const input of inputs) {
    onEnter(input, read);
    input.addEventListener("focus", () => input.select());
    input.addEventListener("click", () => {
      if (Object.hasOwn(OPPOSITES, input.value)) input.value = OPPOSITES[input.value];
      input.select();
    });
  }
  const rows = names.map((name, place) =>
    el("label", {}, name.replaceAll("_", " "), inputs[place]),
  );
  const element = el("div.typing", {}, el("div.rules", {}, rows), keyboard(lastFocused(inputs)));
  return { element, read };
}
