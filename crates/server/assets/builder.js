// The page on which a meeting is set up in full. `scenario` is the only state of its form.

import { attempt, download, get, pace, send } from "./api.js";
import { ask } from "./dialog.js";
import { byId, hint } from "./dom.js";
import { fields } from "./fields.js";
import { History } from "./history.js";
import { followNames } from "./renaming.js";
import { drawForm } from "./rows.js";
import { blankScenario, scenarioForm } from "./scenario-form.js";
import { forServer, shelf } from "./shelf.js";
import { checkAndStart } from "./starting.js";
import { sheetPicker } from "./uploads.js";

const [form, failure, seed] = ["scenario", "failure", "seed"].map(byId);

/** @type {Vocabulary} */
const vocabulary = await get("vocabulary");
/** @type {Keys} */
let scenario =
  JSON.parse(sessionStorage.getItem("scenario") ?? "null") ?? (await get("examples/lisbon")).scenario;
const history = new History();
const check = checkAndStart(
  form,
  () => forServer(scenario),
  () => (seed.reportValidity() ? Number(seed.value) : undefined),
);

/** @param {string} [field] The field that was typed in. */
function save(field) {
  const state = JSON.stringify(scenario);
  history.record(state, field);
  byId("undo").disabled = !history.canUndo;
  byId("redo").hidden = !history.canRedo;
  check();
  sessionStorage.setItem("scenario", state);
}

/** @param {string} [focus] */
function draw(focus) {
  followNames(scenario);
  drawForm(form, scenarioForm(scenario, vocabulary), focus);
  save();
}

/** @param {{scenario: Keys, notices?: string[]}} other */
function replace(other) {
  scenario = other.scenario;
  if (other.notices) shelf(scenario).notices = other.notices;
  draw();
}

/**
 * Other cards may mention a name or an attribute that is being typed, so they are drawn again. The card
 * with the cursor in it stays as it is.
 * @param {Event} event
 */
function typed(event) {
  const control = /** @type {HTMLElement} */ (event.target);
  const field = control.closest("[data-focus]")?.getAttribute("data-focus") ?? undefined;
  if (followNames(scenario) || field?.startsWith("issues")) {
    const fresh = scenarioForm(scenario, vocabulary);
    for (const [at, card] of [...form.children].entries()) {
      if (!card.contains(control)) drawForm(/** @type {HTMLElement} */ (card), [...fresh[at].children]);
    }
  }
  save(field);
}

function generate() {
  const { kind, conflict, places, model_name } = vocabulary.choices;
  const order = { seed: Math.floor(Math.random() * 10_000) };
  const options = fields(order, "", [
    { key: "kind", label: "Kind", kind: "choice", choices: kind, usual: "tour" },
    { key: "conflict", label: "Their wishes", kind: "choice", choices: conflict, usual: "mixed" },
    { key: "people", label: "People", kind: "number", usual: 3 },
    { key: "city", label: "City", choices: places },
    { key: "model", label: "Model", choices: model_name },
    { key: "seed", label: "Seed", kind: "number" },
    { key: "instruction", label: "Instruction for the model", kind: "long" },
  ]);
  const note = hint(
    "With no model, people and their profiles are drawn from the seed. A model writes a tour in any city.",
  );
  const submit = (/** @type {AbortSignal} */ signal) =>
    send("scenarios/generate", order, { signal }).then(replace);
  ask("Generate a scenario", "Generate", submit, note, options);
}

async function importFile() {
  const [file] = byId("file").files ?? [];
  // Unlike `file.text()`, a reader heeds a byte-order mark.
  const reader = new FileReader();
  reader.readAsText(file);
  await new Promise((done) => (reader.onloadend = done));
  byId("file").value = "";
  replace(await send("scenarios/import", { name: file.name, text: reader.result }));
}

for (const example of byId("examples").querySelectorAll("button")) {
  const isBlank = vocabulary.choices.kind.includes(example.value);
  const load = async () =>
    replace(isBlank ? { scenario: blankScenario(example.value) } : await get(`examples/${example.value}`));
  example.onclick = () => attempt(failure, load);
}
byId("examples").append(sheetPicker("A spreadsheet of options…", replace, "chip"));
for (const waiting of document.querySelectorAll("button")) waiting.disabled = false;
form.addEventListener("redraw", (event) => draw(/** @type {CustomEvent} */ (event).detail ?? undefined));
form.oninput = typed;
byId("undo").onclick = () => replace({ scenario: JSON.parse(history.undo()) });
byId("redo").onclick = () => replace({ scenario: JSON.parse(history.redo()) });
byId("generate").onclick = generate;
byId("import").onclick = () => byId("file").click();
byId("file").onchange = () => attempt(failure, importFile);
byId("export").onclick = () =>
  attempt(failure, () => download("scenarios/export", { scenario: forServer(scenario) }));
seed.value = sessionStorage.getItem("seed") ?? "0";
seed.oninput = () => sessionStorage.setItem("seed", seed.value);
byId("pace").value = pace();
byId("pace").oninput = () => localStorage.setItem("pace", byId("pace").value);
draw();
