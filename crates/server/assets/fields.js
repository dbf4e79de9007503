// Form controls that write straight into the keys of a file. An empty one leaves its key out.

import { button, hint, html, spaced } from "./dom.js";

/**
 * @typedef {object} Spec
 * @property {string} key
 * @property {string} label
 * @property {keyof typeof CONTROLS} [kind]
 * @property {string} [note]
 * @property {string[]} [choices] What may be chosen or, for text, what is suggested.
 * @property {Record<string, string>} [names] Better words for some choices.
 * @property {unknown} [usual] What leaving it out comes to.
 * @property {boolean} [wide]
 * @property {boolean} [redraws] Whether other fields depend on it.
 */

/** @typedef {(value: any, set: (value: unknown) => void, spec: Spec) => HTMLElement} Control */

let serial = 0;

/** @type {(typed: string) => string | number} */
const numeric = (typed) => (/^\s*-?\d*\.?\d+\s*$/.test(typed) ? Number(typed) : typed);

/** @type {(value: unknown) => string} */
const shown = (value) => String(value ?? "");

/** @type {(input: HTMLElement, choices?: string[]) => HTMLElement | undefined} */
function suggest(input, choices) {
  if (!choices?.length) return undefined;
  const id = `list-${++serial}`;
  input.setAttribute("list", id);
  return html("datalist", { id }, ...choices.map((value) => html("option", { value })));
}

/** @type {(tag: "input" | "textarea", text: string, spec: Spec, take: (typed: string) => void) => HTMLElement} */
function typed(tag, text, spec, take) {
  const control = html(tag, { placeholder: shown(spec.usual), input: (event) => take(event.target.value) });
  control.value = text;
  return control;
}

/** @type {(text: string, separator: string) => string[]} */
const split = (text, separator) =>
  text
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);

/** @type {Control} */
function choice(value, set, { choices = [], names = {}, usual }) {
  const name = (/** @type {string} */ one) => names[one] ?? spaced(one);
  const others = [...new Set([...choices, shown(value)])].filter(
    (one) => one && (one !== usual || one === value),
  );
  const select = html(
    "select",
    { input: (event) => set(event.target.value) },
    html(
      "option",
      { value: "" },
      names[""] ?? (usual == null ? "Not set" : `${name(shown(usual))} (default)`),
    ),
    ...others.map((one) => html("option", { value: one }, name(one))),
  );
  select.value = shown(value);
  return select;
}

/**
 * A table of numbers by name.
 * @type {Control}
 */
function pairs(value, set, { label, choices }) {
  const update = () => {
    const rows = [...box.querySelectorAll(".pair")].map((row) => [...row.querySelectorAll("input")]);
    const named = rows.filter(([name]) => name.value.trim());
    set(
      named.length
        ? Object.fromEntries(named.map(([name, number]) => [name.value, numeric(number.value)]))
        : "",
    );
  };
  const pair = (/** @type {[string, unknown]} */ [key, number]) => {
    const name = html("input", { value: key, "aria-label": `${label}: name` });
    const remove = () => {
      row.remove();
      add.focus();
      box.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const row = html(
      "span",
      { class: "pair" },
      name,
      html("input", { value: shown(number), "aria-label": `${label}: number` }),
      button("✕", remove, { class: "plain", "aria-label": `${label}: remove` }),
      suggest(name, choices),
    );
    return row;
  };
  const add = button("Add", () =>
    box
      .insertBefore(pair(["", ""]), add)
      .querySelector("input")
      ?.focus(),
  );
  add.ariaLabel = `${label}: add`;
  const box = html(
    "div",
    { class: "pairs", role: "group", input: update },
    ...Object.entries(value ?? {}).map(pair),
    add,
  );
  return box;
}

const CONTROLS = /** @satisfies {Record<string, Control>} */ ({
  text: (value, set, spec) => typed("input", shown(value), spec, set),
  long: (value, set, spec) => typed("textarea", shown(value), spec, set),
  number: (value, set, spec) => typed("input", shown(value), spec, (text) => set(numeric(text))),
  list: (value, set, spec) => typed("input", (value ?? []).join("; "), spec, (text) => set(split(text, ";"))),
  sets: (value, set, spec) => {
    const text = (value ?? []).map((/** @type {string[]} */ one) => one.join("; ")).join("\n");
    return typed("textarea", text, spec, (all) => set(split(all, "\n").map((line) => split(line, ";"))));
  },
  flag: (value, set, { usual }) => {
    const checked = shown(value ?? usual) === "true";
    return html("input", { type: "checkbox", checked, input: (event) => set(event.target.checked) });
  },
  choice,
  pairs,
});

/**
 * Asks the form to draw itself again, and then to focus the control at `focus`.
 * @type {(from: EventTarget | null, focus?: string) => void}
 */
export function redraw(from, focus) {
  from?.dispatchEvent(new CustomEvent("redraw", { bubbles: true, detail: focus }));
}

/** @type {WeakMap<Keys, Keys>} */
const shelves = new WeakMap();

/**
 * What a choice has taken out of `keys`, kept in case the choice is changed back.
 * @param {Keys} keys
 */
export function shelf(keys) {
  shelves.set(keys, shelves.get(keys) ?? {});
  return /** @type {Keys} */ (shelves.get(keys));
}

/** @type {(keys: Keys, key: string, isWanted: boolean) => void} */
export function want(keys, key, isWanted) {
  const [from, to] = isWanted ? [shelf(keys), keys] : [keys, shelf(keys)];
  if (key in from) to[key] = from[key];
  delete from[key];
}

/** @type {(keys: Keys, within: string, spec: Spec) => HTMLElement} */
export function field(keys, within, spec) {
  const { key, label, kind = "text", note } = spec;
  const [id, path] = [`field-${++serial}`, within ? `${within}.${key}` : key];
  const set = (/** @type {unknown} */ value) => {
    if (value === "" || (Array.isArray(value) && !value.length)) delete keys[key];
    else keys[key] = value;
    if (spec.redraws) redraw(control);
  };
  const control = CONTROLS[kind](Object.hasOwn(keys, key) ? keys[key] : undefined, set, spec);
  Object.assign(control, { id }).dataset.focus = `${path} ${kind}`;
  control.setAttribute("aria-describedby", `${id}-notes`);
  if (kind === "pairs") control.ariaLabel = label;
  const isWide = spec.wide ?? ["long", "sets", "pairs"].includes(kind);
  return html(
    "div",
    { class: `field ${kind === "flag" ? kind : ""} ${isWide ? "wide" : ""}`, "data-path": path },
    html("label", { for: id }, label),
    control,
    kind === "text" && suggest(control, spec.choices),
    note && hint(note),
    html("p", { class: "problem", id: `${id}-notes` }),
  );
}

/** @type {(keys: Keys, within: string, specs: Spec[], style?: string) => HTMLElement} */
export const fields = (keys, within, specs, style = "") =>
  html("div", { class: `fields ${style}` }, ...specs.map((spec) => field(keys, within, spec)));

/** @type {(path: string, attributes: import("./dom.js").Attributes, ...children: import("./dom.js").Child[]) => HTMLElement} */
export const group = (path, attributes, ...children) =>
  html("section", { "data-path": path, ...attributes }, ...children, html("p", { class: "problem" }));

/** @type {(path: string, title: string, ...children: import("./dom.js").Child[]) => HTMLElement} */
export const folded = (path, title, ...children) =>
  html("details", { "data-fold": `${path} ${title}` }, html("summary", {}, title), ...children);

/**
 * Puts each fault beside its field, or else in the nearest part that holds it.
 * @type {(form: HTMLElement, faults: Fault[]) => void}
 */
export function showFaults(form, faults) {
  for (const place of form.querySelectorAll(".problem")) place.textContent = "";
  for (const control of form.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
  const parts = /** @type {HTMLElement[]} */ ([...form.querySelectorAll("[data-path]")]);
  const pathOf = (/** @type {HTMLElement} */ part) => part.dataset.path ?? "";
  parts.sort((a, b) => pathOf(b).length - pathOf(a).length);
  for (const { key, message } of faults) {
    const holds = (/** @type {string} */ path) =>
      !path || (key.startsWith(path) && /^($|[.[])/.test(key.slice(path.length)));
    const part = parts.find((one) => holds(pathOf(one)));
    if (!part) continue;
    const rest = key.slice(pathOf(part).length).replace(/^\./, "");
    const text = rest ? `${rest}: ${message}` : message[0].toUpperCase() + message.slice(1);
    part.querySelector(":scope > .problem")?.append(`${text}\n`);
    part.querySelector(":scope > [id^=field]")?.setAttribute("aria-invalid", "true");
    for (const fold of form.querySelectorAll("details")) fold.open ||= fold.contains(part);
  }
}
