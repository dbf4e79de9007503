//! Replaying what an outside rule decided. The rule is asked again if this program has it.
//! Otherwise its decision is read from the log, and counted as unchecked.

use tourmeet_core::Body;
use tourmeet_engine::RuleQuestion;

use super::{Interruption, Replayer};
use crate::Event;

impl Replayer<'_> {
    /// Answers the question that the meeting has stopped at, and returns the events that follow.
    pub(super) fn answer(
        &mut self,
        question: RuleQuestion,
        next: &Event,
    ) -> Result<Vec<Event>, Interruption> {
        if question == RuleQuestion::Speaker && self.is_from_a_changed_official(next) {
            self.take_official_as_recorded().map_err(Interruption::Failed)?;
            return Ok(Vec::new());
        }
        let meeting = &mut self.playback.table.meeting;
        if meeting.can_ask_outside_rule() {
            let derived = meeting.ask_outside_rule();
            return Ok(derived.map_err(|why| self.differs("kind", next.body.kind(), &why))?);
        }
        let derived = meeting.answer_as_recorded(&next.body);
        if let Some(event) = derived.first() {
            self.unchecked_decisions += usize::from(event == next);
            return Ok(derived);
        }
        Err(match (question, &next.body) {
            (RuleQuestion::Speaker, Body::TurnStarted { seat, .. }) => {
                self.differs("turn_started.seat", &seat.0.to_string(), "a seat that is eligible")
            }
            (_, stored) => self.differs("kind", stored.kind(), kind_after(question)),
        }
        .into())
    }
}

/// The kind of the event that logs the answer to `question`.
pub(super) fn kind_after(question: RuleQuestion) -> &'static str {
    match question {
        RuleQuestion::Verdict => "vote_closed",
        RuleQuestion::Speaker => "turn_started",
    }
}
