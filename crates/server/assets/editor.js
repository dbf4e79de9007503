// The editor in which a person writes a proposal, checked as they type.

import { attempt, faultsOf, get, link, send, whenSettled } from "./api.js";
import { assistant } from "./assistant.js";
import { openDialog } from "./dialog.js";
import { button, capitalised, count, fill, hint, html } from "./dom.js";
import { draftForm } from "./draft-form.js";
import { toSend, withOwnChanges } from "./draft.js";
import { goToFault, showFaults } from "./faults.js";
import { group } from "./fields.js";
import { difference, fullPlan } from "./plan.js";
import { drawForm } from "./rows.js";

/** @typedef {import("./table.js").Table} Table */

/**
 * The desk must have a draft. All that is typed goes straight to the desk.
 * @type {(table: Table, desk: import("./desk.js").Desk, propose: (plan: Keys | undefined) => Promise<void>) => HTMLDialogElement}
 */
export function openEditor(table, desk, propose) {
  const [form, preview] = [html("div"), html("div", { class: "stack" })];
  const ofWholePlan = html("p", { class: "problem" });
  const verdict = button("", () => goToFault(dialog), { class: "verdict plain", "aria-live": "polite" });
  const message = html("input", {
    "aria-label": "What you say with it",
    placeholder: "What you say with it",
    value: desk.words,
    input: (event) => (desk.words = event.target.value),
  });
  const tell = (/** @type {Fault[]} */ faults, lead = "") => {
    const isOfAField = (/** @type {Fault} */ { key }) => /^(stops\[|choices\.|base)/.test(key);
    showFaults(form, faults.filter(isOfAField));
    const others = faults.filter((fault) => !isOfAField(fault));
    ofWholePlan.textContent = others.map((fault) => capitalised(fault.message)).join("\n");
    verdict.className = `verdict plain ${faults.length ? "failed" : "finished"}`;
    verdict.textContent = faults.length ? lead + count(faults.length, "problem") : "Keeps every constraint";
  };
  /** @returns {Promise<Checked>} */
  const ask = async () => {
    const { plan, inDraft } = toSend(desk.draft ?? {});
    if (!plan) return { plan: null, problems: [] };
    const refused = (/** @type {unknown} */ error) => ({ plan: null, problems: faultsOf(error) });
    const checked = await send(table.path("plan-checks"), { plan }).catch(refused);
    return { ...checked, problems: checked.problems.map(inDraft) };
  };
  const check = whenSettled(ask, ({ plan, problems }) => {
    const waiting = [hint("It appears once the form is filled in.")];
    fill(preview, ...(plan ? [...fullPlan(plan), plan.difference && hint(difference(plan))] : waiting));
    tell(problems);
    if (!plan && !problems.length) verdict.textContent = "";
  });
  const draw = (/** @type {string | undefined} */ focus = undefined) => {
    drawForm(form, [group("", { class: "stack" }, draftForm(desk.draft ?? {}, table.meeting))], focus);
    desk.save();
    check();
  };
  const submit = async () => {
    const { plan, inDraft } = toSend(desk.draft ?? {});
    go.disabled = true;
    const empty = [{ key: "stops[0].name", message: "name a place" }];
    const faults = plan ? (await propose(plan).then(() => [], faultsOf)).map(inDraft) : empty;
    go.disabled = false;
    if (!faults.length) return dialog.close();
    tell(faults, "Refused: ");
    go.focus();
    return goToFault(dialog);
  };
  form.addEventListener("redraw", (event) => draw(/** @type {CustomEvent} */ (event).detail ?? undefined));
  form.oninput = check;
  draw();
  const go = button("Propose", submit, { class: "primary" });
  const footer = html(
    "footer",
    { class: "bar" },
    message,
    verdict,
    button("Close", () => dialog.close()),
    go,
  );
  const suggest = async () => {
    const before = structuredClone(desk.draft ?? {});
    const { plan } = await get(table.path(`seats/${table.seat}/suggested-plan`));
    desk.draft = withOwnChanges(plan, before, desk.draft ?? before);
    draw();
  };
  const { places, issues } = table.meeting;
  const suggestion = html(
    "div",
    { class: "bar" },
    button("Suggest a plan", () => attempt(ofWholePlan, suggest)),
    hint("Rule-based, from your own wishes. It replaces this draft."),
  );
  const closing = new AbortController();
  const side = html(
    "div",
    { class: "stack" },
    // A draft is paid for with the host's keys.
    !link && assistant(table, desk, draw, closing.signal),
    html(
      "section",
      { class: "card", "aria-label": "Preview" },
      html("h2", {}, "Preview"),
      ofWholePlan,
      preview,
    ),
  );
  const heading = html(
    "header",
    {},
    html("h2", {}, "Your proposal"),
    hint(table.meeting.constraints.join(" · ")),
  );
  const columns = html(
    "div",
    { class: "columns" },
    html("div", { class: "stack" }, places.length + issues.length > 0 && suggestion, form),
    side,
  );
  const dialog = openDialog(
    "Your proposal",
    "editor",
    html("div", { class: "stack", input: () => desk.save() }, heading, columns, footer),
  );
  dialog.addEventListener("close", () => closing.abort());
  return dialog;
}
