//! Taking a decision from an outside rule, or from the log of a meeting that had one.
//!
//! Either way only the verdict or the seat is taken. The engine builds the event itself, so the
//! log of such a meeting has the same events as any other.

use tourmeet_core::{Body, Event, Proposal, SeatId};

use super::Meeting;
use crate::count::Verdict;
use crate::registry::printable;

/// What an outside rule is asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RuleQuestion {
    /// Whether the proposal that was just voted on is adopted.
    Verdict,
    /// Who takes the next turn.
    Speaker,
}

impl<P: Proposal> Meeting<P> {
    /// Why an outside rule could not decide, or that one is missing. The meeting then needs
    /// nothing more, and can be resumed from its log.
    pub fn rule_failure(&self) -> Option<&str> {
        self.rule_failure.as_deref()
    }

    /// What [`Self::advance_to_question`] stopped at, if anything.
    pub fn question(&self) -> Option<RuleQuestion> {
        self.question
    }

    /// Whether this program has the rule that must answer [`Self::question`].
    pub fn can_ask_outside_rule(&self) -> bool {
        match self.question {
            Some(RuleQuestion::Verdict) => {
                self.rules.voting.as_outside().is_some_and(|rule| rule.code.is_some())
            }
            Some(RuleQuestion::Speaker) => {
                self.turn_order().as_outside().is_some_and(|rule| rule.code.is_some())
            }
            None => false,
        }
    }

    /// Puts [`Self::question`] to its rule, and returns the event that follows. The error says
    /// which rule failed and why.
    pub fn ask_outside_rule(&mut self) -> Result<Vec<Event<P>>, String> {
        let events = match self.question {
            Some(RuleQuestion::Verdict) => self.ask_for_verdict()?,
            Some(RuleQuestion::Speaker) => self.ask_for_speaker()?,
            None => Vec::new(),
        };
        Ok(self.record(events))
    }

    /// Answers [`Self::question`] as `stored` says that the rule did, and returns the event that
    /// follows. There is none if no rule could have given that answer.
    pub fn answer_as_recorded(&mut self, stored: &Body<P>) -> Vec<Event<P>> {
        let events = match (self.question, stored) {
            (Some(RuleQuestion::Verdict), Body::VoteClosed { adopted, tally, .. }) => {
                self.vote_closing(Verdict::new(*adopted, tally))
            }
            (Some(RuleQuestion::Speaker), Body::TurnStarted { seat, .. })
                if self.turn_context().eligible.contains(seat) =>
            {
                self.turn_starts(vec![*seat], false)
            }
            _ => Vec::new(),
        };
        self.record(events)
    }

    fn ask_for_verdict(&self) -> Result<Vec<Event<P>>, String> {
        let (Some(rule), Some(vote)) = (self.rules.voting.as_outside(), &self.vote) else {
            return Ok(Vec::new());
        };
        let verdict = self.count(vote, |count| rule.call(|code| code.decide(count)))?;
        let mut tally = printable(&verdict.tally);
        if tally.is_empty() {
            tally = format!("by {}", rule.label);
        }
        Ok(self.vote_closing(Verdict::new(verdict.adopted, tally)))
    }

    fn ask_for_speaker(&self) -> Result<Vec<Event<P>>, String> {
        let Some(rule) = self.turn_order().as_outside() else { return Ok(Vec::new()) };
        let context = self.turn_context();
        let seat = rule.call(|code| code.next(&context))?;
        if !context.eligible.contains(&seat) {
            let SeatId(number) = seat;
            let chosen = context.name(seat).map_or_else(|| format!("seat {number}"), String::from);
            let eligible = self.names(&context.eligible);
            return Err(format!("{} chose {chosen}, but only {eligible} can go next", rule.label));
        }
        Ok(self.turn_starts(vec![seat], false))
    }

    fn vote_closing(&self, verdict: Verdict) -> Vec<Event<P>> {
        let closed = self.vote.as_ref().map(|vote| vote.closed_with(verdict));
        closed.into_iter().map(|body| Event { turn: self.turns, body }).collect()
    }
}
