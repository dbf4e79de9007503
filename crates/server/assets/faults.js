// Shows what the server found wrong, at the field that it concerns and in the words of the page.

import { capitalised, spaced } from "./dom.js";

/** A fault of a whole row that is about one key which it lacks. */
const LACKING_KEY = /^(?:has no `(\w+)`; give it one|needs a `(\w+)` of|`(\w+)` is missing)/;

/** @type {(part: HTMLElement) => string} */
const pathOf = (part) => part.dataset.path ?? "";

/**
 * The end of a key's path as words, such as "line 1, item 2" for `[0][1]`.
 * @type {(rest: string, hasLines: boolean) => string}
 */
function placeInWords(rest, hasLines) {
  const steps = [...rest.matchAll(/\[(\d+)\]|[^.[]+/g)];
  const inWords = (/** @type {RegExpExecArray} */ [step, index], /** @type {number} */ at) =>
    index ? `${hasLines && !at ? "line" : "item"} ${Number(index) + 1}` : spaced(step);
  return steps.map(inWords).join(", ");
}

/**
 * Names each key by the label of its field, and each participant by their seat.
 * @type {(message: string, parts: HTMLElement[]) => string}
 */
function reworded(message, parts) {
  const labelOf = (/** @type {string} */ key) => {
    const part = parts.find((one) => `.${pathOf(one)}`.endsWith(`.${key}`));
    return part?.querySelector(":scope > label")?.textContent;
  };
  return message
    .replace(/participants\[(\d+)\]/g, (_, at) => `seat ${Number(at) + 1}`)
    .replace(/(?<!did you mean )`([\w.]+)`/g, (quoted, key) => (labelOf(key) ? `“${labelOf(key)}”` : quoted));
}

/**
 * Puts each fault beside its field, or else in the nearest part that holds it.
 * @type {(form: HTMLElement, faults: Fault[], options?: {areNotices?: boolean}) => void}
 */
export function showFaults(form, faults, { areNotices = false } = {}) {
  form.classList.toggle("notices", areNotices);
  for (const place of form.querySelectorAll("[data-path] > .problem")) place.textContent = "";
  for (const control of form.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
  const parts = /** @type {HTMLElement[]} */ ([...form.querySelectorAll("[data-path]")]);
  parts.sort((a, b) => pathOf(b).length - pathOf(a).length);
  for (let { key, message } of faults) {
    const lacking = `${key}.${LACKING_KEY.exec(message)?.slice(1).find(Boolean)}`;
    const lackingField = parts.find((one) => pathOf(one) === lacking);
    if (lackingField) {
      const isBlank = !lackingField.querySelector("input")?.value.trim();
      [key, message] = [lacking, isBlank ? "fill this in" : message];
    }
    const holds = (/** @type {string} */ path) =>
      !path || (key.startsWith(path) && /^($|[.[])/.test(key.slice(path.length)));
    const part = parts.find((one) => holds(pathOf(one)));
    if (!part) continue;
    const control = part.querySelector(":scope > [id^=field]");
    const place = placeInWords(key.slice(pathOf(part).length), control?.tagName === "TEXTAREA");
    const text = [place, reworded(message, parts)].filter(Boolean).join(": ");
    part.querySelector(":scope > .problem")?.append(`${capitalised(text)}\n`);
    if (!areNotices) control?.setAttribute("aria-invalid", "true");
    for (const fold of form.querySelectorAll("details")) fold.open ||= !areNotices && fold.contains(part);
  }
}

/** @param {HTMLElement} form */
export function goToFault(form) {
  const fault = form.querySelector(".problem:not(:empty)");
  /** @type {HTMLElement | null | undefined} */ (fault?.parentElement?.querySelector("[id^=field]"))?.focus();
  fault?.scrollIntoView({ block: "center" });
}
