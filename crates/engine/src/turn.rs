//! A turn that is under way.

use tourmeet_core::{Action, Fault, Phase, SeatId, Speech};

#[derive(Debug)]
pub(crate) struct OpenTurn {
    pub seat: SeatId,
    pub phase: Phase,
    pub extra: bool,
    /// Whether the turn is only for writing a plan, before anybody has spoken.
    pub is_sealed: bool,
    pub steps: u32,
    pub awaits: Awaits,
    pub refusals: Refusals,
}

#[derive(Debug)]
pub(crate) enum Awaits {
    Action,
    Proposal,
    Answer { from: SeatId, question: String },
    Findings { query: String },
}

/// The invalid replies that have been given so far to the current request.
#[derive(Debug, Default)]
pub(crate) struct Refusals {
    pub count: u32,
    pub last: Option<Fault>,
}

impl OpenTurn {
    pub(crate) fn new(seat: SeatId, phase: Phase, extra: bool) -> Self {
        Self {
            seat,
            phase,
            extra,
            is_sealed: false,
            steps: 0,
            awaits: Awaits::Action,
            refusals: Refusals::default(),
        }
    }

    pub(crate) fn take_step(&mut self, action: &Action, speech: &Speech) {
        self.steps += 1;
        self.await_next(match action {
            Action::Search { query } => Awaits::Findings { query: query.clone() },
            Action::Ask { target } => {
                Awaits::Answer { from: *target, question: speech.message.clone() }
            }
            Action::Propose => Awaits::Proposal,
            Action::Reflect
            | Action::Satisfied
            | Action::Pass
            | Action::Accept
            | Action::Reject
            | Action::Score { .. } => Awaits::Action,
            _ => unreachable!(),
        });
    }

    pub(crate) fn await_next(&mut self, awaits: Awaits) {
        self.awaits = awaits;
        self.refusals = Refusals::default();
    }
}
