//! Estimates what meetings will cost, from assumptions about a typical turn.

use rust_decimal::Decimal;
use serde::Serialize;
use tourmeet_agents::Deliberation;
use tourmeet_core::chat::{ReasoningEffort, Usage};
use tourmeet_itinerary::Arrivals;

use crate::{Config, Scenario};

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
            "Each seat's own model makes all its calls. Nothing is cached, retried, summarised or rated."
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
        let people = scenario.participants.len() as u32;
        let protocol = &scenario.protocol;
        let by_rounds = protocol.max_rounds.map(|rounds| rounds.saturating_mul(people * people));
        let limit = [protocol.max_turns, by_rounds]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(UNLIMITED_TURNS)
            .min(100_000);
        let turns = match length {
            Length::Short => limit.min(people * SHORT_TURNS_A_PERSON),
            Length::Long => limit,
        };
        let meetings = u64::from(meetings);
        let calls_a_plan =
            if scenario.arrivals == Arrivals::Planned { CALLS_FOR_A_PLANNED_DAY } else { 1 };
        let mut history = 0;
        self.turns += u64::from(turns) * meetings;
        for turn in 0..turns {
            // One proposes and the others vote, and then the next proposes.
            let person = &scenario.participants[((turn + turn / people) % people) as usize];
            let plans = u64::from(turn % people == 0);
            let settings = &person.model_settings;
            let actions = ACTIONS_A_TURN.min(person.max_steps.into());
            if let Some(model) = &person.model {
                let calls = (actions + plans * calls_a_plan) * meetings;
                let notes =
                    u64::from(settings.deliberation == Deliberation::Private) * NOTES_TOKENS;
                let thinks =
                    settings.reasoning_effort.is_some_and(|effort| effort != ReasoningEffort::None);
                let input = calls.saturating_mul(
                    (u64::from(opening) + history).min(settings.room_for_prompt().into()),
                );
                let output = (actions * (notes + MESSAGE_TOKENS) + plans * PLAN_TOKENS) * meetings
                    + u64::from(thinks) * calls * REASONING_TOKENS;
                self.calls += calls;
                self.input_tokens = self.input_tokens.saturating_add(input);
                self.output_tokens = self.output_tokens.saturating_add(output);
                let cost = config.price(model).unwrap_or_default().of(Usage {
                    input,
                    output,
                    ..Usage::default()
                });
                self.cost = self.cost.saturating_add(cost);
            }
            history += actions * MESSAGE_TOKENS + plans * PLAN_TOKENS_IN_HISTORY;
        }
    }
}
