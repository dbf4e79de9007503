//! Where a seat stands at one moment: what it would accept, and what it would offer.

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;
use tourmeet_core::{Body, ExplanationStyle, SeatId, Seed, View};
use tourmeet_itinerary::Itinerary;
use tourmeet_subject::Offer;
use tourmeet_utility::{Strategy, TourUtility, Visit};

use super::Tourist;
use super::beliefs::Belief;
use super::planner::{Planner, Route};
use crate::rules::Moment;
use crate::rules::recall::Recall;

/// What is left, in choosing an offer, of the wish to do well oneself.
const SELF_REGARD: f64 = 0.3;
/// Worse than any reception.
const BELOW_DEMAND: f64 = -10.0;

/// The places of a day, whatever their order.
type Places = SmallVec<[Option<usize>; 16]>;

/// What anyone has proposed so far.
#[derive(Clone, Default)]
struct Tried {
    days: BTreeSet<Places>,
    stop_names: BTreeSet<String>,
}

pub(super) struct Stance<'a> {
    me: SeatId,
    pub view: &'a View<Offer>,
    pub taste: &'a TourUtility,
    pub style: ExplanationStyle,
    /// The same for a whole turn, so that the plan announced is the plan given.
    pub seed: Seed,
    favourite_route: &'a Route,
    pub favourite: &'a Itinerary,
    /// The utility of `favourite`.
    pub best: f64,
    /// The least utility that this seat accepts now.
    demand: f64,
}

impl<'a> Stance<'a> {
    pub(super) fn new(seat: &'a Tourist, now: &Moment<'a>) -> Self {
        Self {
            me: now.request.seat,
            view: now.view,
            taste: &seat.taste,
            style: seat.style,
            seed: seat.seed.derive("turn", now.request.turn),
            favourite_route: &seat.favourite().route,
            favourite: &seat.favourite().plan,
            best: now.demand.best,
            demand: now.demand.least,
        }
    }

    pub(super) fn utility(&self, plan: &Itinerary) -> f64 {
        self.taste.appraise(plan).utility()
    }

    /// Only the integrative strategy takes the others into account.
    fn is_attentive(&self) -> bool {
        self.taste.profile.strategy == Strategy::Integrative
    }

    pub(super) fn beliefs(&self) -> Vec<Belief> {
        if self.is_attentive() { Belief::all(self.view, &self.taste.ground) } else { Vec::new() }
    }

    fn tried(&self) -> Arc<Tried> {
        self.view.fold(Tried::default, |tried, event| {
            if let Body::VoteOpened { tabled, .. } = &event.body {
                let plan = tabled.proposal.tour();
                tried.days.insert(places(&self.taste.ground.visits(plan)));
                tried.stop_names.extend(plan.stops.iter().map(|stop| stop.name.clone()));
            }
        })
    }

    /// First the favourite. After that, of the days that meet the demand, the one that the others
    /// seem likeliest to accept.
    pub(super) fn offer(&self) -> Itinerary {
        let beliefs = self.beliefs();
        let ground = &self.taste.ground;
        let ruled_out = |place: &usize| beliefs.iter().any(|belief| belief.vetoed[*place]);
        let opening = !Recall::of(self.view).has_offered(self.me);
        if opening && !self.favourite_route.iter().any(ruled_out) {
            return self.favourite.clone();
        }
        let wanted = |place: &usize| beliefs.iter().any(|belief| belief.appeal[*place] > 0.5);
        let mut leads: Vec<usize> = (0..ground.sites.len()).filter(wanted).collect();
        let venture = self.venture();
        leads.extend(venture);
        let tried = self.tried();
        let weights: f64 = beliefs.iter().map(|belief| belief.weight).sum::<f64>().max(1e-9);
        let worth = |visits: &[Visit]| {
            let own = self.taste.appraise_visits(visits).utility();
            if own < self.demand {
                return BELOW_DEMAND + own;
            }
            if !self.is_attentive() {
                return -own;
            }
            let reception = beliefs.iter().map(|b| b.weight * b.reception(visits, ground));
            let places = places(visits);
            let novelty = f64::from(venture.is_some() && places.contains(&venture))
                - f64::from(tried.days.contains(&places));
            reception.sum::<f64>() / weights + SELF_REGARD * own + 0.15 * novelty
        };
        let planner = Planner::new(self.taste);
        let plan = planner.itinerary(&planner.improve(
            self.favourite_route.clone(),
            &leads,
            self.seed,
            worth,
        ));
        if self.utility(&plan) >= self.demand { plan } else { self.favourite.clone() }
    }

    /// Now and then, a place that nobody has proposed.
    pub(super) fn venture(&self) -> Option<usize> {
        let mut dice = self.seed.derive("venture", 0_u8).dice();
        let is_new = |place: &usize| {
            !self.tried().stop_names.contains(&self.taste.ground.place(*place).name)
        };
        (self.is_attentive() && dice.fraction() < self.taste.profile.exploration)
            .then(|| dice.pick(Planner::new(self.taste).options()).copied().filter(is_new))?
    }
}

fn places(visits: &[Visit]) -> Places {
    let mut places: Places = visits.iter().map(|visit| visit.place).collect();
    places.sort_unstable();
    places
}
