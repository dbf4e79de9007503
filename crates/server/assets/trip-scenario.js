// Turns the answers to the plain questions into a scenario.

const LIKING = 0.6;
const LATEST_LUNCH = "14:30";
/** A day that lasts until then has dinner in it. */
const END_WITH_DINNER = "21:00";
/** People talk for longer than the usual limit allows. */
const MOST_TURNS = 400;

/** @type {(person: Keys, answers: Keys) => Keys} */
function participant(person, { model, speaks, places }) {
  const { name, comes, vetoes = [], must_see, budget, persona } = person;
  const likes = (person.likes ?? []).filter((/** @type {string} */ tag) => !vetoes.includes(tag));
  const standIn = speaks && model ? { agent: "hybrid", model_name: model } : { agent: "rules" };
  const isBareAmount = /^[\d\s.,]+$/.test(budget ?? "");
  return {
    ...persona,
    name,
    ...(comes === "stand_in" ? standIn : { agent: "human" }),
    limits: { budget: isBareAmount && places.currency ? `${budget} ${places.currency}` : budget },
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
  const meals = {
    ...(start <= LATEST_LUNCH && end > LATEST_LUNCH && { lunch: `12:00-${LATEST_LUNCH}` }),
    ...(end >= END_WITH_DINNER && { dinner: "18:30-20:00" }),
  };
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
      meals: has("meal") ? meals : undefined,
    },
    settings: { voting_rule: "unanimous", end_on_adoption: true, arrivals: "planned", max_turns: MOST_TURNS },
    participants: answers.participants.map((/** @type {Keys} */ person) => participant(person, answers)),
  };
}
