//! What a guest says and does, as they type it.

use std::path::Path;

use serde_json::Value;
use tourmeet_core::{
    ActionKind, AgentKind, ArgumentSource, Metric, Rating, RatingSource, Reply, SeatId, Speech,
    find_member,
};
use tourmeet_document::{self as document, text_within};
use tourmeet_itinerary::Arrivals;

use super::verb::Verb;
use crate::{Offer, Participant, Problem, Problems, Scenario};

const LONGEST_MESSAGE: usize = 4_000;

/// One reply to a [`Cue`](crate::Cue). The fields that its action does not use are ignored.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Move {
    /// One of the cue's [`actions`](crate::Cue::actions).
    pub action: String,
    /// What the guest says aloud, or the reason for a rating.
    pub message: String,
    /// For `search`: the words to search for.
    pub query: String,
    /// For `ask` and `invite`: the name of a participant.
    pub target: String,
    /// For `score` and `rate`: a number from 1 to 10.
    pub score: u32,
    /// For `pick`: the number of a proposal.
    pub proposal: u32,
    /// For `propose`: the plan, in the form that [`Scenario::read_plan`] reads. On a trip, it may
    /// have `replace_days` and only the stops of those days.
    pub plan: Value,
    /// Whether to add the wishes in the guest's profile to what they say aloud.
    #[doc(hidden)]
    pub tells_wishes: bool,
}

impl Move {
    /// Reads the keys of an itinerary file, for [`Self::plan`].
    #[doc(hidden)]
    pub fn plan_in(path: &Path) -> Result<Value, Problem> {
        Ok(document::parse(&path.display().to_string(), &document::read_text(path)?)?.to_json())
    }

    /// Trims `text`, and checks that it has at least `least` characters and is not too long.
    pub(crate) fn checked_text(key: &str, text: &str, least: usize) -> Result<String, Problems> {
        text_within(key, text, least..=LONGEST_MESSAGE)
    }

    /// Turns the move into a reply for the engine and, for `propose`, the plan that it announces.
    pub(crate) fn read(
        &self,
        scenario: &Scenario,
        seat: SeatId,
        to_amend: Option<&Offer>,
    ) -> Result<(Reply<Offer>, Option<Offer>), Problems> {
        let verb: Verb =
            self.action.parse().map_err(|error| Problem::at("move", "action", error))?;
        let arguments = MoveArguments { typed: self, scenario };
        let is_remote = scenario.participants.get(seat.index()).map(Participant::agent)
            == Some(AgentKind::Remote);
        let message = Self::checked_text("message", &self.message, 0)?;
        let mut speech = Speech::from(message.clone());
        let is_aloud = !matches!(verb, Verb::Act(ActionKind::Search | ActionKind::Reflect));
        if self.tells_wishes && is_aloud {
            speech = scenario.spoken_wishes(seat);
            speech.message = format!("{message} {}", speech.message).trim().into();
        }
        let reply = match verb {
            Verb::Act(kind) => {
                speech.is_remark =
                    kind == ActionKind::Pass && !is_remote && !speech.message.is_empty();
                Reply::Act(kind.with_argument(&arguments)?, speech)
            }
            Verb::Answer => Reply::Answer(speech),
            Verb::Invite => Reply::Invite(arguments.target()?, message),
            Verb::Pick => Reply::Pick(self.proposal, message),
            Verb::Rate => {
                let source = if is_remote { RatingSource::Remote } else { RatingSource::Human };
                let scores = vec![(Metric::Satisfaction, arguments.score()?)];
                Reply::Rate(Rating { source, model: None, scores, reason: message })
            }
        };
        if verb != Verb::Act(ActionKind::Propose) {
            return Ok((reply, None));
        }
        let arrivals = if is_remote { scenario.arrivals } else { Arrivals::Computed };
        Ok((reply, Some(scenario.plan_from(&self.plan, arrivals, to_amend)?)))
    }
}

/// Reads an action's argument from a move.
struct MoveArguments<'a> {
    typed: &'a Move,
    scenario: &'a Scenario,
}

impl ArgumentSource for MoveArguments<'_> {
    type Error = Problems;

    fn target(&self) -> Result<SeatId, Problems> {
        let names = self.scenario.participants.iter().map(Participant::name);
        find_member(&self.typed.target, names)
            .map_err(|error| Problem::at("move", "target", error).into())
    }

    fn query(&self) -> Result<String, Problems> {
        text_within("query", &self.typed.query, 1..=200)
    }

    /// A number that is too large becomes 0, which the engine refuses like any score out of range.
    fn score(&self) -> Result<u8, Problems> {
        Ok(u8::try_from(self.typed.score).unwrap_or_default())
    }
}
