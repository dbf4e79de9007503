//! Estimates what meetings will cost, from assumptions about a typical turn.

use rust_decimal::Decimal;
use serde::Serialize;
use tourmeet_agents::Deliberation;
use tourmeet_core::chat::{ReasoningEffort, Usage};
use tourmeet_engine::Procedure;
use tourmeet_itinerary::Arrivals;

use crate::{Config, Participant, Scenario};

const SHORT_TURNS_A_PERSON: u32 = 4;
/// The length that is assumed for a meeting that only a time limit ends.
const UNLIMITED_TURNS: u32 = 100;
const ACTIONS_A_TURN: u64 = 2;
const MESSAGE_TOKENS: u64 = 110;
const NOTES_TOKENS: u64 = 60;
const PLAN_TOKENS: u64 = 500;
/// With planned arrivals, a proposer names places, changes the day once, and then proposes it.
const CALLS_FOR_A_PLANNED_DAY: u64 = 3;
const PLAN_TOKENS_IN_HISTORY: u64 = 200;
const REASONING_TOKENS: u64 = 1_000;

/// A rough guess at the size and the cost of some meetings.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The turns in all of the meetings.
    pub turns: u64,
    /// The model calls.
    pub calls: u64,
    /// The tokens sent to models.
    pub input_tokens: u64,
    /// The tokens that models write, including their reasoning.
    pub output_tokens: u64,
    /// The cost in US dollars of the models that have a price.
    #[serde(serialize_with = "as_number")]
    pub cost: Decimal,
}

fn as_number<S: serde::Serializer>(cost: &Decimal, serializer: S) -> Result<S::Ok, S::Error> {
    f64::try_from(*cost).ok().serialize(serializer)
}

#[derive(Clone, Copy)]
pub(crate) enum Length {
    Short,
    Long,
}

impl Estimate {
    /// The assumptions behind every estimate, as sentences to show with it.
    #[doc(hidden)]
    pub fn assumptions() -> [String; 5] {
        [
            format!(
                "A short meeting has {SHORT_TURNS_A_PERSON} turns a person; a long one runs to its turn limit. An unfinished one is counted in full."
            ),
            format!(
                "A turn has {ACTIONS_A_TURN} actions of {MESSAGE_TOKENS} tokens, and each vote is on a new plan of {PLAN_TOKENS}. With a `reasoning_effort`, every call thinks for {REASONING_TOKENS} more."
            ),
            format!(
                "Private deliberation adds {NOTES_TOKENS} tokens to each action. With planned arrivals, a plan takes {CALLS_FOR_A_PLANNED_DAY} calls."
            ),
            "A prompt is the first prompt plus the history, up to the context length.".into(),
            "Each seat's own model makes all its calls. A rating or an answer is one call. Nothing is cached, retried or summarised."
                .into(),
        ]
    }

    /// Adds `meetings` meetings, whose first prompt has `opening` tokens.
    pub(crate) fn add(
        &mut self,
        scenario: &Scenario,
        length: Length,
        opening: u32,
        meetings: u32,
        config: &Config,
    ) {
        let meetings = u64::from(meetings);
        let mut history = 0;
        let mut add_calls = |person: &Participant, calls: u64, output: u64, history: u64| {
            let prompt = u64::from(opening) + history;
            self.add_calls(person, calls * meetings, prompt, output * meetings, config);
        };
        let calls_a_plan =
            if scenario.arrivals == Arrivals::Planned { CALLS_FOR_A_PLANNED_DAY } else { 1 };
        let people = scenario.participants.len() as u32;
        let protocol = &scenario.protocol;
        let turns = turns(scenario, length);
        for turn in 0..turns {
            // One proposes and the others vote, and then the next proposes.
            let person = &scenario.participants[((turn + turn / people) % people) as usize];
            let plans = u64::from(turn % people == 0);
            let private_ballots = u64::from(protocol.private_ballots_first && plans == 0);
            let actions = ACTIONS_A_TURN.min(person.max_steps.into());
            let deliberates = person.model_settings.deliberation == Deliberation::Private;
            let action_tokens = MESSAGE_TOKENS + u64::from(deliberates) * NOTES_TOKENS;
            let output = (actions + private_ballots) * action_tokens + plans * PLAN_TOKENS;
            add_calls(person, actions + private_ballots + plans * calls_a_plan, output, history);
            if protocol.has_discussion() {
                history += actions * MESSAGE_TOKENS + plans * PLAN_TOKENS_IN_HISTORY;
            }
        }
        let replies = u64::from(!scenario.unrated) + scenario.questions.len() as u64;
        for person in &scenario.participants {
            add_calls(person, replies, replies * MESSAGE_TOKENS, history);
        }
        self.turns += u64::from(turns) * meetings;
    }

    /// Adds calls to a person's model, if they have one. `prompt` is the tokens of each call, and
    /// `output` those of all the replies together.
    fn add_calls(
        &mut self,
        person: &Participant,
        calls: u64,
        prompt: u64,
        output: u64,
        config: &Config,
    ) {
        let Some(model) = &person.model else { return };
        let settings = &person.model_settings;
        let thinks =
            settings.reasoning_effort.is_some_and(|effort| effort != ReasoningEffort::None);
        let input = calls.saturating_mul(prompt.min(settings.room_for_prompt().into()));
        let output = output + u64::from(thinks) * calls * REASONING_TOKENS;
        self.calls += calls;
        self.input_tokens = self.input_tokens.saturating_add(input);
        self.output_tokens = self.output_tokens.saturating_add(output);
        let usage = Usage { input, output, ..Usage::default() };
        self.cost = self.cost.saturating_add(config.price(model).unwrap_or_default().of(usage));
    }
}

fn turns(scenario: &Scenario, length: Length) -> u32 {
    let people = scenario.participants.len() as u32;
    let protocol = &scenario.protocol;
    let by_rounds = protocol.max_rounds.map(|rounds| rounds.saturating_mul(people * people));
    let limit = [protocol.max_turns, by_rounds].into_iter().flatten().min();
    let limit = limit.unwrap_or(UNLIMITED_TURNS).min(100_000);
    match length {
        _ if protocol.procedure == Procedure::VoteOnly => people + people * people,
        _ if protocol.procedure == Procedure::Dictator => 1,
        _ if !protocol.has_discussion() => 0,
        Length::Short => limit.min(people * SHORT_TURNS_A_PERSON),
        Length::Long => limit,
    }
}
