// The form for a decision's issues and options.

import { fill, html } from "./dom.js";
import { fields, folded } from "./fields.js";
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
  const isAmbiguous = (/** @type {Keys[]} */ items) => {
    const names = items.map((item) => item.name ?? known.get(item)).filter(Boolean);
    return new Set(names).size < names.length;
  };
  if ([issues, ...issues.map((/** @type {Keys} */ issue) => issue.options)].some(isAmbiguous)) return;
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
    const summarise = () => {
      const names = issue.options.map((/** @type {Keys} */ one) => one.name).filter(Boolean);
      fill(fold.children[0], `Options: ${names.join(", ")}`);
    };
    summarise();
    fold.oninput = summarise;
    return [fields(issue, path, [{ key: "name", label: "Issue" }]), fold];
  };
  const list = rows(scenario.issues, "issues", { noun: "issue", blank: () => ({ options: [{}, {}] }), body });
  const input = () => list.dispatchEvent(new Event("rename", { bubbles: true }));
  return html("div", { input }, list);
}
