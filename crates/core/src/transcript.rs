//! Putting events from the order in which they arrived into the order in which they are read.

use crate::{Body, Event};

/// Holds back the events of a parallel vote until it closes, then gives them in seat order.
#[derive(Debug)]
pub struct TranscriptOrder<P> {
    held: Option<Vec<Event<P>>>,
}

impl<P> Default for TranscriptOrder<P> {
    fn default() -> Self {
        Self { held: None }
    }
}

impl<P> TranscriptOrder<P> {
    /// Takes the next event of the log, and appends to `readable` all that can now be read.
    pub fn push(&mut self, event: Event<P>, readable: &mut Vec<Event<P>>) {
        match (&event.body, &mut self.held) {
            (Body::VoteClosed { .. } | Body::Ended { .. }, _) => {
                readable.extend(self.release());
                readable.push(event);
            }
            (_, Some(held)) => held.push(event),
            (body, None) => {
                if matches!(body, Body::VoteOpened { parallel: true, .. }) {
                    self.held = Some(Vec::new());
                }
                readable.push(event);
            }
        }
    }

    /// The held events of one voter's turn.
    pub fn held_in(&self, turn: u32) -> impl Iterator<Item = &Event<P>> {
        let is_own = move |event: &&Event<P>| {
            event.turn == turn && !matches!(event.body, Body::Advised { .. })
        };
        self.held.iter().flatten().filter(is_own)
    }

    /// Returns the events that are held back, for a log that stops in the middle of a vote.
    pub fn release(&mut self) -> Vec<Event<P>> {
        let mut held = self.held.take().unwrap_or_default();
        // Parallel turns are numbered in seat order.
        held.sort_by_key(|event| event.turn);
        held
    }
}
