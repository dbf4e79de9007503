// The form for the participants and their profiles.

import { avatar, html } from "./dom.js";
import { fields, folded, group } from "./fields.js";
import { attributesOf, requirementsForm } from "./issues-form.js";
import { forget } from "./renaming.js";
import { rows } from "./rows.js";
import { want } from "./shelf.js";
import * as specs from "./specs.js";

/** @typedef {import("./fields.js").Spec} Spec */
/** @typedef {(list: Spec[]) => Spec[]} Complete Adds the choices and defaults. */

const TRAIT_KEYS = ["economy", "comfort", "risk_aversion", "likes", "cares"];

/** @type {(person: Keys, path: string, issues?: Keys[]) => HTMLElement} */
function formOfProfile(person, path, issues) {
  const changed = (/** @type {string} */ form) => {
    want(person, "profile", Boolean(form));
    if (!form) return;
    const profile = (person.profile ??= {});
    for (const key of TRAIT_KEYS) want(profile, key, form === "traits");
    for (const key of ["weights", "values"]) want(profile, key, form === "table");
    if (form === "table") profile.values ??= {};
  };
  const names = { "": "None", traits: "Likes and traits", table: "A table of values" };
  const choices = issues ? ["traits", "table"] : ["traits"];
  const chosen = { profile_form: person.profile && (person.profile.values ? "table" : "traits") };
  return fields(chosen, path, [
    { key: "profile_form", label: "Profile", kind: "choice", choices, names, changed, redraws: true },
  ]);
}

/**
 * A weight for each issue, and a value for each option. An issue that is left blank does not matter.
 * @type {(profile: Keys, path: string, issues: Keys[]) => HTMLElement[]}
 */
function valueTable(profile, path, issues) {
  const [weights, values] = [(profile.weights ??= {}), profile.values];
  const part = (/** @type {Keys} */ { name, options }) => {
    const named = options.filter((/** @type {Keys} */ option) => option.name);
    const worth = named.map((/** @type {Keys} */ option) => ({
      key: option.name,
      label: option.name,
      kind: "number",
      usual: "0 to 1",
    }));
    const weight = fields(weights, `${path}.weights`, [
      { key: name, label: `Weight of ${name}`, kind: "number" },
    ]);
    const row = fields((values[name] ??= {}), `${path}.values.${name}`, worth, "narrow");
    row.prepend(...weight.children);
    return group(`${path}.values.${name}`, {}, row);
  };
  return issues.filter((issue) => issue.name).map(part);
}

/** @type {(person: Keys, within: string, issues: Keys[] | undefined, complete: Complete, likeable: string[]) => HTMLElement} */
function profileForm(person, within, issues, complete, likeable) {
  const [{ profile }, path] = [person, `${within}.profile`];
  const attributes = attributesOf(issues ?? []).map(({ name }) => name);
  const tastes = [{ ...specs.LIKES, choices: likeable }];
  if (attributes.length || profile?.cares) tastes.push({ ...specs.CARES, choices: attributes });
  const traits = [...(issues ? [] : specs.OF_A_TOUR), ...(profile?.values ? [] : specs.TRAITS)];
  const parts = !profile
    ? []
    : [
        ...(profile.values
          ? valueTable(profile, path, issues ?? [])
          : [fields(profile, path, tastes, "full")]),
        issues && requirementsForm(profile, path, issues, "What they insist on"),
        fields(profile, path, complete([...traits, ...specs.TEMPERAMENT])),
      ];
  return folded(
    within,
    "Profile: their wishes as numbers",
    group(path, { class: "stack" }, formOfProfile(person, within, issues), ...parts),
  );
}

/** @type {(scenario: Keys, complete: Complete, likeable: string[]) => HTMLElement} */
export function peopleForm(scenario, complete, likeable) {
  /** @type {Keys[]} */
  const people = scenario.participants;
  const body = (/** @type {Keys} */ person, /** @type {string} */ path) => [
    fields(
      person,
      path,
      complete([{ key: "name", label: "Name" }, specs.AGENT, { key: "role", label: "Role", kind: "choice" }]),
    ),
    html(
      "div",
      { class: "folds" },
      folded(path, "Persona: what a model is told", fields(person, path, complete(specs.PROSE))),
      profileForm(person, path, scenario.issues, complete, likeable),
      !scenario.issues &&
        folded(path, "Personal limits", fields((person.limits ??= {}), `${path}.limits`, specs.LIMITS)),
      folded(
        path,
        "Their own model and context",
        fields(person, path, complete([specs.MODEL, ...specs.SAMPLING])),
      ),
    ),
  ];
  const blank = () => (people.every((person) => person.profile) ? { profile: {} } : {});
  return rows(people, "participants", {
    noun: "seat",
    blank,
    body,
    removing: (person) => forget(scenario, person),
    badge: (person, at) => avatar(at + 1, person.name ?? "?"),
  });
}
