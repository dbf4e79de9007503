//! The one interface to every kind of participant.

use std::sync::Arc;

use crate::chat::{ModelCall, ModelError};
use crate::{
    Action, ActionKind, Body, BoxFuture, Event, Fault, Folds, Member, Note, Override, Phase,
    Rating, SeatId, Seed, Speech, Tabled, TaskKind,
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
    pub turn: u32,
    pub seat: SeatId,
    pub phase: Phase,
    /// The number of actions already taken in this turn.
    pub step: u32,
    /// Counted from 1.
    pub attempt: u32,
    /// What was wrong with the attempt before.
    pub fault: Option<Fault>,
    pub task: Task,
}

impl Request {
    /// A seed that differs for every turn, step, task and attempt.
    pub fn seed(&self, seat_seed: Seed) -> Seed {
        let place = u64::from(self.turn) << 32 | u64::from(self.step << 16 | self.attempt);
        seat_seed.derive(self.task.kind().name(), place)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Task {
    Act {
        legal: Vec<ActionKind>,
    },
    /// Give the proposal that the last action announced.
    Propose,
    Answer {
        asker: SeatId,
        question: String,
    },
    Invite {
        eligible: Vec<SeatId>,
    },
    /// Pick one of these proposals, by number, to end the meeting with.
    Arbitrate {
        among: Vec<u32>,
    },
    /// After the end: rate the final plan or, if the seat is the judge, the transcript.
    Rate,
}

impl Task {
    pub fn kind(&self) -> TaskKind {
        match self {
            Self::Act { .. } => TaskKind::Action,
            Self::Propose => TaskKind::Proposal,
            Self::Answer { .. } => TaskKind::Answer,
            Self::Invite { .. } => TaskKind::Invitation,
            Self::Arbitrate { .. } => TaskKind::Arbitration,
            Self::Rate => TaskKind::Rating,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Reply<P> {
    Act(Action, Speech),
    Propose(P),
    Answer(Speech),
    Invite(SeatId, String),
    Pick(u32, String),
    Rate(Rating),
    /// This reply in place of the model's.
    Overriding(Box<(Override<P>, Reply<P>)>),
    /// The seat's own check found that it has nothing valid to give.
    Invalid(Fault),
}

/// The result of one attempt.
#[derive(Debug)]
pub struct Response<P> {
    pub call: Option<Box<ModelCall>>,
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

#[derive(Debug)]
pub enum Outcome<P> {
    Reply(Reply<P>),
    /// Record this, then ask again.
    Note(Note),
    /// The provider failed, which is not the participant's silence.
    Error(ModelError),
}

/// The meeting as one seat may see it.
#[derive(Debug, Clone)]
pub struct View<P> {
    pub members: Arc<[Member]>,
    pub current: Option<Arc<Tabled<P>>>,
    /// The proposal being voted on.
    pub on_vote: Option<Arc<Tabled<P>>>,
    /// Those who have yet to say `satisfied` in this streak.
    pub unsatisfied: Vec<SeatId>,
    /// The number of finished cycles of conversation turns.
    pub round: u32,
    pub max_rounds: Option<u32>,
    viewer: SeatId,
    history: Arc<Vec<Event<P>>>,
    own_ballot: Vec<Event<P>>,
    folds: Folds,
}

impl<P> View<P> {
    /// `own_ballot` holds the steps so far of one turn of a parallel vote. Every view of one meeting
    /// is given the same `folds`, and no other meeting's view is.
    pub fn new(
        viewer: SeatId,
        members: Arc<[Member]>,
        history: Arc<Vec<Event<P>>>,
        own_ballot: Vec<Event<P>>,
        folds: Folds,
    ) -> Self {
        let (current, on_vote, unsatisfied) = (None, None, Vec::new());
        Self {
            members,
            current,
            on_vote,
            unsatisfied,
            round: 0,
            max_rounds: None,
            viewer,
            history,
            own_ballot,
            folds,
        }
    }

    /// The seat that this is shown to.
    pub fn viewer(&self) -> SeatId {
        self.viewer
    }

    /// Folds [`Self::events`] into a `T`, and reads only those that are new since the last time.
    ///
    /// The meeting keeps one `T` for each viewer, so a type must always be given the same `start` and
    /// `add`. During a parallel vote the value is copied, so keep a large one for the conversation.
    pub fn fold<T: Clone + Send + Sync + 'static>(
        &self,
        start: impl FnOnce() -> T,
        mut add: impl FnMut(&mut T, &Event<P>),
    ) -> Arc<T> {
        let mut add_all = |value: &mut Arc<T>, events: &[Event<P>]| {
            for event in events.iter().filter(|event| event.body.visible_to(self.viewer)) {
                add(Arc::make_mut(value), event);
            }
        };
        // A view that is older than the kept value, as a draft's may be, has to start again.
        let kept = self.folds.take(self.viewer).filter(|(_, length)| *length <= self.history.len());
        let (mut value, length) = kept.unwrap_or_else(|| (Arc::new(start()), 0));
        add_all(&mut value, &self.history[length..]);
        self.folds.keep(self.viewer, value.clone(), self.history.len());
        // These have no place in the transcript until the vote closes, so they are not kept.
        add_all(&mut value, &self.own_ballot);
        value
    }

    /// All that this seat has seen, in transcript order.
    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event<P>> {
        self.history.iter().chain(&self.own_ballot).filter(|e| e.body.visible_to(self.viewer))
    }

    /// The same, each with its place in the whole transcript, if that is settled.
    pub fn placed_events(&self) -> impl Iterator<Item = (Option<usize>, &Event<P>)> {
        let places = (0..self.history.len()).map(Some).chain(std::iter::repeat(None));
        let events = places.zip(self.history.iter().chain(&self.own_ballot));
        events.filter(|(_, event)| event.body.visible_to(self.viewer))
    }

    pub fn name(&self, seat: SeatId) -> &str {
        self.members.get(seat.index()).map_or("the mediator", |member| &member.name)
    }

    /// Those that have gone to a vote, in order.
    pub fn proposals(&self) -> impl DoubleEndedIterator<Item = &Tabled<P>> {
        self.history.iter().filter_map(|event| match &event.body {
            Body::VoteOpened { tabled, .. } => Some(&**tabled),
            _ => None,
        })
    }

    pub fn others(&self) -> impl Iterator<Item = SeatId> {
        SeatId::all(self.members.len()).filter(|seat| *seat != self.viewer)
    }
}
