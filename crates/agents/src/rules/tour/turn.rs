//! One turn of a rule-based seat on a tour: what it would accept, and what it would offer.

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;
use tourmeet_core::{Body, ExplanationStyle, SeatId, Seed, View};
use tourmeet_itinerary::Itinerary;
use tourmeet_subject::Offer;
use tourmeet_utility::{DayPlanner, Strategy, TourUtility, Visit};

use super::TourBargainer;
use super::beliefs::Belief;
use crate::rules::bargainer::RequestContext;
use crate::rules::memory::SeatMemory;

/// The weight of the seat's own utility in choosing an offer, where the others together weigh 1.
const OWN_WEIGHT: f64 = 0.3;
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

    /// A seat's first offer is its favourite. After that it offers, of the days that meet its
    /// demand, the one that the others seem likeliest to accept.
    pub(super) fn offer(&self) -> Itinerary {
        let beliefs = self.beliefs();
        let index = &self.tour_utility.index;
        let favourite = &self.tour_utility.favourite().day;
        let is_ruled_out = |place: usize| beliefs.iter().any(|belief| belief.vetoed[place]);
        let opening = !SeatMemory::of(self.view).has_offered(self.me);
        if opening && !favourite.visits().any(|visit| is_ruled_out(visit.place)) {
            return self.favourite.clone();
        }
        let explored_place = self.explored_place();
        let tried = self.tried();
        let weights: f64 = beliefs.iter().map(|belief| belief.weight).sum::<f64>().max(1e-9);
        let objective = |visits: &[Visit]| {
            let own = self.tour_utility.appraise_visits(visits).utility();
            if own < self.demand {
                return BELOW_DEMAND + own;
            }
            if !self.is_integrative() {
                return -own;
            }
            let expected_approval =
                beliefs.iter().map(|b| b.weight * b.expected_approval(visits, index));
            let places = places(visits);
            let novelty = f64::from(explored_place.is_some() && places.contains(&explored_place))
                - f64::from(tried.days.contains(&places));
            expected_approval.sum::<f64>() / weights + OWN_WEIGHT * own + 0.15 * novelty
        };
        let appeal = |place: usize| {
            let to_others = beliefs.iter().map(|belief| belief.weight * belief.appeal[place]);
            let bonus =
                f64::from(explored_place == Some(place)) - 2.0 * f64::from(is_ruled_out(place));
            self.tour_utility.keenness(place) + to_others.sum::<f64>() / weights + bonus
        };
        let planner = DayPlanner::new(&[self.tour_utility], appeal);
        let day = planner.search(favourite.clone(), OFFER_STEPS, self.seed, |_, visits| {
            objective(visits) - index.wasted_time(visits)
        });
        let plan = index.itinerary(&day);
        if self.utility(&plan) >= self.demand { plan } else { self.favourite.clone() }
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
        let planner = DayPlanner::for_people(&[self.tour_utility]);
        let mut places = planner.places().take(MOST_EXPLORED);
        places.nth(dice.below(places.len())).filter(is_new)
    }
}

fn places(visits: &[Visit]) -> Places {
    let mut places: Places = visits.iter().map(|visit| visit.place).collect();
    places.sort_unstable();
    places
}
