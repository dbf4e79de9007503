// The editor in which a person writes a proposal, checked as they type.

import { faultsOf, send, whenSettled } from "./api.js";
import { assistant } from "./assistant.js";
import { openDialog } from "./dialog.js";
import { button, count, fill, hint, html } from "./dom.js";
import { fields, folded, group, showFaults } from "./fields.js";
import { difference, fullPlan } from "./plan.js";
import { drawForm, rows } from "./rows.js";

/** @typedef {{draft?: Keys, words?: string, talk: {isOwn: boolean, text: string}[]}} Desk */
/** @typedef {import("./table.js").Table} Table */

const JOURNEY = ["travel_time_from_previous", "transport_mode", "transport_cost"];

/**
 * A plan as keys to edit. The catalogue gives a known place its price and journey afresh, so that
 * those stay right when it is moved or renamed.
 * @type {(plan: Plan | null | undefined, table: Table) => Keys}
 */
function toDraft(plan, { meeting }) {
  if (meeting.issues.length) {
    const firsts = meeting.issues.map(({ name, options }) => [name, options[0]]);
    return {
      choices: Object.fromEntries(plan?.choices.map(({ issue, option }) => [issue, option]) ?? firsts),
    };
  }
  const isTrip = (plan?.days.length ?? 1) > 1;
  const stop = (/** @type {Keys} */ one) => {
    const kept = [
      "stay_duration",
      ...(isTrip ? ["day"] : []),
      ...(one.who.length ? ["who"] : []),
      ...(one.wait ? ["start_time"] : []),
      ...(one.in_catalogue ? [] : ["description", "cost", ...JOURNEY]),
    ];
    // The form has one field for both, so a name that does not say its place gives way to it.
    const name = one.place && !one.name.includes(one.place) ? one.place : one.name;
    return { ...Object.fromEntries(kept.map((key) => [key, one[key]])), name };
  };
  return { stops: plan?.stops.map(stop) ?? [{}], ...(plan?.base && { base: plan.base }) };
}

/** @type {(draft: Keys, table: Table) => HTMLElement} */
function draftForm(draft, { meeting }) {
  if (draft.choices) {
    const issue = (/** @type {Meeting["issues"][0]} */ { name, options }) =>
      /** @type {const} */ ({
        key: name,
        label: name,
        kind: "choice",
        choices: options,
        names: Object.fromEntries(options.map((one) => [one, one])),
      });
    return fields(draft.choices, "choices", meeting.issues.map(issue));
  }
  const usual = meeting.places.length ? "as usual" : "";
  const body = (/** @type {Keys} */ stop, /** @type {string} */ path) => [
    fields(stop, path, [
      { key: "name", label: "Place", wide: true, choices: meeting.places.map((place) => place.name) },
      { key: "stay_duration", label: "Stay (min)", usual },
      { key: "cost", label: "Cost", usual },
      { key: "start_time", label: "Not before" },
    ]),
    folded(
      path,
      "Journey and notes",
      fields(stop, path, [
        { key: "travel_time_from_previous", label: "Travel (min)", usual },
        { key: "transport_mode", label: "By", usual },
        { key: "transport_cost", label: "Fare", usual },
        { key: "description", label: "Notes", wide: true },
      ]),
    ),
  ];
  return rows(draft.stops, "stops", { noun: "stop", blank: () => ({}), body });
}

/**
 * What is typed is kept, through a reload too, until it is proposed.
 * @type {(table: Table, words: string, propose: (move: Keys) => Promise<void>) => void}
 */
export function openEditor(table, words, propose) {
  const shelf = table.path("desk");
  /** @type {Desk} */
  const desk = JSON.parse(sessionStorage.getItem(shelf) ?? "null") ?? { talk: [] };
  const keep = () => sessionStorage.setItem(shelf, JSON.stringify({ ...desk, words: message.value }));
  desk.draft ??= toDraft((table.current ?? table.proposals.at(-1))?.plan, table);
  const [form, preview] = [html("div"), html("section", { class: "card", "aria-label": "Preview" })];
  const goToFault = () => form.querySelector(".problem:not(:empty)")?.scrollIntoView({ block: "center" });
  const verdict = button("", goToFault, { class: "verdict plain", "aria-live": "polite" });
  const message = html("input", {
    "aria-label": "What you say with it",
    placeholder: "What you say with it",
    value: desk.words || words,
  });
  const tell = (/** @type {Fault[]} */ faults, /** @type {string} */ lead) => {
    showFaults(form, faults);
    verdict.className = `verdict plain ${faults.length ? "failed" : "finished"}`;
    verdict.textContent = faults.length ? lead + count(faults.length, "problem") : "Keeps every constraint";
  };
  const check = whenSettled(
    () =>
      send(table.path("plan-checks"), { plan: desk.draft }).catch((error) => ({
        plan: null,
        problems: faultsOf(error),
      })),
    (/** @type {Checked} */ { plan, problems }) => {
      const parts = plan
        ? [...fullPlan(plan), plan.difference && hint(difference(plan))]
        : [hint("It appears once the form is filled in.")];
      fill(preview, html("h2", {}, "Preview"), ...parts);
      tell(problems, "");
    },
  );
  const draw = (/** @type {string | undefined} */ focus) => {
    drawForm(form, [group("", { class: "stack" }, draftForm(desk.draft ?? {}, table))], focus);
    keep();
    check();
  };
  const take = (/** @type {Plan | null} */ plan) => {
    desk.draft = toDraft(plan, table);
    draw(undefined);
  };
  const submit = async () => {
    go.disabled = true;
    const faults = await propose({ plan: desk.draft, message: message.value }).then(() => [], faultsOf);
    go.disabled = false;
    if (!faults.length) {
      sessionStorage.removeItem(shelf);
      return dialog.close();
    }
    go.focus();
    tell(faults, "Refused: ");
    return goToFault();
  };
  form.addEventListener("redraw", (event) => draw(/** @type {CustomEvent} */ (event).detail ?? undefined));
  form.oninput = check;
  draw(undefined);
  const go = button("Propose", submit, { class: "primary" });
  const footer = html(
    "footer",
    { class: "bar" },
    message,
    verdict,
    button("Close", () => dialog.close()),
    go,
  );
  const columns = html(
    "div",
    { class: "columns" },
    form,
    html("div", { class: "stack" }, assistant(table, desk, take), preview),
  );
  const heading = html(
    "header",
    {},
    html("h2", {}, "Your proposal"),
    hint(table.meeting.constraints.join(" · ")),
  );
  const dialog = openDialog(
    "Your proposal",
    "editor",
    html("div", { class: "stack", input: keep }, heading, columns, footer),
  );
}
