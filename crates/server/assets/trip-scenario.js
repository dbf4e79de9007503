// Turns the answers to the plain questions into a scenario.

const LIKING = 0.6;
/** Each meal's window, with the hours that a day must cover to have that meal. */
const MEALS = [
  { name: "lunch", window: "12:00-14:30", from: "13:30", until: "15:00" },
  { name: "dinner", window: "18:30-20:00", from: "19:30", until: "21:00" },
];
/** People talk for longer than the usual limit allows. */
const MOST_TURNS = 400;

/** @type {(amount?: string) => boolean} */
const isBareAmount = (amount = "") => /^[\d\s.,]+$/.test(amount);

/** @type {(person: Keys, answers: Keys) => Keys} */
function participant(person, { model, speaks, places }) {
  const { name, comes, vetoes = [], must_see, budget, persona } = person;
  const likes = (person.likes ?? []).filter((/** @type {string} */ tag) => !vetoes.includes(tag));
  const standIn = speaks && model ? { agent: "hybrid", model_name: model } : { agent: "rules" };
  return {
    ...persona,
    name,
    ...(comes === "stand_in" ? standIn : { agent: "human" }),
    limits: places.currency ? { budget: isBareAmount(budget) ? `${budget} ${places.currency}` : budget } : {},
    profile: {
      likes: Object.fromEntries(likes.map((/** @type {string} */ tag) => [tag, LIKING])),
      vetoes,
      must_see: must_see && [must_see],
    },
  };
}

/** @type {(answers: Keys) => Keys} */
export function scenarioOf(answers) {
  const { places, date, days = 1, start, end, title } = answers;
  const has = (/** @type {string} */ tag) => places.tags.includes(tag);
  const fitting = MEALS.filter(({ from, until }) => start <= from && (end >= until || end < start));
  const meals = Object.fromEntries(fitting.map(({ name, window }) => [name, window]));
  return {
    title: title ?? "Our trip",
    global_goals: "Agree on a trip that everyone will enjoy.",
    places: places.places,
    constraints: {
      travel_date: date,
      time_window_start: start,
      time_window_end: end,
      days: days === 1 ? undefined : days,
      base: days > 1 && has("lodging") ? "any" : undefined,
      meals: has("meal") && answers.meals !== false ? meals : undefined,
    },
    settings: { voting_rule: "unanimous", end_on_adoption: true, arrivals: "planned", max_turns: MOST_TURNS },
    participants: answers.participants.map((/** @type {Keys} */ person) => participant(person, answers)),
  };
}

/**
 * What is wrong with the answers in ways that their scenario would not show.
 * @type {(answers: Keys) => Fault[]}
 */
export const faultsIn = ({ speaks, model }) =>
  speaks && !model ? [{ key: "model", message: "fill this in" }] : [];

/**
 * Moves a fault of the scenario to the question that it comes from.
 * @type {(fault: Fault, answers: Keys) => Fault}
 */
export function asFaultOfAnswer({ key, message }, { places, participants }) {
  if (key.endsWith(".model_name"))
    return { key: "model", message: message.replace(/set (\w+_KEY)/, "type $1 on the Keys page") };
  if (message.includes("exchange_rates")) return { key, message: `give it in ${places.currency}` };
  const [, payer, why] = /^cannot all hold: (.+)'s `budget` is .*?, but (.*); loosen/.exec(message) ?? [];
  const at = participants.findIndex((/** @type {Keys} */ { name }) => payer && name?.trim() === payer);
  return at < 0 ? { key, message } : { key: `participants[${at}].limits.budget`, message: why };
}
