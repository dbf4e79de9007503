//! Mediating a tour. The mediator uses only the stops that people have proposed.

use std::collections::BTreeSet;

use tourmeet_core::{Body, Event, Minutes, Money, Proposal, Time, View, Wish, names};
use tourmeet_itinerary::{Constraints, Itinerary, Leg, Stop};
use tourmeet_subject::Offer;

use crate::ledger::Ledger;

/// A meal that was proposed for 13:00 may come this much earlier.
const MEAL_LEEWAY: Minutes = Minutes(60);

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

/// A new plan made from the plans that people back. They take turns to have one of their stops put
/// in, starting with those that were asked for and are most shared, as long as the day stays valid.
/// Whatever anyone has ruled out aloud is left out.
pub(super) fn compromise(constraints: &Constraints, view: &View<Offer>) -> Option<Itinerary> {
    let ledger = Ledger::of(view);
    let backers =
        |stop: &Stop| backed_plans(&ledger).filter(|plan| has(plan, stop, constraints)).count();
    let history = view.fold(History::default, |history, event| history.add(event, constraints));
    let is_among = |stop: &Stop, names: &BTreeSet<String>| {
        names.iter().any(|name| is_named(stop, name, constraints))
    };
    let mut picks: Vec<(usize, &Stop)> = Vec::new();
    for plan in backed_plans(&ledger) {
        let mut own: Vec<&Stop> =
            plan.stops.iter().filter(|stop| stop.stay_duration.0 > 0).collect();
        own.retain(|stop| !is_among(stop, &history.ruled_out));
        own.sort_by_cached_key(|stop| {
            std::cmp::Reverse((is_among(stop, &history.asked_for), backers(stop)))
        });
        picks.extend(own.into_iter().enumerate());
    }
    picks.sort_by_key(|(rank, _)| *rank);
    let mut chosen: Vec<&Stop> = Vec::new();
    let mut plans: Vec<Itinerary> = Vec::new();
    for (_, stop) in picks {
        if plans.last().is_some_and(|plan| has(plan, stop, constraints)) {
            continue;
        }
        let inserted =
            (0..=chosen.len()).map(|at| [&chosen[..at], &[stop], &chosen[at..]].concat());
        let valid = inserted
            .map(|order| (timed(&order, constraints), order))
            .filter(|(plan, _)| plan.violations(constraints).is_empty());
        if let Some((plan, order)) = valid.min_by_key(|(plan, _)| plan.ends_at()) {
            chosen = order;
            plans.push(plan);
        }
    }
    plans.into_iter().rfind(|plan| !history.days.contains(&places(plan, constraints)))
}

fn is_named(stop: &Stop, name: &str, constraints: &Constraints) -> bool {
    let is_tagged =
        constraints.place_of(stop).is_some_and(|place| place.tags.iter().any(|tag| tag == name));
    is_tagged || constraints.stop_key(stop) == constraints.place_key(name)
}

/// Schedules stops in a new order. Each keeps its stay, price and fare, and the journeys between
/// new neighbours are estimated.
fn timed(order: &[&Stop], constraints: &Constraints) -> Itinerary {
    let mut stops: Vec<Stop> = Vec::new();
    for proposed in order {
        let mut stop = (*proposed).clone();
        let place = constraints.place_of(proposed);
        let mut ready = constraints.day_start();
        if let Some(last) = stops.last() {
            let leg = Leg::between(
                constraints.place_of(last).and_then(|last| last.location),
                place.and_then(|place| place.location),
            );
            stop.travel_time_from_previous = leg.time;
            stop.transport_mode = leg.mode().into();
            if let Some(fare) = place.and_then(|place| place.fare) {
                stop.transport_cost = if leg.on_foot { Money::zero(fare.currency) } else { fare };
            }
            ready = last.end_time() + leg.time;
        }
        let words = names::plain(&format!("{} {}", stop.name, stop.description));
        if is_named(&stop, "meal", constraints)
            || words.contains("lunch")
            || words.contains("dinner")
        {
            ready = ready.max(Time(stop.start_time.0.saturating_sub(MEAL_LEEWAY.0)));
        }
        let spans = place
            .and_then(|place| place.hours.as_ref())
            .map(|hours| hours.spans(constraints.travel_date))
            .unwrap_or_default();
        let open =
            spans.iter().find(|(opens, closes)| ready.max(*opens) + stop.stay_duration <= *closes);
        stop.start_time = open.map_or(ready, |(opens, _)| ready.max(*opens));
        stops.push(stop);
    }
    Itinerary { stops }
}
