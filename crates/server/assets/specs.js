// The keys of a scenario file, as fields. Their choices and defaults come from the server.

/** @typedef {import("./fields.js").Spec} Spec */

const HELPER = "A cheaper model for this; blank is the same one.";

/** @type {Spec[]} */
export const TOUR = [
  { key: "travel_date", label: "Date", note: "Such as 2027-04-17. It decides the opening hours." },
  { key: "time_window_start", label: "From", usual: "09:00" },
  { key: "time_window_end", label: "Until" },
  { key: "budget", label: "Budget per person", note: "Such as 80 EUR." },
  {
    key: "exchange_rates",
    label: "Exchange rates",
    kind: "pairs",
    note: "The budget's currency for one unit of another.",
  },
  { key: "catalogue_only", label: "Only places in the catalogue", kind: "flag" },
];

/** @type {Spec} */
export const OWN_PLACES = {
  key: "places",
  label: "Its CSV text",
  kind: "long",
  usual: "name,tags,hours,price,stay\nOld Fort,history|views,10:00-17:00,8 EUR,90",
};

/**
 * Here and in a booking, the names of the places are added to any `choices`.
 * @type {Spec[]}
 */
export const TRIP = [
  { key: "days", label: "Days", kind: "number", usual: 1 },
  { key: "base", label: "Base", choices: ["any"], note: "Where they sleep. With “any”, the plan picks it." },
  { key: "subgroups", label: "The group may split", kind: "flag" },
  { key: "meals", label: "Meals", kind: "pairs", values: "hours", note: "Such as lunch, 12:00-14:30." },
];

/** @type {Spec[]} */
export const BOOKING = [
  { key: "place", label: "Booked place", choices: [] },
  { key: "day", label: "Day", kind: "number", usual: 1 },
  { key: "at", label: "At", usual: "19:30" },
];

/** @type {Spec[]} */
export const LIMITS = [
  { key: "budget", label: "Their own budget" },
  { key: "arrives", label: "Arrives", note: "Such as day 1 13:00." },
  { key: "leaves", label: "Leaves" },
  { key: "needs", label: "Needs", kind: "list", note: "Tags such as vegetarian, with ; between them." },
  { key: "price_class", label: "Price class", note: "Such as child." },
  { key: "most_stops", label: "Most stops a day", kind: "number" },
];

/** @type {Spec[]} */
export const DECISION = [
  { key: "budget", label: "Budget in all", note: "Such as 3600 EUR." },
  { key: "max_days", label: "Most days", kind: "number" },
  {
    key: "forbidden",
    label: "Forbidden together",
    kind: "sets",
    note: "A set on each line, with ; between its options.",
  },
];

/** @type {Spec[]} */
export const OPTION = [
  { key: "name", label: "Option" },
  { key: "cost", label: "Cost" },
  { key: "days", label: "Days", kind: "number" },
  { key: "comfort", label: "Comfort", kind: "number" },
  { key: "risk", label: "Risk", kind: "number" },
  { key: "tags", label: "Tags", kind: "list", usual: "a; b" },
  { key: "description", label: "Description", wide: true },
  { key: "attributes", label: "Attributes", kind: "pairs", values: "value" },
];

/** @type {Spec[]} */
export const RULES = [
  { key: "turn_rule", label: "Who speaks next", kind: "choice" },
  { key: "vote_turn_rule", label: "Who votes next", kind: "choice" },
  { key: "voting_rule", label: "Voting rule", kind: "choice", redraws: true },
  { key: "max_turns", label: "Most turns", kind: "number" },
];

/** @type {Record<string, Omit<Spec, "key">>} */
export const VOTING_OPTIONS = {
  single_decider: { label: "The decider's name" },
  proposer_counts: { label: "The proposer counts as in favour", kind: "flag", usual: true },
  needed: { label: "How many must be in favour", kind: "number" },
  veto_holders: { label: "Who must be among them", kind: "ticks" },
  floor: { label: "Floor", kind: "number", note: "The score, from 1 to 10, that a plan must reach." },
};

export const NAMING_PEOPLE = ["single_decider", "veto_holders"];

/** @type {Spec[]} */
export const DESIGN = [
  { key: "procedure", label: "Procedure", kind: "choice" },
  { key: "anonymous", label: "What is anonymous", kind: "choice" },
  { key: "wording", label: "Wording of the prompts", kind: "choice" },
  { key: "recommender", label: "Recommender", kind: "choice" },
  { key: "recommendation", label: "What they do with its plan", kind: "choice" },
  { key: "independent_openings", label: "Everyone writes a first plan alone", kind: "flag" },
  { key: "private_ballots_first", label: "A private ballot comes first", kind: "flag" },
];

/** @type {Spec[]} */
export const WORKFLOW = [
  { key: "max_rounds", label: "Most rounds", kind: "number" },
  { key: "time_limit", label: "Time limit", note: "Such as 30 min." },
  { key: "max_retries", label: "Retries after an invalid reply", kind: "number" },
  { key: "arbitration", label: "Arbitration at the limit", kind: "choice" },
  { key: "deadlock_window", label: "Near copies that make a deadlock", kind: "number" },
  { key: "arrivals", label: "Arrival times", kind: "choice" },
  { key: "search_provider", label: "Search the web with", kind: "choice" },
];

/** @type {Spec[]} */
export const SWITCHES = [
  { key: "balanced_turns", label: "Everyone speaks once a round", kind: "flag" },
  { key: "volunteer_mode", label: "People may pass", kind: "flag" },
  { key: "private_reflection", label: "Reflections are private", kind: "flag" },
  { key: "end_on_adoption", label: "End at the first adoption", kind: "flag" },
  { key: "improve_agreement", label: "A mediator offers to improve the agreement", kind: "flag" },
  { key: "deadlock_detection", label: "A mediator breaks deadlocks", kind: "flag" },
  { key: "enable_post_eval", label: "Everyone rates the result", kind: "flag" },
];

/** @type {Spec} */
export const AGENT = {
  key: "agent",
  label: "Played by",
  kind: "choice",
  redraws: true,
  names: {
    "": "The model, or else rules",
    llm: "A model",
    rules: "Rules, by the profile",
    hybrid: "A model, held to the profile",
    human: "A person, here",
    remote: "A program, over the API",
  },
};

/** @type {Spec[]} */
export const PROSE = [
  { key: "background", label: "Background", kind: "long", wide: false },
  { key: "personality", label: "Personality", kind: "long", wide: false },
  { key: "preferences", label: "Preferences", kind: "long", wide: false },
  { key: "personal_goals", label: "Personal goals", kind: "long", wide: false },
  { key: "knowledge", label: "What only they know", kind: "long" },
  { key: "speaking_style", label: "Speaking style" },
  { key: "explanation_style", label: "Explanation style", kind: "choice" },
  { key: "label", label: "Label", note: "Reports group people by it. No seat is told it." },
];

/** @type {Spec} */
export const LIKES = { key: "likes", label: "Likes and dislikes", kind: "pairs", note: "From -1 to 1." };

/** @type {Spec} */
export const CARES = {
  key: "cares",
  label: "Attributes that they care about",
  kind: "pairs",
  note: "More is better with a positive weight, and less with a negative one.",
};

/** @type {Spec[]} */
export const OF_A_TOUR = [
  { key: "must_see", label: "Must see", kind: "list", note: "With ; between them." },
  {
    key: "togetherness",
    label: "Togetherness",
    kind: "number",
    note: "How much they mind splitting up, 0 to 1.",
  },
];

/** @type {Spec[]} */
export const TRAITS = [
  { key: "economy", label: "Economy", kind: "number", note: "The weight of cheapness, 0 to 1." },
  { key: "comfort", label: "Comfort", kind: "number", note: "0 to 1." },
  { key: "risk_aversion", label: "Risk aversion", kind: "number", note: "0 to 1." },
];

/** @type {Spec[]} */
export const TEMPERAMENT = [
  { key: "vetoes", label: "Vetoes", kind: "list", note: "With ; between them." },
  { key: "reservation", label: "Reservation", kind: "number", note: "Never accepts less, 0 to 1." },
  { key: "strategy", label: "Strategy", kind: "choice" },
  { key: "threshold", label: "Opening demand", kind: "number", note: "A share of their best." },
  { key: "concession", label: "Concession", kind: "number", note: "How far the demand sinks each step." },
  { key: "exploration", label: "Exploration", kind: "number", note: "The chance of trying something new." },
  {
    key: "trading",
    label: "Trading",
    kind: "number",
    note: "The chance that a human-like seat trades issues.",
  },
  { key: "influence", label: "Influence", kind: "number", note: "How much the others weigh their wishes." },
];

/** @type {Spec} */
export const MODEL = { key: "model_name", label: "Model", wide: true };

/** @type {Spec[]} */
export const SAMPLING = [
  { key: "temperature", label: "Temperature", kind: "number" },
  { key: "reasoning_effort", label: "Reasoning effort", kind: "choice" },
  { key: "seed", label: "Seed of its calls", kind: "number" },
  { key: "max_tokens", label: "Most output tokens", kind: "number" },
  { key: "max_steps", label: "Most steps in a turn", kind: "number" },
  { key: "max_message_length", label: "Most characters in a message", kind: "number" },
  { key: "max_stops", label: "Most stops in a plan", kind: "number" },
  {
    key: "web_search",
    label: "Search",
    kind: "choice",
    choices: ["true", "false"],
    names: { true: "The web too", false: "None" },
  },
  { key: "max_context_length", label: "Context length", kind: "number" },
  { key: "context_mode", label: "A long history", kind: "choice" },
  { key: "deliberation", label: "Deliberation before acting", kind: "choice" },
  { key: "prompt_layout", label: "Prompt layout", kind: "choice" },
  { key: "fixed_turns_count", label: "Turns kept, if fixed", kind: "number" },
  { key: "auto_compact_threshold", label: "Summarise at this share", kind: "number" },
  { key: "auto_compact_target", label: "Summarise down to", kind: "number" },
  { key: "compact_recent_ratio", label: "Share kept as recent turns", kind: "number" },
  { key: "summary_model", label: "Model for summaries", note: HELPER },
  { key: "invitation_model", label: "Model for invitations", note: HELPER },
  { key: "step_model", label: "Model for in-turn steps", note: HELPER },
  {
    key: "system_prompt",
    label: "System prompt",
    kind: "long",
    note: "Replaces the bundled one. It may use {name} and the like.",
  },
];
