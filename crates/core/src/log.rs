//! What can be read straight from a meeting's events.

use crate::{Body, Event, Tabled};

/// The proposals that reached a vote, in order.
pub fn proposals_in<P>(events: &[Event<P>]) -> impl DoubleEndedIterator<Item = &Tabled<P>> {
    events.iter().filter_map(|event| {
        if let Body::VoteOpened { tabled, .. } = &event.body { Some(&**tabled) } else { None }
    })
}

/// The last proposal to be adopted, or the one that arbitration picked.
pub fn final_plan_in<P>(events: &[Event<P>]) -> Option<&Tabled<P>> {
    let chosen = events.iter().rev().find_map(|event| {
        let (Body::VoteClosed { number, adopted: true, .. } | Body::Arbitrated { number, .. }) =
            event.body
        else {
            return None;
        };
        Some(number)
    })?;
    proposals_in(events).find(|tabled| tabled.number == chosen)
}
