// The page of keys.

import { attempt, get, send } from "./api.js";
import { byId } from "./dom.js";

/** @type {(form: HTMLFormElement, name: string, key: string) => Promise<void>} */
async function setKey(form, name, key) {
  await send(`keys/${encodeURIComponent(name)}`, { key }, "PUT");
  /** @type {{name: string, is_set: boolean}[]} */
  const keys = await get("keys");
  const isSet = keys.some((one) => one.name === name && one.is_set);
  const status = /** @type {Element} */ (form.previousElementSibling);
  status.textContent = isSet ? "set" : "not set";
  status.classList.toggle("finished", isSet);
  byId(name).value = "";
}

for (const form of document.forms) {
  const name = form.dataset.name ?? "";
  form.onsubmit = () => attempt(byId("failure"), () => setKey(form, name, byId(name).value));
  form.onreset = () => attempt(byId("failure"), () => setKey(form, name, ""));
}
