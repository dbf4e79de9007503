// A list in a form, whose rows can be added, moved and removed.

import { button, capitalised, html, refill } from "./dom.js";
import { group, redraw } from "./fields.js";

/**
 * @typedef {object} Rows
 * @property {string} noun
 * @property {() => Keys} blank
 * @property {(item: Keys, path: string, at: number) => import("./dom.js").Child[]} body
 * @property {(item: Keys, at: number) => import("./dom.js").Child} [badge]
 * @property {(item: Keys) => void} [removing] Is told of an item just before it is removed.
 */

/** @type {(items: Keys[], path: string, how: Rows) => HTMLElement} */
export function rows(items, path, { noun, blank, body, badge, removing }) {
  const row = (/** @type {Keys} */ item, /** @type {number} */ at) => {
    const name = `${noun} ${at + 1}`;
    const mover = (/** @type {string} */ arrow, /** @type {string} */ way, /** @type {number} */ to) => {
      const move = (/** @type {Event} */ event) => {
        items.splice(to, 0, ...items.splice(at, 1));
        redraw(event.target, `move ${path}[${to}] ${items[2 * to - at] ? way : ""}`);
      };
      const attributes = {
        class: "plain",
        "aria-label": `Move ${name} ${way}`,
        "data-focus": `move ${path}[${at}] ${way}`,
      };
      return to in items && button(arrow, move, attributes);
    };
    const remove = (/** @type {Event} */ event) => {
      removing?.(item);
      items.splice(at, 1);
      redraw(event.target, `add ${path}.`);
    };
    const header = html(
      "header",
      {},
      badge?.(item, at),
      html("h3", {}, capitalised(name)),
      mover("↑", "up", at - 1),
      mover("↓", "down", at + 1),
      button("✕", remove, { class: "plain", "aria-label": `Remove ${name}` }),
    );
    return group(
      `${path}[${at}]`,
      { class: "row", "aria-label": name },
      header,
      ...body(item, `${path}[${at}]`, at),
    );
  };
  const add = (/** @type {Event} */ event) => redraw(event.target, `${path}[${items.push(blank()) - 1}].`);
  const adder = button(`Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`, add, {
    class: "add",
    "data-focus": `add ${path}.`,
  });
  return group(path, { class: "stack" }, ...items.map(row), adder);
}

/**
 * Draws a form again, with the same parts unfolded.
 * @type {(form: HTMLElement, children: import("./dom.js").Child[], focus?: string) => void}
 */
export function drawForm(form, children, focus) {
  const open = new Set(
    [...form.querySelectorAll("details")].filter((fold) => fold.open).map((fold) => fold.dataset.fold),
  );
  const folds = children.flatMap((child) =>
    child instanceof Element ? [...child.querySelectorAll("details")] : [],
  );
  for (const fold of folds) fold.open = open.has(fold.dataset.fold);
  refill(form, children, focus);
}
