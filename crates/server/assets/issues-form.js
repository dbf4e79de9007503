// The form for a decision's issues and options.

import { html } from "./dom.js";
import { fields, folded, redraw } from "./fields.js";
import { rows } from "./rows.js";
import { OPTION } from "./specs.js";

/** The name under which the profiles know each issue and option. */
const known = new WeakMap();

/**
 * What `table` has for `items`, under their present names.
 * @type {(table: Keys, items: Keys[]) => Keys}
 */
function renamed(table, items) {
  const entries = items.map((item) => [item.name ?? known.get(item), table[known.get(item) ?? item.name]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/**
 * Keeps tables of values in step with issues and options that are renamed or removed.
 * @type {(scenario: Keys) => void}
 */
function followNames({ issues, participants }) {
  for (const { profile } of participants) {
    if (!profile?.values) continue;
    [profile.weights, profile.values] = [
      renamed(profile.weights ?? {}, issues),
      renamed(profile.values, issues),
    ];
    for (const { name, options } of issues) profile.values[name] &&= renamed(profile.values[name], options);
  }
  for (const item of issues.flatMap((/** @type {Keys} */ issue) => [issue, ...issue.options])) {
    if (item.name) known.set(item, item.name);
  }
}

/** @type {(scenario: Keys) => HTMLElement} */
export function issuesForm(scenario) {
  followNames(scenario);
  const body = (/** @type {Keys} */ issue, /** @type {string} */ path) => {
    const option = (/** @type {Keys} */ keys, /** @type {string} */ at) => [fields(keys, at, OPTION)];
    const list = rows(issue.options, `${path}.options`, { noun: "option", blank: () => ({}), body: option });
    const fold = folded(path, "Options", list);
    const names = issue.options.map((/** @type {Keys} */ one) => one.name).filter(Boolean);
    if (names.length) fold.firstElementChild?.append(`: ${names.join(", ")}`);
    return [fields(issue, path, [{ key: "name", label: "Issue" }]), fold];
  };
  const list = rows(scenario.issues, "issues", { noun: "issue", blank: () => ({ options: [{}, {}] }), body });
  // Once the focus has moved on, so that it can be given back.
  const change = () => setTimeout(() => redraw(list, undefined));
  return html("div", { change }, list);
}
