// A form in a dialog.

import { faultsOf } from "./api.js";
import { button, html } from "./dom.js";
import { showFaults } from "./faults.js";
import { group } from "./fields.js";

/** @type {(title: string, style: string, ...children: import("./dom.js").Child[]) => HTMLDialogElement} */
export function openDialog(title, style, ...children) {
  const dialog = html(
    "dialog",
    { class: style, "aria-label": title, close: (event) => event.target.remove() },
    ...children,
  );
  document.body.appendChild(dialog).showModal();
  return dialog;
}

/**
 * A form that is locked while it is sent, and shows what the server found wrong with it.
 * @type {(submit: () => Promise<unknown>, ...children: import("./dom.js").Child[]) => HTMLFormElement}
 */
export function sendingForm(submit, ...children) {
  const controls = html("fieldset", {}, ...children);
  const onSubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const active = /** @type {HTMLElement | null} */ (document.activeElement);
    controls.disabled = true;
    showFaults(form, await submit().then(() => [], faultsOf));
    controls.disabled = false;
    if (document.activeElement === document.body) active?.focus();
  };
  const form = html("form", { submit: onSubmit }, group("", { "aria-live": "polite" }, controls));
  return form;
}

/**
 * A form in a dialog. Closing it aborts the signal that `submit` is given, so that a late answer changes
 * nothing.
 * @type {(title: string, action: string, submit: (signal: AbortSignal) => Promise<unknown>, ...children: import("./dom.js").Child[]) => void}
 */
export function ask(title, action, submit, ...children) {
  const closing = new AbortController();
  const close = () => dialog.close();
  const go = html("footer", { class: "bar" }, html("button", { class: "primary" }, action));
  const form = sendingForm(() => submit(closing.signal).then(close), html("h2", {}, title), ...children, go);
  // This is outside the form, which is locked while it is being sent.
  const cancel = button("Cancel", close, { class: "cancel" });
  const dialog = openDialog(title, "asking", form, cancel);
  dialog.addEventListener("cancel", () => closing.abort());
  dialog.addEventListener("close", () => closing.abort());
}
