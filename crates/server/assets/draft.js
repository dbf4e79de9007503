// A plan while it is being edited, as the keys that the server reads.

/** @type {(stop: Keys) => boolean} */
const isBlank = (stop) => Object.keys(stop).every((key) => key === "day");

/** @type {(meeting: Meeting) => Keys} */
export const blankDraft = ({ issues }) =>
  issues.length
    ? { choices: Object.fromEntries(issues.map(({ name, options }) => [name, options[0]])) }
    : { stops: [{}] };

/**
 * The plan to send, which has no blank stops and has its days in order. It is none if nothing has been
 * typed. `inDraft` gives a fault in it the key of the same stop in the draft.
 * @type {(draft: Keys) => {plan: Keys | undefined, inDraft: (fault: Fault) => Fault}}
 */
export function toSend(draft) {
  if (draft.choices) return { plan: structuredClone(draft), inDraft: (fault) => fault };
  /** @type {Keys[]} */
  const stops = draft.stops.filter((/** @type {Keys} */ stop) => !isBlank(stop));
  stops.sort((a, b) => Number(a.day ?? 1) - Number(b.day ?? 1));
  const positions = stops.map((stop) => draft.stops.indexOf(stop));
  return {
    plan: stops.length ? structuredClone({ ...draft, stops }) : undefined,
    inDraft: ({ key, message }) => ({
      key: key.replace(/^stops\[(\d+)\]/, (_, at) => `stops[${positions[at]}]`),
      message,
    }),
  };
}

/**
 * A model's draft, with whatever the person changed while it was being written.
 * @type {(written: Keys, before: Keys, now: Keys) => Keys}
 */
export function withOwnChanges(written, before, now) {
  if (now.choices) {
    const changed = Object.entries(now.choices).filter(([issue, option]) => before.choices[issue] !== option);
    return { choices: { ...written.choices, ...Object.fromEntries(changed) } };
  }
  /** @type {Keys[][]} */
  const [theirs, earlier, own] = [written.stops, before.stops, now.stops];
  const hasName = (/** @type {Keys[]} */ stops, /** @type {Keys} */ { name }) =>
    stops.some((stop) => stop.name === name);
  const changed = own.filter((stop) => !earlier.some((old) => JSON.stringify(old) === JSON.stringify(stop)));
  const kept = theirs.filter((stop) => hasName(own, stop) || !hasName(earlier, stop));
  const stops = [
    ...kept.map((stop) => changed.find((one) => one.name === stop.name) ?? stop),
    ...changed.filter((stop) => !hasName(kept, stop)),
  ];
  return { ...written, ...(now.base !== before.base && { base: now.base }), stops };
}
