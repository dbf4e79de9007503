//! What a meeting asks of a guest.

use tourmeet_core::{ActionKind, Phase, Request, SeatId, Task, TaskKind};

/// What a meeting is waiting for from one guest.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// A move names the cue that it answers, so that none is taken twice.
    pub id: String,
    pub seat: SeatId,
    pub turn: u32,
    pub phase: Phase,
    pub task: TaskKind,
    /// What [`Move::action`] may be.
    pub actions: Vec<&'static str>,
    /// For an answer: who asks, and what.
    pub question: Option<(SeatId, String)>,
    /// Who may be invited.
    pub eligible: Vec<SeatId>,
    /// The proposals that may be picked.
    pub among: Vec<u32>,
}

pub(crate) fn cue_id(request: &Request) -> String {
    format!("{}-{}-{}-{}", request.turn, request.step, request.task.kind(), request.attempt)
}

impl From<&Request> for Cue {
    fn from(request: &Request) -> Self {
        let (mut question, mut eligible, mut among) = Default::default();
        let actions = match request.task.clone() {
            Task::Act { legal } => legal.into_iter().map(ActionKind::name).collect(),
            Task::Propose => vec!["propose"],
            Task::Rate => vec!["rate"],
            Task::Answer { asker, question: asked } => {
                question = Some((asker, asked));
                vec!["answer"]
            }
            Task::Invite { eligible: seats } => {
                eligible = seats;
                vec!["invite"]
            }
            Task::Arbitrate { among: numbers } => {
                among = numbers;
                vec!["pick"]
            }
        };
        let Request { seat, turn, phase, .. } = *request;
        let (id, task) = (cue_id(request), request.task.kind());
        Self { id, seat, turn, phase, task, actions, question, eligible, among }
    }
}
