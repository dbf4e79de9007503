//! The one interface to every kind of participant.

use std::sync::Arc;

use crate::chat::{ModelCall, ModelError};
use crate::{
    Action, ActionKind, AnswerValue, BoxFuture, Fault, Note, Override, Phase, Question, Rating,
    SeatId, Seed, Speech, TaskKind, View,
};

/// A participant. It keeps no state of its own, which is what lets a meeting resume from its log.
pub trait Seat<P>: Send + Sync {
    /// Makes one attempt, with at most one model call, so that every call is stored before the
    /// next is paid for.
    fn respond<'a>(&'a self, request: &'a Request, view: &'a View<P>)
    -> BoxFuture<'a, Response<P>>;

    /// Whether its reply comes at once, costs nothing, and follows from the log alone.
    fn is_derivable(&self) -> bool {
        false
    }
}

/// What the meeting needs from one seat now.
#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    /// The turn that the reply belongs to.
    pub turn: u32,
    /// Who is asked. For an answer or an invitation, that is not the seat whose turn it is.
    pub seat: SeatId,
    /// The phase of that turn.
    pub phase: Phase,
    /// The number of actions already taken in this turn.
    pub step: u32,
    /// Which attempt this is, counted from 1.
    pub attempt: u32,
    /// What was wrong with the attempt before.
    pub fault: Option<Fault>,
    /// What is asked for.
    pub task: Task,
    /// Whether this is for a sealed plan or a private ballot, which nobody hears.
    pub is_private: bool,
}

impl Request {
    /// A seed that differs for every turn, step, task and attempt.
    pub fn seed(&self, seat_seed: Seed) -> Seed {
        let place = u64::from(self.turn) << 32 | u64::from(self.step << 16 | self.attempt);
        seat_seed.derive(self.task.kind().name(), place)
    }
}

/// What a seat is asked to do.
#[derive(Debug, Clone, PartialEq)]
pub enum Task {
    /// Take the next step of the turn.
    Act {
        /// The actions that are allowed now.
        legal: Vec<ActionKind>,
    },
    /// Give the proposal that the last action announced.
    Propose,
    /// Answer another participant's question.
    Answer {
        /// Who asked.
        asker: SeatId,
        /// What they asked.
        question: String,
    },
    /// Choose who goes next.
    Invite {
        /// Those who may be chosen.
        eligible: Vec<SeatId>,
    },
    /// Pick the proposal that the meeting ends with.
    Arbitrate {
        /// The numbers of the proposals that may be picked.
        among: Vec<u32>,
    },
    /// After the end: rate the final plan or, if the seat is the judge, the transcript.
    Rate,
    /// Answer one of the researcher's questions, in private.
    Question {
        /// The question.
        question: Arc<Question>,
    },
}

impl Task {
    /// Which task this is, without its details.
    pub fn kind(&self) -> TaskKind {
        match self {
            Self::Act { .. } => TaskKind::Action,
            Self::Propose => TaskKind::Proposal,
            Self::Answer { .. } => TaskKind::Answer,
            Self::Invite { .. } => TaskKind::Invitation,
            Self::Arbitrate { .. } => TaskKind::Arbitration,
            Self::Rate => TaskKind::Rating,
            Self::Question { .. } => TaskKind::Question,
        }
    }
}

/// A seat's answer to a [`Task`].
#[derive(Debug, Clone, PartialEq)]
pub enum Reply<P> {
    /// An action, and the words that go with it.
    Act(Action, Speech),
    /// The proposal that was announced.
    Propose(P),
    /// The answer to a question.
    Answer(Speech),
    /// Who goes next, and the words that invite them.
    Invite(SeatId, String),
    /// The number of the proposal that is picked, and the reason.
    Pick(u32, String),
    /// A rating, after the end.
    Rate(Rating),
    /// The answer to one of the researcher's questions, and the reason for it.
    AnswerQuestion(AnswerValue, String),
    /// A model's reply that was set aside, and the reply that replaces it.
    Overriding(Box<(Override<P>, Reply<P>)>),
    /// The seat's own check found that it has nothing valid to give.
    Invalid(Fault),
}

/// The result of one attempt.
#[derive(Debug)]
pub struct Response<P> {
    /// The model call that the attempt made, if it made one.
    pub call: Option<Box<ModelCall>>,
    /// What came of the attempt.
    pub outcome: Outcome<P>,
}

impl<P> From<Reply<P>> for Response<P> {
    fn from(reply: Reply<P>) -> Self {
        Self { call: None, outcome: Outcome::Reply(reply) }
    }
}

impl<P> From<ModelError> for Response<P> {
    fn from(error: ModelError) -> Self {
        Self { call: None, outcome: Outcome::Error(error) }
    }
}

impl<P> From<Note> for Outcome<P> {
    fn from(note: Note) -> Self {
        Self::Note(note)
    }
}

/// What came of one attempt at a request.
#[derive(Debug)]
pub enum Outcome<P> {
    /// The seat replied. The engine has yet to check the reply.
    Reply(Reply<P>),
    /// The seat needs this note logged, and must then be asked again.
    Note(Note),
    /// The provider failed. That is not counted against the participant.
    Error(ModelError),
}
