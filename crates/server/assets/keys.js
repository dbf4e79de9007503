// The page of keys.

import { attempt, get, send } from "./api.js";
import { byId } from "./dom.js";

/** @type {(name: string, key: string) => Promise<void>} */
async function setKey(name, key) {
  await send(`keys/${encodeURIComponent(name)}`, { key }, { method: "PUT" });
  /** @type {{name: string, is_set: boolean}[]} */
  const keys = await get("keys");
  const isSet = keys.some((one) => one.name === name && one.is_set);
  const status = byId(`${name}-status`);
  status.textContent = isSet ? "set" : "not set";
  status.classList.toggle("finished", isSet);
  byId(name).value = "";
}

for (const form of document.forms) {
  const name = form.dataset.name ?? "";
  const failure = byId(`${name}-failure`);
  form.onsubmit = () => attempt(failure, () => setKey(name, byId(name).value));
  form.onreset = () => attempt(failure, () => setKey(name, ""));
}
