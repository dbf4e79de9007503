// The form for a whole scenario.

import { hint, spaced } from "./dom.js";
import { card, fields, folded } from "./fields.js";
import { issuesForm, requirementsForm } from "./issues-form.js";
import { peopleForm } from "./people-form.js";
import { want } from "./shelf.js";
import * as specs from "./specs.js";
import { catalogueForm, likeablePlaces, tripForm } from "./tour-form.js";

/** @typedef {import("./fields.js").Spec} Spec */

/** @type {(kind: string) => Keys} */
export function blankScenario(kind) {
  const participants = ["Ana", "Ben"].map((name) => ({ name, profile: {} }));
  const constraints = { time_window_start: "09:00", time_window_end: "18:00" };
  return kind === "tour"
    ? { title: "A day out", places: "lisbon", constraints, participants }
    : {
        title: "A decision",
        issues: [{ name: "dinner", options: [{ name: "pizza" }, { name: "sushi" }] }],
        participants,
      };
}

/**
 * The fields for the chosen voting rule's options. Those of any other rule are set aside.
 * @type {(settings: Keys, rule: string, people: string[], vocabulary: Vocabulary) => Spec[]}
 */
function votingOptions(settings, rule, people, { voting_options }) {
  const own = voting_options[rule] ?? [];
  for (const key of Object.values(voting_options).flat()) want(settings, key, own.includes(key));
  return own.map((key) => ({
    key,
    choices: specs.NAMING_PEOPLE.includes(key) ? people : undefined,
    ...(specs.VOTING_OPTIONS[key] ?? { label: spaced(key) }),
  }));
}

/** @type {(scenario: Keys, vocabulary: Vocabulary) => HTMLElement[]} */
export function scenarioForm(scenario, vocabulary) {
  const [settings, constraints] = [(scenario.settings ??= {}), (scenario.constraints ??= {})];
  const defaults = vocabulary.defaults[scenario.issues ? "decision" : "tour"];
  const { choices } = vocabulary;
  /** @type {(list: Spec[], usual?: Keys) => Spec[]} */
  const complete = (list, usual = defaults) =>
    list.map((spec) => ({
      choices: choices[spec.key.endsWith("_model") ? "model_name" : spec.key],
      usual: usual[spec.key],
      ...spec,
    }));
  const people = scenario.participants.flatMap((/** @type {Keys} */ person) => person.name ?? []);
  const options = votingOptions(settings, settings.voting_rule ?? defaults.voting_rule, people, vocabulary);
  const about = fields(scenario, "", [
    { key: "title", label: "Title", wide: true },
    { key: "global_goals", label: "What they are to agree on", wide: true },
  ]);
  const limits = fields(constraints, "constraints", scenario.issues ? specs.DECISION : specs.TOUR);
  const model = {
    ...specs.MODEL,
    note: "Such as ollama/qwen3:8b. With none, people follow their profiles by rule.",
  };
  const named = scenario.issues?.flatMap((/** @type {Keys} */ issue) =>
    issue.options.flatMap((/** @type {Keys} */ option) => [option.name, option.tags].flat().filter(Boolean)),
  );
  const likeable = [...new Set(named ?? likeablePlaces(scenario, vocabulary))];
  return [
    card(
      "",
      scenario.issues ? "The decision" : "The tour",
      about,
      !scenario.issues && catalogueForm(scenario, choices.places),
      limits,
      scenario.issues
        ? requirementsForm(constraints, "constraints", scenario.issues, "What every plan must meet")
        : tripForm(constraints, likeable),
    ),
    ...(scenario.issues ? [card("issues", "Issues", issuesForm(scenario))] : []),
    card(
      "participants",
      "People",
      hint("They speak in this order. Take a seat yourself, and the others stand in for absent friends."),
      peopleForm(scenario, (list) => complete(list, { ...defaults, ...settings }), likeable),
    ),
    card(
      "settings",
      "Rules and models",
      fields(settings, "settings", complete([...specs.RULES, model, ...options])),
      folded(
        "settings",
        "Workflow",
        ...[specs.WORKFLOW, specs.SWITCHES].map((list) => fields(settings, "settings", complete(list))),
      ),
      folded("settings", "Study design", fields(settings, "settings", complete(specs.DESIGN))),
      folded(
        "settings",
        "Model and context, for everyone",
        fields(settings, "settings", complete([specs.AGENT, ...specs.SAMPLING])),
      ),
    ),
  ];
}
