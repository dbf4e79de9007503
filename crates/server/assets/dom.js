// Building elements. A string is only ever added as text, so no markup in it takes effect.

/** @typedef {Node | string | null | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

const SEAT_COLOURS = 8;

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function is a listener for the event of that name.
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  return fill(element, ...children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(label: string, click: (event: Event) => unknown, attributes?: Attributes) => HTMLButtonElement} */
export const button = (label, click, attributes = {}) =>
  html("button", { type: "button", click, ...attributes }, label);

/** @type {(...children: Child[]) => HTMLElement} */
export const hint = (...children) => html("p", { class: "hint" }, ...children);

/** @type {(tone: string, text: string) => HTMLElement} */
export const pill = (tone, text) => html("span", { class: `pill ${tone}` }, text);

/** @type {(seat: number) => string} */
export const colour = (seat) => `seat-${seat && ((seat - 1) % SEAT_COLOURS) + 1}`;

/** @type {(seat: number, name: string) => HTMLElement} */
export const avatar = (seat, name) =>
  html("span", { class: `avatar ${colour(seat)}`, "aria-hidden": true }, [...name][0]?.toUpperCase());

/** @type {(name: string) => string} */
export const spaced = (name) => name.replaceAll("_", " ");

/** @type {(text: string) => string} */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @type {(id: string) => HTMLInputElement} */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * Replaces what is in an element, and gives the focus back to the control with the same `data-focus`.
 * @param {HTMLElement} element
 * @param {Child[]} children
 * @param {string} [focus] Another control to give it to.
 */
export function refill(element, children, focus) {
  const active = element.querySelector(":focus");
  const wanted = focus ?? active?.getAttribute("data-focus");
  fill(element, ...children);
  const controls = /** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll("[data-focus]"));
  if (wanted) [...controls].find((control) => control.dataset.focus?.startsWith(wanted))?.focus();
}
