// The page on which a meeting is set up.

import { attempt, download, faultsOf, get, pace, send, whenSettled } from "./api.js";
import { ask } from "./dialog.js";
import { byId, count, hint } from "./dom.js";
import { fields, showFaults } from "./fields.js";
import { drawForm } from "./rows.js";
import { blankScenario, scenarioForm } from "./scenario-form.js";

const [form, verdict, failure] = ["scenario", "verdict", "failure"].map(byId);

/** @type {Vocabulary} */
const vocabulary = await get("vocabulary");
/** @type {Keys} */
let scenario =
  JSON.parse(sessionStorage.getItem("scenario") ?? "null") ?? (await get("examples/lisbon")).scenario;
/** @type {Keys[]} */
const replaced = [];

/** @type {(found: {problems: Fault[], notices?: Fault[]}) => void} */
function showVerdict({ problems, notices = [] }) {
  showFaults(form, problems.length ? problems : notices);
  verdict.className = `verdict plain ${problems.length ? "failed" : "finished"}`;
  const ready = notices.length ? `Ready, with ${count(notices.length, "note")}` : "Ready";
  verdict.textContent = problems.length ? `${count(problems.length, "problem")} to fix` : ready;
}

const check = whenSettled(
  () => send("scenarios/check", { scenario }).catch((error) => ({ problems: faultsOf(error) })),
  showVerdict,
);

function changed() {
  sessionStorage.setItem("scenario", JSON.stringify(scenario));
  check();
}

/** @param {string} [focus] */
function draw(focus) {
  drawForm(form, scenarioForm(scenario, vocabulary), focus);
  byId("undo").hidden = !replaced.length;
  changed();
}

/** @param {{scenario: Keys}} other */
function replace(other) {
  replaced.push(scenario);
  scenario = other.scenario;
  draw();
}

function goToFault() {
  const fault = form.querySelector(".problem:not(:empty)");
  /** @type {HTMLElement | null | undefined} */ (fault?.parentElement?.querySelector("[id^=field]"))?.focus();
  fault?.scrollIntoView({ block: "center" });
}

async function start() {
  const button = byId("start");
  if (!byId("seed").reportValidity()) return;
  localStorage.setItem("pace", byId("pace").value);
  button.disabled = true;
  try {
    const { meeting_id } = await send(`meetings?pace_ms=${pace()}`, {
      scenario,
      seed: Number(byId("seed").value),
    });
    location.assign(`/meetings/${meeting_id}`);
  } catch (error) {
    showVerdict({ problems: faultsOf(error) });
    goToFault();
  }
  button.disabled = false;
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
  ask(
    "Generate a scenario",
    "Generate",
    () => send("scenarios/generate", order).then(replace),
    note,
    options,
  );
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
form.addEventListener("redraw", (event) => draw(/** @type {CustomEvent} */ (event).detail ?? undefined));
// The people's profiles name the options. The rest stays, since it is being typed in.
form.addEventListener("rename", () => {
  const isPeople = (/** @type {Element} */ card) => card.getAttribute("data-path") === "participants";
  const fresh = scenarioForm(scenario, vocabulary).find(isPeople)?.children ?? [];
  drawForm(/** @type {HTMLElement} */ ([...form.children].find(isPeople)), [...fresh]);
});
form.oninput = changed;
form.addEventListener("submit", (event) => event.preventDefault());
verdict.onclick = goToFault;
byId("undo").onclick = () => {
  scenario = replaced.pop() ?? scenario;
  draw();
};
byId("generate").onclick = generate;
byId("import").onclick = () => byId("file").click();
byId("file").onchange = () => attempt(failure, importFile);
byId("export").onclick = () => attempt(failure, () => download("scenarios/export", { scenario }));
byId("pace").value = pace();
byId("start").onclick = start;
draw();
for (const waiting of document.querySelectorAll("button")) waiting.disabled = false;
