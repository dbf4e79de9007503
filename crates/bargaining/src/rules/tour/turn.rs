//! One turn of a rule-based seat on a tour: what it would accept, and what it would offer.

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;
use tourmeet_core::{Body, ExplanationStyle, SeatId, Seed, View};
use tourmeet_itinerary::Itinerary;
use tourmeet_subject::Offer;
use tourmeet_utility::{Strategy, TourPlanner, TourUtility, Visit};

use super::TourBargainer;
use super::beliefs::Belief;
use super::others::Others;
use crate::rules::bargainer::RequestContext;
use crate::rules::memory::SeatMemory;

/// The weight of the seat's own utility in choosing an offer, where the others together weigh 1.
const OWN_WEIGHT: f64 = 0.3;
/// What a plan gains by trying the explored place, and loses by having been proposed before.
const NOVELTY_OF_A_DAY: f64 = 0.15;
const NOVELTY_OF_A_TRIP: f64 = 0.004;
/// The penalty for a day that is below the demand. It outweighs any approval by the others.
const BELOW_DEMAND: f64 = -10.0;
/// A seat explores only among this many of the places that it likes best.
const MOST_EXPLORED: usize = 60;
/// The effort of the search for an offer.
const OFFER_STEPS: u64 = 4_000;

/// The places of a day, whatever their order.
type Places = SmallVec<[Option<usize>; 16]>;

/// What anyone has proposed so far.
#[derive(Clone, Default)]
struct Tried {
    days: BTreeSet<Places>,
    stop_names: BTreeSet<String>,
}

pub(super) struct TourTurn<'a> {
    me: SeatId,
    pub view: &'a View<Offer>,
    pub tour_utility: &'a TourUtility,
    pub style: ExplanationStyle,
    /// This seed is the same for a whole turn, so that the plan announced is the plan given.
    pub seed: Seed,
    pub favourite: &'a Itinerary,
    /// The utility of `favourite`.
    pub best: f64,
    /// The least utility that this seat accepts now.
    demand: f64,
}

impl<'a> TourTurn<'a> {
    pub(super) fn new(seat: &'a TourBargainer, now: &RequestContext<'a>) -> Self {
        Self {
            me: now.request.seat,
            view: now.view,
            tour_utility: &seat.tour_utility,
            style: seat.style,
            seed: seat.seed.derive("turn", now.request.turn),
            favourite: &seat.tour_utility.favourite().plan,
            best: now.demand.best,
            demand: now.demand.least,
        }
    }

    pub(super) fn utility(&self, plan: &Itinerary) -> f64 {
        self.tour_utility.appraise(plan).utility()
    }

    /// Only the integrative strategy takes the others into account.
    fn is_integrative(&self) -> bool {
        self.tour_utility.profile.strategy == Strategy::Integrative
    }

    pub(super) fn beliefs(&self) -> Vec<Belief> {
        if self.is_integrative() {
            Belief::all(self.view, &self.tour_utility.index)
        } else {
            Vec::new()
        }
    }

    pub(super) fn has_offered(&self) -> bool {
        SeatMemory::of(self.view).has_offered(self.me)
    }

    fn tried(&self) -> Arc<Tried> {
        self.view.fold(Tried::default, |tried, event| {
            if let Body::VoteOpened { tabled, .. } = &event.body
                && let Some(plan) = tabled.proposal.as_tour()
            {
                tried.days.insert(places(&self.tour_utility.index.visits(plan)));
                tried.stop_names.extend(plan.stops.iter().map(|stop| stop.name.clone()));
            }
        })
    }

    /// A seat's first offer is its favourite. After that it offers, of the plans that meet its
    /// demand, the one that the others seem likeliest to accept.
    pub(super) fn offer(&self) -> Itinerary {
        let index = &self.tour_utility.index;
        let others = Others::new(self.beliefs(), self.view, index);
        let favourite = &self.tour_utility.favourite().visits;
        let opening = !self.has_offered();
        if opening
            && !favourite.iter().filter_map(|visit| visit.place).any(|place| others.rule_out(place))
        {
            return self.favourite.clone();
        }
        let explored_place = self.explored_place();
        let tried = self.tried();
        let is_trip = index.constraints.days.is_some();
        let objective = |visits: &[Visit]| {
            let own = self.tour_utility.appraise_visits(visits).utility();
            if own < self.demand {
                return BELOW_DEMAND + own;
            }
            if !self.is_integrative() {
                return -own;
            }
            let places = places(visits);
            let novelty = f64::from(explored_place.is_some() && places.contains(&explored_place))
                - f64::from(tried.days.contains(&places));
            if is_trip {
                others.mean_utility_with(own, visits) + NOVELTY_OF_A_TRIP * novelty
            } else {
                others.mean_approval(visits) + OWN_WEIGHT * own + NOVELTY_OF_A_DAY * novelty
            }
        };
        let appeal = |place: usize| {
            let bonus =
                f64::from(explored_place == Some(place)) - 2.0 * f64::from(others.rule_out(place));
            self.tour_utility.keenness(place) + others.mean_appeal(place) + bonus
        };
        let taste = |position: usize, place: usize| {
            if position == self.tour_utility.position() {
                self.tour_utility.taste(place)
            } else {
                others.taste(position, place)
            }
        };
        let mut planner = TourPlanner::new(&[self.tour_utility], appeal);
        if self.is_integrative() {
            planner = planner.with_tastes(taste);
        }
        // A trip has too many stops to start afresh each time, so a seat amends the latest proposal.
        let latest = self.view.proposals().next_back().filter(|_| is_trip);
        let latest = latest.and_then(|tabled| Some(index.visits(tabled.proposal.as_tour()?)));
        let visits = planner.search(
            latest.as_ref().unwrap_or(favourite),
            OFFER_STEPS,
            self.seed,
            |visits| objective(visits) - index.wasted_time(visits),
        );
        let plan = index.itinerary(&visits);
        let will_do = !visits.is_empty() && self.utility(&plan) >= self.demand;
        if will_do { plan } else { self.favourite.clone() }
    }

    /// A place that nobody has proposed, which the seat tries with the chance that its profile's
    /// `exploration` gives.
    pub(super) fn explored_place(&self) -> Option<usize> {
        let mut dice = self.seed.derive("venture", 0_u8).dice();
        let is_new = |place: &usize| {
            !self.tried().stop_names.contains(&self.tour_utility.index.place(*place).name)
        };
        if !self.is_integrative() || dice.fraction() >= self.tour_utility.profile.exploration {
            return None;
        }
        let planner = TourPlanner::for_people(&[self.tour_utility]);
        let mut places = planner.places().take(MOST_EXPLORED);
        places.nth(dice.below(places.len())).filter(is_new)
    }
}

fn places(visits: &[Visit]) -> Places {
    let mut places: Places =
        visits.iter().filter(|visit| visit.is_stop()).map(|visit| visit.place).collect();
    places.sort_unstable();
    places
}
