// Buttons that bring in places or options, from a file or from the web.

import { attempt, send } from "./api.js";
import { ask } from "./dialog.js";
import { button, hint, html } from "./dom.js";
import { fields } from "./fields.js";

/** @type {(label: string, route: string, accept: string, take: (answer: any) => void, style?: string) => HTMLElement} */
function filePicker(label, route, accept, take, style) {
  const failure = html("span", { class: "problem", role: "alert" });
  const upload = async () => {
    const [file] = input.files ?? [];
    input.value = "";
    choose.textContent = `Reading ${file.name}…`;
    const answer = send(`${route}?name=${encodeURIComponent(file.name)}`, file);
    take(await answer.finally(() => (choose.textContent = label)));
  };
  const change = () => attempt(failure, upload);
  const input = html("input", { type: "file", accept, hidden: true, "aria-label": label, change });
  // Choosing a file is no change to the form that this is in.
  input.oninput = (event) => event.stopPropagation();
  const choose = button(label, () => input.click(), { class: style, "data-focus": route });
  return html("span", { class: "bar" }, choose, input, failure);
}

/** @type {(label: string, take: (read: {scenario: Keys, notices: string[]}) => void, style?: string) => HTMLElement} */
export const sheetPicker = (label, take, style) =>
  filePicker(label, "options/import", ".csv,.tsv,.xlsx", take, style);

/** @param {(places: Places) => void} take */
function fetchCity(take) {
  /** @type {Keys} */
  const wanted = {};
  const form = fields(wanted, "", [
    {
      key: "city",
      label: "City",
      wide: true,
      note: "As its page on Wikivoyage is called, such as Helsinki.",
    },
    { key: "osm", label: "Add the places on OpenStreetMap", kind: "flag", wide: true },
  ]);
  const submit = (/** @type {AbortSignal} */ signal) =>
    send("catalogues/fetch", { city: "", ...wanted }, { signal }).then(take);
  ask("Fetch a city's places", "Fetch", submit, form, hint("This may take a minute."));
}

/** @type {(take: (places: Places) => void) => HTMLElement} */
export const placePickers = (take) =>
  html(
    "div",
    { class: "bar" },
    button("Fetch another city…", () => fetchCity(take), { "data-focus": "fetch" }),
    filePicker("Upload places…", "catalogues/import", "", take),
  );

/** @type {(notices: string[] | undefined) => HTMLElement[]} */
export const notes = (notices = []) => notices.map((notice) => html("p", { class: "notice" }, notice));
