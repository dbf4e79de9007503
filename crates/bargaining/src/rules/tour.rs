//! Bargaining over a tour.

mod beliefs;
mod estimates;
mod others;
mod reasons;
mod turn;
mod words;

use std::sync::{Arc, Mutex, PoisonError};

use tourmeet_core::{ExplanationStyle, SeatId, Seed, Speech};
use tourmeet_itinerary::Itinerary;
use tourmeet_subject::Offer;
use tourmeet_utility::{TourPlanner, TourUtility, reaches};

use super::bargainer::{Bargainer, RequestContext};
use super::memory::SeatMemory;
use crate::approval::approval;
use turn::TourTurn;

pub(super) struct TourBargainer {
    tour_utility: Arc<TourUtility>,
    style: ExplanationStyle,
    seed: Seed,
    /// The latest offer, kept so that the seat need not search again for the plan that it has just
    /// announced.
    latest_offer: Mutex<Option<(OfferKey, Itinerary)>>,
}

/// All that an offer depends on: the turn, the demand, and the number of events by others.
type OfferKey = (u32, f64, usize);

pub(super) fn has_options(tour_utility: &TourUtility) -> bool {
    TourPlanner::for_people(&[tour_utility]).has_a_plan()
}

impl TourBargainer {
    pub(super) fn new(tour_utility: Arc<TourUtility>, style: ExplanationStyle, seed: Seed) -> Self {
        Self { tour_utility, style, seed, latest_offer: Mutex::default() }
    }

    fn plan_to_offer(&self, now: &RequestContext) -> Itinerary {
        let key = (now.request.turn, now.demand.least, SeatMemory::of(now.view).events_by_others);
        let mut latest = self.latest_offer.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|(then, _)| *then != key);
        let (_, plan) = latest.get_or_insert_with(|| (key, TourTurn::new(self, now).offer()));
        plan.clone()
    }
}

impl Bargainer for TourBargainer {
    fn best(&self) -> Option<f64> {
        let reservation = self.tour_utility.profile.reservation;
        self.tour_utility.favourite().utility.filter(|best| reaches(*best, reservation))
    }

    fn offer(&self, now: &RequestContext) -> Offer {
        Offer::Tour(self.plan_to_offer(now))
    }

    fn announce(&self, now: &RequestContext) -> (Offer, Speech) {
        let plan = self.plan_to_offer(now);
        let speech = TourTurn::new(self, now).present(&plan);
        (Offer::Tour(plan), speech)
    }

    fn approve(&self, offer: &Offer, is_current: bool, now: &RequestContext) -> Option<Speech> {
        let plan = offer.as_tour()?;
        let turn = TourTurn::new(self, now);
        Some(if is_current { turn.settle_for(plan) } else { turn.approve(plan) })
    }

    fn object_to(&self, offer: &Offer, now: &RequestContext) -> Option<Speech> {
        Some(TourTurn::new(self, now).object_to(offer.as_tour()?))
    }

    fn state_wishes(&self, now: &RequestContext) -> Speech {
        TourTurn::new(self, now).state_wishes()
    }

    /// Asks someone who voted against this seat's last offer, and whom nobody has asked yet.
    fn question(&self, now: &RequestContext) -> Option<(SeatId, Speech)> {
        let memory = SeatMemory::of(now.view);
        let ballots = memory.ballots_on_own_offer.iter();
        let mut against =
            ballots.filter(|(_, ballot)| approval(*ballot) < 0.0).map(|(seat, _)| *seat);
        let target = against.find(|seat| {
            seat.is_participant() && *seat != now.request.seat && !memory.asked.contains(seat)
        })?;
        Some((target, TourTurn::new(self, now).question(target)))
    }
}
