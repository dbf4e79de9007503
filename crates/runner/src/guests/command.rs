//! What a `Door` sends to its meeting's driver.

use std::sync::Arc;

use tokio::sync::oneshot;
use tourmeet_core::{Fault, Outcome, Reply, Seat, SeatId};

use super::refusal::Refusal;

pub(crate) type Responder<T> = oneshot::Sender<Result<T, Refusal>>;

pub(crate) enum Command<P> {
    /// With a `plan`, the reply is the action that announces it.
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
}

/// One try at a proposal for a guest.
pub(crate) struct Draft<P> {
    pub seat: SeatId,
    pub cue: String,
    pub drafter: Arc<dyn Seat<P>>,
    pub attempt: u32,
    pub fault: Option<Fault>,
    pub answer: Responder<Outcome<P>>,
}
