// A form in a dialog.

import { faultsOf } from "./api.js";
import { button, html } from "./dom.js";
import { group, showFaults } from "./fields.js";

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

/** @type {(title: string, action: string, submit: () => Promise<unknown>, ...children: import("./dom.js").Child[]) => void} */
export function ask(title, action, submit, ...children) {
  const close = () => dialog.close();
  const footer = html(
    "footer",
    { class: "bar" },
    button("Cancel", close),
    html("button", { class: "primary" }, action),
  );
  const dialog = openDialog(
    title,
    "",
    sendingForm(() => submit().then(close), html("h2", {}, title), ...children, footer),
  );
}
