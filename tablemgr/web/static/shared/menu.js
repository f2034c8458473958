// A menu's panels: lines to read, actions to take and links to follow.

import { withCards } from "./cards.js";
import { button, el } from "./dom.js";

export function actionButton(action, onAction, classes = "") {
  const note = action.note && el("small", {}, withCards(action.note));
  const label = el("span", {}, withCards(action.label));
  const element = button(classes, () => onAction(action), label, note);
  element.dataset.command = action.command;
  return element;
}

/** Calls `onAction(action, panel)`. Without `onLink`, links are followed as usual. */
export function drawPanels(panels, onAction, onLink) {
  const link = (each) =>
    onLink
      ? button("link", () => onLink(each), each.label)
      : el("a.button.link", { href: each.href }, each.label);
  const panel = ({ title, lines = [], actions = [], links = [] }) =>
    el(
      "section.panel",
      { "aria-label": title },
      el("h3", {}, withCards(title)),
      lines.map((line) => el("p", {}, withCards(line))),
      actions.length + links.length > 0 &&
        el(
          "div.panel-actions",
          {},
          actions.map((action) => actionButton(action, () => onAction(action, { title, lines }))),
          links.map(link),
        ),
    );
  if (!panels.length) return el("p.quiet", {}, "There is nothing to do here now.");
  return el("div.panels", {}, panels.map(panel));
}

/** A link in the bar at the top of a desk. */
export function pageLink({ label, href }) {
  return el(
    "a.button.plain",
    { href, "aria-current": href === location.pathname && "page" },
    label,
  );
}
