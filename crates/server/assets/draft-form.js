// The fields of a plan in the editor.

import { html } from "./dom.js";
import { fields, folded } from "./fields.js";
import { rows } from "./rows.js";

/** @typedef {import("./fields.js").Spec} Spec */

/** @type {(names: string[]) => Record<string, string>} */
const asSpelt = (names) => Object.fromEntries(names.map((name) => [name, name]));

/** @type {(issue: Meeting["issues"][0]) => Spec} */
function issueSpec({ name, options, facts }) {
  const withFacts = options.map((option, at) => [
    option,
    [option, facts[at].join("; ")].filter(Boolean).join(": "),
  ]);
  const names = Object.fromEntries(withFacts);
  return { key: name, label: name, kind: "choice", choices: options, names, required: true, wide: true };
}

/** @type {(stop: Keys, path: string, meeting: Meeting) => HTMLElement[]} */
function stopForm(stop, path, { places, days, may_split, participants }) {
  const usual = places.length ? "as usual" : "";
  const names = places.map((place) => place.name);
  const numbers = Array.from({ length: days }, (_, at) => String(at + 1));
  /** @type {(Spec | false)[]} */
  const main = [
    { key: "name", label: "Place", wide: true, choices: names },
    "place" in stop && { key: "place", label: "Which is at", wide: true, choices: names },
    days > 1 && { key: "day", label: "Day", kind: "choice", choices: numbers, required: true },
    { key: "stay_duration", label: "Stay (min)", usual },
    { key: "cost", label: "Cost", usual },
    { key: "start_time", label: stop.as_written ? "At" : "Not before" },
    "as_written" in stop && {
      key: "as_written",
      label: "Fill nothing in",
      kind: "flag",
      wide: true,
      redraws: true,
    },
  ];
  /** @type {(Spec | false)[]} */
  const more = [
    { key: "travel_time_from_previous", label: "Travel (min)", usual },
    { key: "transport_mode", label: "By", usual },
    { key: "transport_cost", label: "Fare", usual },
    { key: "description", label: "Notes", wide: true },
    may_split && {
      key: "who",
      label: "Only these go",
      kind: "ticks",
      choices: participants.map((one) => one.name),
    },
  ];
  const fold = folded(
    path,
    may_split ? "Journey, notes and who goes" : "Journey and notes",
    fields(
      stop,
      path,
      more.filter((spec) => spec !== false),
    ),
  );
  const own = [stop.transport_mode, ...(stop.who ?? [])].filter(Boolean).join(", ");
  if (own) fold.children[0].append(`: ${own}`);
  return [
    fields(
      stop,
      path,
      main.filter((spec) => spec !== false),
    ),
    fold,
  ];
}

/** @type {(draft: Keys, meeting: Meeting) => HTMLElement} */
export function draftForm(draft, meeting) {
  const { issues, bases, days } = meeting;
  if (draft.choices) return fields(draft.choices, "choices", issues.map(issueSpec));
  /** @type {Spec} */
  const base = {
    key: "base",
    label: "Base",
    kind: "choice",
    choices: bases,
    names: asSpelt(bases),
    wide: true,
  };
  if (days > 1) for (const stop of draft.stops) stop.day ??= 1;
  const stops = rows(draft.stops, "stops", {
    noun: "stop",
    blank: () => (days > 1 ? { day: draft.stops.at(-1)?.day ?? 1 } : {}),
    body: (stop, path) => stopForm(stop, path, meeting),
  });
  return html("div", { class: "stack" }, bases.length > 0 && fields(draft, "", [base]), stops);
}
