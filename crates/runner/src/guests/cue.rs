//! What a meeting asks of a guest.

use tourmeet_core::{ActionKind, Phase, Request, SeatId, Task, TaskKind};

use super::verb::Verb;

/// What a meeting is waiting for from one guest.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// Identifies this request. A move names the cue that it answers, so that no move is taken
    /// twice.
    pub id: String,
    /// The seat that must reply.
    pub seat: SeatId,
    /// The number of the turn.
    pub turn: u32,
    /// Whether the group is talking or voting.
    pub phase: Phase,
    /// The kind of reply that is wanted.
    pub task: TaskKind,
    /// The values that [`Move::action`](crate::Move::action) may have now.
    pub actions: Vec<&'static str>,
    /// If an answer is wanted: who asks, and their question.
    pub question: Option<(SeatId, String)>,
    /// If an invitation is wanted: who may be invited.
    pub eligible: Vec<SeatId>,
    /// If an arbitration is wanted: the numbers of the proposals that may be picked.
    pub among: Vec<u32>,
}

pub(crate) fn cue_id(request: &Request) -> String {
    format!("{}-{}-{}-{}", request.turn, request.step, request.task.kind(), request.attempt)
}

impl From<&Request> for Cue {
    fn from(request: &Request) -> Self {
        let mut question = None;
        let mut eligible = Vec::new();
        let mut among = Vec::new();
        let actions = match request.task.clone() {
            Task::Act { legal } => legal.into_iter().map(ActionKind::name).collect(),
            Task::Propose => vec![ActionKind::Propose.name()],
            // The researcher's questions are put only to models.
            Task::Question { .. } => Vec::new(),
            Task::Rate => vec![Verb::Rate.name()],
            Task::Answer { asker, question: asked } => {
                question = Some((asker, asked));
                vec![Verb::Answer.name()]
            }
            Task::Invite { eligible: seats } => {
                eligible = seats;
                vec![Verb::Invite.name()]
            }
            Task::Arbitrate { among: numbers } => {
                among = numbers;
                vec![Verb::Pick.name()]
            }
        };
        let Request { seat, turn, phase, .. } = *request;
        let id = cue_id(request);
        let task = request.task.kind();
        Self { id, seat, turn, phase, task, actions, question, eligible, among }
    }
}
