// What the API gives, as far as the pages use it.

/** A table of a scenario file or a plan, as it is being typed. */
type Keys = Record<string, any>;

interface Fault {
  key: string;
  message: string;
}

interface Vocabulary {
  choices: Record<string, string[]>;
  defaults: { tour: Keys; decision: Keys };
  catalogues: Record<string, string[]>;
  voting_options: Record<string, string[]>;
}

interface Person {
  seat: number;
  name: string;
  role: string;
  agent: string;
  model: string | null;
  about: string[];
}

interface Meeting {
  meeting_id: string;
  title: string;
  global_goals: string;
  participants: Person[];
  constraints: string[];
  turn_rule: string;
  voting_rule: string;
  ends_on_adoption: boolean;
  places: { name: string; facts: string }[];
  places_note: string;
  issues: { name: string; options: string[]; facts: string[][] }[];
  days: number;
  may_split: boolean;
  bases: string[];
  own_wishes: string;
}

interface Places {
  places: string;
  names: string[];
  tags: string[];
  currency: string | null;
  notices: string[];
}

interface Day {
  day: number;
  title: string;
  beginning: string[];
  end: string[];
}

interface Stop {
  name: string;
  day: number;
  who: string[];
  remarks: string[];
  has_journey: boolean;
  description: string;
  start_time: string;
  end_time: string;
  stay_duration: number;
  travel_time_from_previous: number;
  wait: number;
  cost: string;
  transport_mode: string;
  transport_cost: string;
  in_catalogue: boolean;
  place: string | null;
  price_unknown: boolean;
  price_is_minimum: boolean;
  hours_unknown: boolean;
  latitude: number | null;
  longitude: number | null;
}

interface Plan {
  stops: Stop[];
  base: string | null;
  days: Day[];
  personal_costs: string | null;
  choices: { issue: string; option: string }[];
  total_cost: string | null;
  total_is_minimum: boolean;
  to_confirm: string[];
  budget: string | null;
  budget_share: number | null;
  compared_with: number | null;
  difference: string | null;
  utilities: (number | null)[];
}

interface Checked {
  plan: Plan | null;
  problems: Fault[];
  editable?: Keys;
}

interface Cue {
  id: string;
  seat: number;
  turn: number;
  phase: string;
  task: string;
  actions: string[];
  asker: number | null;
  question: string | null;
  eligible: number[];
  among: number[];
}

interface State {
  activity: string;
  end_reason: string | null;
  turns: number;
  thinking: { seat: number; task: string; speech?: string }[];
  cues: Cue[];
  satisfied: number[];
  unrated: number[];
  notice: string | null;
  model_calls: number;
  tokens: number;
  cost: number;
}

interface Rating {
  rater: string;
  scores: Record<string, number>;
  reason: string;
}

type Acted = {
  kind: "acted";
  seat: number;
  action: string;
  message: string;
  private: boolean;
  query: string;
  target: number;
  score: number;
};

type MeetingEvent = { seq: number; turn: number } & (
  | Acted
  | { kind: "invited"; by: number; chosen: number; message: string; fallback: boolean }
  | {
      kind: "searched";
      seat: number;
      results: { title: string; text: string; source: string }[];
      outage?: string;
    }
  | { kind: "answered"; seat: number; asker: number; message: string }
  | { kind: "refused"; seat: number; task: string; fault: { message: string } }
  | { kind: "failed"; seat: number; task: string; phase: string }
  | { kind: "overridden"; seat: number; breach: string; correction: string }
  | { kind: "deadlock" | "change_offered"; message: string }
  | { kind: "advised"; from: string; message: string }
  | { kind: "arbitrated"; number: number; by: number | null; message: string }
  | { kind: "vote_opened"; tabled: { number: number; proposer: number }; voters: number[]; plan: Plan }
  | { kind: "vote_closed"; number: number; adopted: boolean; tally: string }
  | { kind: "forked"; parent: string }
  | { kind: "halted" | "ended"; reason: string }
  | {
      kind: "rated";
      seat: number;
      source: string;
      model: string | null;
      scores: [string, number][];
      reason: string;
    }
  | { kind: "called"; call: { seat: number; deliberation?: string[] } }
  | { kind: "noted"; seat: number; note: string; left_out?: string[] }
  | { kind: "sealed"; seat: number }
  | { kind: "recommended"; fault: { message: string } | null }
  | { kind: "private_ballot"; seat: number; ballot: string | { score: number } }
  | {
      kind: "questioned";
      seat: number;
      question: { id: string };
      answer: string | number | null;
      reason: string;
    }
  | { kind: "turn_started" | "limit_reached" }
);

interface Proposal {
  number: number;
  proposer: number;
  plan: Plan;
  voters: number[];
  ballots: Map<number, string>;
  result: "voting" | "adopted" | "rejected" | "unfinished";
}
