//! What a seat is shown of a meeting.

use std::sync::Arc;

use crate::{Event, Folds, Member, SeatId, Tabled, proposals_in};

/// The meeting as one seat may see it.
#[derive(Debug, Clone)]
pub struct View<P> {
    /// The participants, in seat order.
    pub members: Arc<[Member]>,
    /// The plan that was last adopted.
    pub current: Option<Arc<Tabled<P>>>,
    /// The proposal being voted on.
    pub on_vote: Option<Arc<Tabled<P>>>,
    /// Those who have yet to say `satisfied` in this streak.
    pub unsatisfied: Vec<SeatId>,
    /// The number of finished cycles of conversation turns.
    pub round: u32,
    /// The meeting's limit on rounds, if it has one.
    pub max_rounds: Option<u32>,
    /// Whether the group has agreed on the current plan, and now only hears the mediator's changes.
    pub is_improving: bool,
    /// The plan in the seat's last refused reply, if that had one. The group has not seen it.
    pub refused: Option<Arc<P>>,
    /// Whoever wants the seat's words while they are being written.
    pub listener: Option<SpeechListener>,
    viewer: SeatId,
    history: Arc<Vec<Event<P>>>,
    own_ballot: Vec<Event<P>>,
    folds: Folds,
}

/// Is given all that a seat has said so far in one reply. The words have not been checked yet.
#[derive(Clone)]
pub struct SpeechListener(pub Arc<dyn Fn(&str) + Send + Sync>);

impl std::fmt::Debug for SpeechListener {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("SpeechListener")
    }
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
        Self {
            members,
            current: None,
            on_vote: None,
            unsatisfied: Vec::new(),
            round: 0,
            max_rounds: None,
            is_improving: false,
            refused: None,
            listener: None,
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

    /// What this seat has seen of `turn`, which is the one under way, from the latest event back.
    pub fn events_of_turn(&self, turn: u32) -> impl Iterator<Item = &Event<P>> {
        self.events().rev().take_while(move |event| event.turn == turn)
    }

    /// Like [`Self::events`], with each event's place in the whole transcript if that is settled.
    pub fn placed_events(&self) -> impl Iterator<Item = (Option<usize>, &Event<P>)> {
        let places = (0..self.history.len()).map(Some).chain(std::iter::repeat(None));
        let events = places.zip(self.history.iter().chain(&self.own_ballot));
        events.filter(|(_, event)| event.body.visible_to(self.viewer))
    }

    /// The name of the participant in `seat`, or words for someone who has none.
    pub fn name(&self, seat: SeatId) -> &str {
        let unnamed = match seat {
            SeatId::RECOMMENDER => "a recommender",
            SeatId::ANONYMOUS => "An anonymous voter",
            _ => "the mediator",
        };
        self.members.get(seat.index()).map_or(unnamed, |member| &member.name)
    }

    /// The proposals that have gone to a vote, in order.
    pub fn proposals(&self) -> impl DoubleEndedIterator<Item = &Tabled<P>> {
        proposals_in(&self.history)
    }

    /// Every seat but the viewer's.
    pub fn others(&self) -> impl Iterator<Item = SeatId> {
        SeatId::all(self.members.len()).filter(|seat| *seat != self.viewer)
    }
}
