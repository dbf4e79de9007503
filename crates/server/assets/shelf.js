// What a form remembers beside the keys of a scenario, such as the values that a choice has set aside.
// It is kept inside those keys, so that it is saved, undone and restored together with them.

/** No name that can be typed has a line break in it. */
const SHELF = "\nshelf";

/** @type {(keys: Keys) => Keys} */
export const shelf = (keys) => (keys[SHELF] ??= {});

/** @type {(keys: Keys | undefined) => Keys} */
export const onShelf = (keys) => keys?.[SHELF] ?? {};

/** @type {(value: unknown) => boolean} */
const isEmpty = (value) => typeof value === "object" && value !== null && !Object.keys(value).length;

/**
 * Sets a key aside, or brings it back.
 * @type {(keys: Keys, key: string, isWanted: boolean) => void}
 */
export function want(keys, key, isWanted) {
  const [from, to] = isWanted ? [shelf(keys), keys] : [keys, shelf(keys)];
  if (key in from) to[key] = from[key];
  delete from[key];
  if (isEmpty(shelf(keys))) delete keys[SHELF];
}

/**
 * The keys as a file would have them, without the shelves and without anything that was left empty. A
 * profile that is all defaults is still a profile.
 * @type {(value: any) => any}
 */
export function forServer(value) {
  if (Array.isArray(value)) return value.map(forServer);
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value)
    .filter(([key]) => key !== SHELF)
    .map(([key, inner]) => [key, forServer(inner)]);
  return Object.fromEntries(entries.filter(([key, inner]) => key === "profile" || !isEmpty(inner)));
}
