//! What a `Door` sends to its meeting's driver.

use std::sync::Arc;

use tokio::sync::oneshot;
use tourmeet_core::{Fault, Outcome, Reply, Seat, SeatId};

use super::refusal::Refusal;

/// Carries the driver's answer back to whoever sent a command.
pub(crate) type Responder<T> = oneshot::Sender<Result<T, Refusal>>;

pub(crate) enum Command<P> {
    /// A guest's reply to a cue. If there is a `plan`, the reply is the action that announces it.
    Move {
        seat: SeatId,
        cue: String,
        reply: Reply<P>,
        plan: Option<P>,
        answer: Responder<()>,
    },
    Advice {
        from: String,
        message: String,
        answer: Responder<()>,
    },
    Draft(Draft<P>),
    SkipRating {
        seat: SeatId,
        answer: Responder<()>,
    },
    /// Asks for the current plan or, if there is none, the latest proposal.
    PlanToAmend {
        answer: Responder<Option<P>>,
    },
}

/// Asks a model for one attempt at a proposal on a guest's behalf.
pub(crate) struct Draft<P> {
    pub seat: SeatId,
    pub cue: String,
    pub drafter: Arc<dyn Seat<P>>,
    pub attempt: u32,
    /// What was wrong with the attempt before.
    pub fault: Option<Fault>,
    pub answer: Responder<Outcome<P>>,
}
