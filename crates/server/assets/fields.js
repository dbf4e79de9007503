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
 * @property {boolean} [required] Whether one of the choices must be made.
 * @property {boolean} [redraws] Whether other fields depend on it.
 * @property {string} [path] The key under which the server reports its faults, if that is another.
 * @property {(value: any) => void} [changed] Is told each new value, before any redrawing.
 * @property {string} [values] For pairs, what the second of each is. They are numbers if this is not given.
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
function choice(value, set, { choices = [], names = {}, usual, required }) {
  const name = (/** @type {string} */ one) => names[one] ?? spaced(one);
  const others = [...new Set([...choices, shown(value)])].filter(
    (one) => one && (one !== usual || one === value),
  );
  const select = html(
    "select",
    { input: (event) => set(event.target.value) },
    !required &&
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
 * A list of those of the choices that are ticked.
 * @type {Control}
 */
function ticks(value, set, { choices = [] }) {
  const ticked = Array.isArray(value) ? value : split(shown(value), "\n");
  const tick = (/** @type {string} */ choice) =>
    html(
      "label",
      {},
      html("input", { type: "checkbox", value: choice, checked: ticked.includes(choice) }),
      choice,
    );
  /** @type {() => void} */
  const input = () =>
    set([...box.querySelectorAll("input")].filter((one) => one.checked).map((one) => one.value));
  const box = html(
    "div",
    { class: "ticks", role: "group", input },
    ...[...new Set([...choices, ...ticked])].map(tick),
  );
  return box;
}

/** @type {(type: string) => Control} */
const picker = (type) => (value, set, spec) =>
  Object.assign(typed("input", shown(value), spec, set), { type });

/**
 * A table of values by name.
 * @type {Control}
 */
function pairs(value, set, { label, choices, values }) {
  const update = () => {
    const rows = [...box.querySelectorAll(".pair")].map((row) => [...row.querySelectorAll("input")]);
    const named = rows.filter(([name]) => name.value.trim());
    set(
      named.length
        ? Object.fromEntries(
            named.map(([name, number]) => [name.value, values ? number.value : numeric(number.value)]),
          )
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
      html("input", { value: shown(number), "aria-label": `${label}: ${values ?? "number"}` }),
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
    { class: `pairs ${values ? "of-text" : ""}`, role: "group", input: update },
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
  date: picker("date"),
  time: picker("time"),
  choice,
  pairs,
  ticks,
});

/**
 * Asks the form to draw itself again, and then to focus the control at `focus`.
 * @type {(from: EventTarget | null, focus?: string) => void}
 */
export function redraw(from, focus) {
  from?.dispatchEvent(new CustomEvent("redraw", { bubbles: true, detail: focus }));
}

/** @type {(keys: Keys, within: string, spec: Spec) => HTMLElement} */
export function field(keys, within, spec) {
  const { key, label, kind = "text", note } = spec;
  const [id, path] = [`field-${++serial}`, [within, spec.path ?? key].filter(Boolean).join(".")];
  const set = (/** @type {unknown} */ value) => {
    if (value === "" || (Array.isArray(value) && !value.length)) delete keys[key];
    else keys[key] = value;
    spec.changed?.(value);
    if (spec.redraws) redraw(control);
  };
  const control = CONTROLS[kind](Object.hasOwn(keys, key) ? keys[key] : undefined, set, spec);
  Object.assign(control, { id }).dataset.focus = `${path} ${kind}`;
  control.setAttribute("aria-describedby", `${id}-notes`);
  if (kind === "pairs" || kind === "ticks") control.ariaLabel = label;
  const isWide = spec.wide ?? ["long", "sets", "pairs", "ticks"].includes(kind);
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

/** @type {(path: string, title: string, ...children: import("./dom.js").Child[]) => HTMLElement} */
export const card = (path, title, ...children) =>
  group(path, { class: "card", "aria-label": title }, html("h2", {}, title), ...children);
