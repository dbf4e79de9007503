//! Bargaining over a tour.

mod beliefs;
mod planner;
mod reasons;
mod stance;
mod words;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use smallvec::SmallVec;
use tourmeet_core::{ExplanationStyle, SeatId, Seed, Speech};
use tourmeet_itinerary::Itinerary;
use tourmeet_subject::Offer;
use tourmeet_utility::{TourUtility, Visit, reaches};

use super::recall::Recall;
use super::{Bargainer, Moment, approval};
use planner::{Planner, Route};
use stance::Stance;

pub(super) struct Tourist {
    taste: Arc<TourUtility>,
    style: ExplanationStyle,
    seed: Seed,
    /// The best day found for this person alone. It follows from the seed, so it is not state.
    favourite: OnceLock<Favourite>,
    /// Saves searching again for the plan that it has just announced.
    latest_offer: Mutex<Option<(Occasion, Itinerary)>>,
}

/// All that an offer depends on: the turn, the demand, and how much the others have done.
type Occasion = (u32, f64, usize);

#[derive(Default)]
struct Favourite {
    route: Route,
    plan: Itinerary,
    /// None if there is no day at all, or none above the reservation.
    utility: Option<f64>,
}

pub(super) fn has_options(taste: &TourUtility) -> bool {
    Planner::new(taste).has_options()
}

impl Tourist {
    pub(super) fn new(taste: Arc<TourUtility>, style: ExplanationStyle, seed: Seed) -> Self {
        Self { taste, style, seed, favourite: OnceLock::new(), latest_offer: Mutex::default() }
    }

    fn favourite(&self) -> &Favourite {
        self.favourite.get_or_init(|| {
            let planner = Planner::new(&self.taste);
            let Some(route) = planner.favourite(self.seed.derive("favourite", 0_u8)) else {
                return Favourite::default();
            };
            let plan = planner.itinerary(&route);
            let utility = Some(self.taste.appraise(&plan).utility())
                .filter(|best| reaches(*best, self.taste.profile.reservation));
            Favourite { route, plan, utility }
        })
    }
}

impl Bargainer for Tourist {
    fn best(&self) -> Option<f64> {
        self.favourite().utility
    }

    fn offer(&self, now: &Moment) -> Offer {
        let occasion = (now.request.turn, now.demand.least, Recall::of(now.view).events_by_others);
        let mut latest = self.latest_offer.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|(then, _)| *then != occasion);
        let (_, plan) = latest.get_or_insert_with(|| (occasion, Stance::new(self, now).offer()));
        Offer::Tour(plan.clone())
    }

    fn present(&self, offer: &Offer, now: &Moment) -> Speech {
        Stance::new(self, now).present(offer.tour())
    }

    fn approve(&self, offer: &Offer, current: bool, now: &Moment) -> Speech {
        let stance = Stance::new(self, now);
        if current { stance.settle_for(offer.tour()) } else { stance.approve(offer.tour()) }
    }

    fn object_to(&self, offer: &Offer, now: &Moment) -> Speech {
        Stance::new(self, now).object_to(offer.tour())
    }

    fn state_wishes(&self, now: &Moment) -> Speech {
        Stance::new(self, now).state_wishes()
    }

    /// To someone who turned down this seat's last offer, and has not yet said what they want.
    fn question(&self, now: &Moment) -> Option<(SeatId, Speech)> {
        let recall = Recall::of(now.view);
        let ballots = recall.ballots_on_own_offer.iter();
        let mut against =
            ballots.filter(|(_, ballot)| approval(*ballot) < 0.0).map(|(seat, _)| *seat);
        let target =
            against.find(|seat| *seat != now.request.seat && !recall.asked.contains(seat))?;
        Some((target, Stance::new(self, now).question(target)))
    }
}

/// The day with most welfare that a local search finds, among those with no veto and nobody below
/// their entry in `floors`. It starts from the places of `start`.
pub fn best_tour(
    tastes: &[&TourUtility],
    floors: &[f64],
    start: &Itinerary,
    seed: Seed,
) -> Option<Itinerary> {
    let planner = Planner::for_group(tastes)?;
    let catalogue = &tastes[0].ground.catalogue;
    let places = start.stops.iter().filter_map(|stop| catalogue.position_of(stop));
    let route = planner.usable(places.collect());
    let shortfall = |utilities: &[f64]| {
        utilities.iter().zip(floors).map(|(utility, floor)| (floor - utility).max(0.0)).sum::<f64>()
    };
    let worth = |visits: &[Visit]| {
        let utilities: SmallVec<[f64; 16]> =
            tastes.iter().map(|taste| taste.appraise_visits(visits).utility()).collect();
        let short = shortfall(&utilities);
        utilities.iter().sum::<f64>() - 3.0 * short - if short > 0.0 { 0.1 } else { 0.0 }
    };
    let leads: Vec<usize> = tastes.iter().flat_map(|taste| taste.must_see()).copied().collect();
    let plan = planner.itinerary(&planner.improve(route, &leads, seed, worth));
    let utilities: Vec<f64> = tastes.iter().map(|taste| taste.appraise(&plan).utility()).collect();
    (shortfall(&utilities) == 0.0).then_some(plan)
}
