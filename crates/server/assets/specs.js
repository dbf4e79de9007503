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
  veto_holders: { label: "Who must be among them", note: "Names, with commas between them." },
  floor: { label: "Floor", kind: "number", note: "The score, from 1 to 10, that a plan must reach." },
};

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
