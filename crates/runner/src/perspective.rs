//! Filters a log down to what the players of some seats may know, and decides when they learn it.

use std::collections::BTreeSet;

use crate::{Body, Event, SeatId};

/// Gives each event as its [`Audience`](tourmeet_core::Audience) allows, and holds back the others'
/// parallel ballots until the vote closes.
#[derive(Debug, Default)]
pub struct Perspective {
    seats: Vec<SeatId>,
    /// The turns that these seats have taken.
    own_turns: BTreeSet<u32>,
    /// While a parallel vote is open, the other seats' events, each with its `seq`.
    held: Option<Vec<(usize, Event)>>,
}

impl Perspective {
    /// The perspective of these seats. With no seats it is an observer's, who is given everything
    /// at once.
    pub fn of(seats: Vec<SeatId>) -> Self {
        Self { seats, ..Self::default() }
    }

    /// Whether a parallel vote is open, so that events may be held back.
    pub fn is_holding(&self) -> bool {
        self.held.is_some()
    }

    /// Takes the next event of the log, and gives all that may now be known, each with its `seq`.
    pub fn take(&mut self, seq: usize, event: Event) -> Vec<(usize, Event)> {
        if self.seats.is_empty() {
            return vec![(seq, event)];
        }
        let Some(event) = event.as_known_to(&self.seats) else { return Vec::new() };
        let is_own = event.body.actor().is_some_and(|seat| self.seats.contains(&seat));
        let mut due = Vec::new();
        match (&event.body, &mut self.held) {
            (Body::Forked { .. } | Body::Advised { .. }, _) => {}
            (Body::VoteOpened { parallel: true, .. }, held) => *held = Some(Vec::new()),
            (Body::VoteClosed { .. } | Body::Ended { .. }, held) => {
                due = held.take().unwrap_or_default();
                due.sort_by_key(|(_, event)| event.turn);
            }
            (Body::TurnStarted { .. }, _) if is_own => _ = self.own_turns.insert(event.turn),
            (_, Some(held)) if !is_own && !self.own_turns.contains(&event.turn) => {
                held.push((seq, event));
                return due;
            }
            _ => {}
        }
        due.push((seq, event));
        due
    }
}
