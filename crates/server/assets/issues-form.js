// The form for a decision's issues and options, and for what is required of their attributes.

import { fill, html } from "./dom.js";
import { fields, folded, group, redraw } from "./fields.js";
import { forget } from "./renaming.js";
import { rows } from "./rows.js";
import { onShelf, shelf } from "./shelf.js";
import { OPTION } from "./specs.js";
import { notes, sheetPicker } from "./uploads.js";

/** @type {(scenario: Keys) => HTMLElement} */
export function issuesForm(scenario) {
  const removing = (/** @type {Keys} */ item) => forget(scenario, item);
  const body = (/** @type {Keys} */ issue, /** @type {string} */ path) => {
    const option = (/** @type {Keys} */ keys, /** @type {string} */ at) => [fields(keys, at, OPTION)];
    const list = rows(issue.options, `${path}.options`, {
      noun: "option",
      blank: () => ({}),
      body: option,
      removing,
    });
    const fold = folded(path, "Options", list);
    const summarise = () => {
      const names = issue.options.map((/** @type {Keys} */ one) => one.name).filter(Boolean);
      fill(fold.children[0], `Options: ${names.join(", ")}`);
    };
    summarise();
    fold.oninput = summarise;
    return [fields(issue, path, [{ key: "name", label: "Issue" }]), fold];
  };
  const picker = sheetPicker("Add an issue from a spreadsheet…", (read) => {
    scenario.issues.push(...read.scenario.issues);
    shelf(scenario).notices = read.notices;
    redraw(document.getElementById("scenario"));
  });
  const blank = () => ({ options: [{}, {}] });
  const list = rows(scenario.issues, "issues", { noun: "issue", blank, body, removing });
  return html("div", { class: "stack" }, ...notes(onShelf(scenario).notices), list, picker);
}

/**
 * Each attribute of each issue, with the key by which a requirement names it, and its values.
 * @type {(issues: Keys[]) => {name: string, key: string, values: string[]}[]}
 */
export function attributesOf(issues) {
  const all = issues.flatMap((issue) => {
    /** @type {Keys[]} */
    const tables = issue.options.map((/** @type {Keys} */ option) => option.attributes ?? {});
    const names = new Set(tables.flatMap(Object.keys));
    const valuesOf = (/** @type {string} */ name) => tables.map((table) => String(table[name] ?? "?"));
    return [...names].map((name) => ({ issue: issue.name, name, values: valuesOf(name) }));
  });
  return all.map(({ issue, name, values }) => ({
    name,
    key: all.filter((other) => other.name === name).length > 1 ? `${issue}: ${name}` : name,
    values: [...new Set(values)].filter((value) => value !== "?"),
  }));
}

/**
 * The `require` of the group's constraints or of a profile. There is none if no option has an attribute.
 * @type {(keys: Keys, within: string, issues: Keys[], title: string) => HTMLElement | false}
 */
export function requirementsForm(keys, within, issues, title) {
  const require = (keys.require ??= {});
  const attributes = attributesOf(issues);
  const others = Object.keys(require).filter((key) => attributes.every((one) => one.key !== key));
  const line = (/** @type {{key: string, values: string[]}} */ { key, values }) => {
    const path = `${within}.require.${key}`;
    const limits = [
      { key: "at_least", label: `${key}, at least` },
      { key: "at_most", label: `${key}, at most` },
    ];
    /** @type {import("./fields.js").Spec[]} */
    const words = [
      { key: "is", label: `${key} must be`, kind: "ticks", choices: values, wide: false },
      { key: "not", label: `${key} must not be`, kind: "ticks", choices: values, wide: false },
    ];
    const isNumber = (/** @type {string} */ value) => /^\P{L}*\d/u.test(value);
    const { is, not } = (require[key] ??= {});
    const specs = values.every(isNumber) ? [...limits, ...(is || not ? words : [])] : words;
    return group(path, {}, fields(require[key], path, specs));
  };
  const isUsed = (/** @type {string} */ key) => Object.keys(require[key]).length > 0;
  const lines = [...attributes, ...others.filter(isUsed).map((key) => ({ key, values: [] }))].map(line);
  return (
    lines.length > 0 &&
    folded(`${within}.require`, title, group(`${within}.require`, { class: "stack" }, ...lines))
  );
}
