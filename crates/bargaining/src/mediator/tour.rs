//! Mediating a tour. The mediator uses only the stops that people have proposed.

mod proposed_stops;

use std::collections::BTreeSet;
use std::sync::Arc;

use tourmeet_core::{Body, Event, Seed, View, Wish, names};
use tourmeet_itinerary::{Constraints, Itinerary, Place, Stop};
use tourmeet_subject::Offer;
use tourmeet_utility::{CatalogueIndex, TourPlanner, Visit};

use crate::ledger::Ledger;
use proposed_stops::ProposedStops;

const TRIP_STEPS: u64 = 3_000;

/// What has been said and proposed so far.
#[derive(Clone, Default)]
struct History {
    /// The names of the places and tags that someone has ruled out.
    ruled_out: BTreeSet<String>,
    asked_for: BTreeSet<String>,
    /// The places of each proposal.
    days: BTreeSet<BTreeSet<String>>,
}

impl History {
    fn add(&mut self, event: &Event<Offer>, constraints: &Constraints) {
        if let Body::VoteOpened { tabled, .. } = &event.body
            && let Some(plan) = tabled.proposal.as_tour()
        {
            self.days.insert(places(plan, constraints));
        } else if let Body::Acted { speech, .. } | Body::Answered { speech, .. } = &event.body {
            for wish in &speech.wishes {
                if let Wish::Never(name) = wish {
                    self.ruled_out.insert(name.clone());
                } else if let Wish::Include(name) = wish {
                    self.asked_for.insert(name.clone());
                }
            }
        }
    }
}

fn places(plan: &Itinerary, constraints: &Constraints) -> BTreeSet<String> {
    plan.stops.iter().map(|stop| constraints.stop_key(stop)).collect()
}

fn has(plan: &Itinerary, stop: &Stop, constraints: &Constraints) -> bool {
    plan.stops.iter().any(|other| constraints.stop_key(other) == constraints.stop_key(stop))
}

/// The plan that each person backs, in seat order.
fn backed_plans(ledger: &Ledger) -> impl Iterator<Item = &Itinerary> {
    ledger.backed().filter_map(|(_, offer)| offer.as_tour())
}

/// Names the stop of the latest proposal that the fewest people back.
pub(super) fn sticking_point(constraints: &Constraints, view: &View<Offer>) -> String {
    let ledger = Ledger::of(view);
    let repeated = view.proposals().next_back();
    let backers =
        |stop: &&Stop| backed_plans(&ledger).filter(|plan| has(plan, stop, constraints)).count();
    let stops = repeated
        .and_then(|tabled| tabled.proposal.as_tour())
        .into_iter()
        .flat_map(|plan| &plan.stops);
    match stops.min_by_key(backers).map(|stop| (stop, backers(&stop))) {
        Some((stop, backers)) if backers < view.members.len() => {
            format!(
                "The sticking point is {}, which {backers} of {} of you back.",
                stop.name,
                view.members.len()
            )
        }
        _ => "You agree on the places, and differ on their order, times or cost.".into(),
    }
}

/// A new plan made from the stops of the plans that people back. It gives each of those plans as
/// fair a share as it can, and favours the stops that were asked for. Whatever anyone has ruled out
/// aloud is left out.
pub(super) fn compromise(constraints: &Arc<Constraints>, view: &View<Offer>) -> Option<Itinerary> {
    let ledger = Ledger::of(view);
    let history = view.fold(History::default, |history, event| history.add(event, constraints));
    let is_among = |stop: &Stop, names: &BTreeSet<String>| {
        names.iter().any(|name| is_named(stop, name, constraints))
    };
    let mut keys: Vec<String> = Vec::new();
    let mut stops: Vec<&Stop> = Vec::new();
    // For each backed plan, the positions in `stops` of its own.
    let mut backed: Vec<Vec<usize>> = Vec::new();
    for plan in backed_plans(&ledger) {
        let usable = plan
            .stops
            .iter()
            .filter(|stop| stop.stay_duration.0 > 0 && !is_among(stop, &history.ruled_out));
        let position = |stop| {
            let key = constraints.stop_key(stop);
            keys.iter().position(|known| *known == key).unwrap_or_else(|| {
                keys.push(key);
                stops.push(stop);
                stops.len() - 1
            })
        };
        backed.push(usable.map(position).collect());
    }
    let worth: Vec<f64> =
        stops.iter().map(|stop| 1.0 + f64::from(is_among(stop, &history.asked_for))).collect();
    let backers = |stop: usize| backed.iter().filter(|own| own.contains(&stop)).count() as f64;
    let scores: Vec<f64> = (0..stops.len()).map(|stop| worth[stop] * backers(stop)).collect();
    // The square root makes one more stop count for most in the plan that has had fewest.
    let fairness = |chosen: &[usize]| {
        let share = |own: &Vec<usize>| {
            let kept: f64 =
                own.iter().filter(|stop| chosen.contains(stop)).map(|stop| worth[*stop]).sum();
            (kept / own.iter().map(|stop| worth[*stop]).sum::<f64>().max(1.0)).sqrt()
        };
        backed.iter().map(share).sum::<f64>() / backed.len() as f64
    };
    let is_new = |chosen: &[usize]| {
        !history
            .days
            .contains(&chosen.iter().map(|stop| keys[*stop].clone()).collect::<BTreeSet<_>>())
    };
    let is_meal = |stop: &Stop| {
        let words = names::plain(&format!("{} {}", stop.name, stop.description));
        is_named(stop, Place::MEAL, constraints)
            || words.contains("lunch")
            || words.contains("dinner")
    };
    if constraints.is_trip() {
        return trip_through(&stops, &scores, fairness, is_new, constraints);
    }
    ProposedStops::new(&stops, is_meal, constraints).best_plan(&scores, fairness, is_new)
}

/// The trip that `rate` puts highest, if `is_allowed` accepts it. Both are given the positions in
/// `stops` of the places that it visits. The planner makes it from the catalogue, so a stop at any other
/// place is left out.
fn trip_through(
    stops: &[&Stop],
    scores: &[f64],
    rate: impl Fn(&[usize]) -> f64,
    is_allowed: impl Fn(&[usize]) -> bool,
    constraints: &Arc<Constraints>,
) -> Option<Itinerary> {
    let index = CatalogueIndex::new(constraints.clone());
    let places: Vec<Option<usize>> =
        stops.iter().map(|stop| index.catalogue.position_of(stop)).collect();
    let stop_at = |place: usize| places.iter().position(|one| *one == Some(place));
    let chosen = |visits: &[Visit]| -> Vec<usize> {
        visits
            .iter()
            .filter(|visit| visit.is_stop())
            .filter_map(|visit| stop_at(visit.place?))
            .collect()
    };
    let listed: Vec<usize> = places.iter().flatten().copied().collect();
    let planner = TourPlanner::among(&index, &listed, |place| {
        stop_at(place).map_or(0.0, |stop| scores[stop])
    });
    let visits = planner.search(&[], TRIP_STEPS, Seed(0), |visits| {
        let stops = chosen(visits);
        // The planner may use any place to eat, but someone may have ruled out one that nobody backs.
        let unproposed = visits.iter().filter(|visit| visit.is_stop()).count() - stops.len();
        rate(&stops) - index.wasted_time(visits) - unproposed as f64
    });
    (!visits.is_empty() && is_allowed(&chosen(&visits))).then(|| index.itinerary(&visits))
}

fn is_named(stop: &Stop, name: &str, constraints: &Constraints) -> bool {
    let is_tagged =
        constraints.place_of(stop).is_some_and(|place| place.tags.iter().any(|tag| tag == name));
    is_tagged || constraints.stop_key(stop) == constraints.place_key(name)
}
