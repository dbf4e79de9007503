// Keeps every mention of a person, an issue or an option in step when it is renamed or removed.

import { onShelf, shelf } from "./shelf.js";

/** @typedef {(item: Keys) => string | undefined} NewName It gives none for an item that is removed. */
/** @typedef {(mention: string) => string | undefined} Rewrite */

/**
 * The name under which the rest of the scenario knows an item. It outlasts a blank or a duplicate.
 * @type {(item: Keys) => string}
 */
const known = (item) => onShelf(item).name ?? item.name ?? "";

/** @type {(a: string, b: string) => boolean} */
const isSame = (a, b) => a.trim().toLowerCase() === b.trim().toLowerCase();

/** @type {(table: Keys, rewrite: Rewrite) => Keys} */
const withKeys = (table, rewrite) =>
  Object.fromEntries(
    Object.entries(table).flatMap(([key, value]) => (rewrite(key) ? [[rewrite(key), value]] : [])),
  );

/** @type {(list: string[], rewrite: Rewrite) => string[]} */
const withItems = (list, rewrite) => list.flatMap((item) => rewrite(item) ?? []);

/**
 * Changes a key's value, whether it is in use or has been set aside.
 * @type {(keys: Keys | undefined, key: string, change: (value: any) => unknown) => void}
 */
function update(keys, key, change) {
  for (const place of [keys ?? {}, onShelf(keys)])
    if (place[key] !== undefined) place[key] = change(place[key]);
}

/** @type {(items: Keys[], newName: NewName) => Rewrite} */
const among = (items, newName) => (mention) => {
  const item = items.find((one) => isSame(known(one), mention));
  return item ? newName(item) : mention;
};

/** @type {(scenario: Keys, newName: NewName) => void} */
function rewritePeople({ participants, settings, observed }, newName) {
  const person = among(participants, newName);
  update(settings, "single_decider", person);
  update(settings, "veto_holders", (names) =>
    withItems(Array.isArray(names) ? names : names.split("\n"), person),
  );
  update(observed, "satisfaction", (scores) => withKeys(scores, person));
}

/** @type {(scenario: Keys, newName: NewName) => void} */
function rewriteIssues(scenario, newName) {
  /** @type {Keys[]} */
  const issues = scenario.issues ?? [];
  const options = issues.flatMap((issue) =>
    issue.options.map((/** @type {Keys} */ option) => ({ issue, option })),
  );
  const isTag = (/** @type {string} */ name) =>
    options.some(({ option }) => option.tags?.some((/** @type {string} */ tag) => isSame(tag, name)));
  /** @type {Rewrite} A mention such as "body: estate". */
  const withIssue = (mention) => {
    const issue = issues.find((one) => mention.toLowerCase().startsWith(`${known(one).toLowerCase()}:`));
    if (!issue) return mention;
    const option = among(issue.options, newName)(mention.slice(known(issue).length + 1).trim());
    return newName(issue) && option && `${newName(issue)}: ${option}`;
  };
  /** @type {Rewrite} */
  const anyOption = (mention) => {
    const [named, another] = options.filter(({ option }) => isSame(known(option), mention));
    if (!named || another || isTag(mention)) return withIssue(mention);
    const name = newName(named.issue) === undefined ? undefined : newName(named.option);
    // A name that something else has too would no longer say which is meant.
    const isShared = (/** @type {string} */ text) =>
      isTag(text) || options.some((one) => one !== named && isSame(newName(one.option) ?? "", text));
    return name && isShared(name) ? `${newName(named.issue)}: ${name}` : name;
  };
  const issueName = among(issues, newName);
  const values = (/** @type {Keys} */ table) => {
    const inner = Object.entries(table).map(([name, row]) => {
      const issue = issues.find((one) => isSame(known(one), name));
      return [name, withKeys(row, among(issue?.options ?? [], newName))];
    });
    return withKeys(Object.fromEntries(inner), issueName);
  };
  for (const person of scenario.participants) {
    const profile = person.profile ?? onShelf(person).profile;
    update(profile, "weights", (weights) => withKeys(weights, issueName));
    update(profile, "values", values);
    update(profile, "likes", (likes) => withKeys(likes, anyOption));
    update(profile, "vetoes", (vetoes) => withItems(vetoes, anyOption));
    update(profile, "require", (require) => withKeys(require, withIssue));
  }
  update(scenario.constraints, "require", (require) => withKeys(require, withIssue));
  // A set without one of its options would forbid more than it did.
  update(scenario.constraints, "forbidden", (/** @type {string[][]} */ sets) =>
    sets.filter((set) => set.every(anyOption)).map((set) => set.map(anyOption)),
  );
  update(scenario.observed, "choices", (choices) => withItems(choices, anyOption));
}

/** @type {(scenario: Keys) => Keys[][]} */
const namedLists = ({ participants, issues = [] }) => [
  participants,
  issues,
  ...issues.map((/** @type {Keys} */ issue) => issue.options),
];

/** @type {(scenario: Keys, newName: NewName) => void} */
function rewrite(scenario, newName) {
  rewritePeople(scenario, newName);
  if (scenario.issues) rewriteIssues(scenario, newName);
}

/**
 * Follows the names that have been typed since the last call, and returns whether there were any. A list
 * in which two items have one name waits until they differ again.
 * @type {(scenario: Keys) => boolean}
 */
export function followNames(scenario) {
  const typed = (/** @type {Keys} */ item) => item.name?.trim() || known(item);
  const isClear = (/** @type {Keys[]} */ items) => {
    const names = items.map((item) => typed(item).toLowerCase()).filter(Boolean);
    return new Set(names).size === names.length;
  };
  const clear = new Set(namedLists(scenario).filter(isClear).flat());
  const isRenamed = [...clear].some((item) => typed(item) !== onShelf(item).name && typed(item));
  if (isRenamed) rewrite(scenario, (item) => (clear.has(item) ? typed(item) : known(item)));
  for (const item of clear) if (typed(item)) shelf(item).name = typed(item);
  return isRenamed;
}

/**
 * Removes every mention of an item that is about to be removed.
 * @type {(scenario: Keys, removed: Keys) => void}
 */
export function forget(scenario, removed) {
  rewrite(scenario, (item) => (item === removed ? undefined : known(item)));
}
