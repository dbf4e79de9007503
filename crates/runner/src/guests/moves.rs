//! What a guest says and does, as they type it.

use std::path::Path;

use serde_json::Value;
use tourmeet_core::{
    Action, ActionKind, AgentKind, Metric, Rating, RatingSource, Reply, SeatId, find_member, names,
};
use tourmeet_document::{self as document, text_within};
use tourmeet_itinerary::Arrivals;

use crate::{Offer, Participant, Problem, Problems, Scenario};

const LONGEST_MESSAGE: usize = 4_000;
const OTHER_ACTIONS: [&str; 4] = ["answer", "invite", "pick", "rate"];

/// One reply to a [`Cue`](crate::Cue). What its action does not use is ignored.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Move {
    pub action: String,
    pub message: String,
    /// For `search`.
    pub query: String,
    /// A name, for `ask` and `invite`.
    pub target: String,
    /// For `score` and `rate`.
    pub score: u32,
    /// A number, for `pick`.
    pub proposal: u32,
    /// For `propose`; see [`Scenario::read_plan`].
    pub plan: Value,
}

impl Move {
    /// The keys of an itinerary file, for [`Self::plan`].
    #[doc(hidden)]
    pub fn plan_in(path: &Path) -> Result<Value, Problem> {
        Ok(document::parse(&path.display().to_string(), &document::read_text(path)?)?.to_json())
    }

    pub(crate) fn words(key: &str, text: &str, least: usize) -> Result<String, Problems> {
        text_within(key, text, least..=LONGEST_MESSAGE)
    }

    /// The reply, and the plan that it announces.
    pub(crate) fn read(
        &self,
        scenario: &Scenario,
        seat: SeatId,
    ) -> Result<(Reply<Offer>, Option<Offer>), Problems> {
        let known: Vec<&str> =
            ActionKind::ALL.iter().map(|kind| kind.name()).chain(OTHER_ACTIONS).collect();
        let chosen = names::choose(&self.action, &known, "an action");
        let action = known[chosen.map_err(|error| Problem::at("move", "action", error))?];
        let target = || {
            find_member(&self.target, scenario.participants.iter().map(Participant::name))
                .map_err(|error| Problem::at("move", "target", error))
        };
        let is_remote = scenario.participants.get(seat.index()).map(Participant::agent)
            == Some(AgentKind::Remote);
        let message = Self::words("message", &self.message, 0)?;
        let (score, mut plan) = (u8::try_from(self.score).unwrap_or_default(), None);
        let action = match action {
            "answer" => return Ok((Reply::Answer(message.into()), None)),
            "invite" => return Ok((Reply::Invite(target()?, message), None)),
            "pick" => return Ok((Reply::Pick(self.proposal, message), None)),
            "rate" => {
                let source = if is_remote { RatingSource::Remote } else { RatingSource::Human };
                let scores = vec![(Metric::Satisfaction, score)];
                let rating = Rating { source, model: None, scores, reason: message };
                return Ok((Reply::Rate(rating), None));
            }
            "propose" => {
                let arrivals = if is_remote { scenario.arrivals } else { Arrivals::Computed };
                plan = Some(scenario.plan_from(&self.plan, arrivals)?);
                Action::Propose
            }
            "search" => Action::Search { query: text_within("query", &self.query, 1..=200)? },
            "ask" => Action::Ask { target: target()? },
            "score" => Action::Score { score },
            "satisfied" => Action::Satisfied,
            "pass" => Action::Pass,
            "accept" => Action::Accept,
            "reject" => Action::Reject,
            _ => Action::Reflect,
        };
        Ok((Reply::Act(action, message.into()), plan))
    }
}
