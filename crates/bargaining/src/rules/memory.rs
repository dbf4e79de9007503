//! What a rule-based seat remembers of the meeting, whatever its subject.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tourmeet_core::{Action, Ballot, Body, Event, SeatId, Tabled, View};
use tourmeet_subject::Offer;

#[derive(Clone, Default)]
pub(super) struct SeatMemory {
    /// Each proposer's latest proposal.
    latest_offers: BTreeMap<SeatId, Arc<Tabled<Offer>>>,
    /// The ballots on this seat's latest proposal, once that vote has closed.
    pub ballots_on_own_offer: Vec<(SeatId, Ballot)>,
    /// Everyone who has been asked a question, by anyone.
    pub asked: BTreeSet<SeatId>,
    /// How many of the events that it has seen were not its own doing.
    pub events_by_others: usize,
}

impl SeatMemory {
    pub(super) fn of(view: &View<Offer>) -> Arc<Self> {
        view.fold(Self::default, |memory, event| memory.add(event, view.viewer()))
    }

    pub(super) fn has_offered(&self, seat: SeatId) -> bool {
        self.latest_offers.contains_key(&seat)
    }

    pub(super) fn latest_offer_not_by(&self, seat: SeatId) -> Option<&Tabled<Offer>> {
        let others = self.latest_offers.values().filter(|offer| offer.proposer != seat);
        others.max_by_key(|offer| offer.number).map(|offer| &**offer)
    }

    fn add(&mut self, event: &Event<Offer>, me: SeatId) {
        self.events_by_others += usize::from(event.body.actor() != Some(me));
        if let Body::VoteOpened { tabled, .. } = &event.body {
            self.latest_offers.insert(tabled.proposer, tabled.clone());
            if tabled.proposer == me {
                self.ballots_on_own_offer.clear();
            }
        } else if let Body::VoteClosed { number, ballots, .. } = &event.body
            && self.latest_offers.get(&me).is_some_and(|own| own.number == *number)
        {
            self.ballots_on_own_offer.clone_from(ballots);
        } else if let Body::Acted { action: Action::Ask { target }, .. } = &event.body {
            self.asked.insert(*target);
        }
    }
}
