//! Checks that the planner can make a plan for a tour, and otherwise finds what is in its way.

use std::sync::Arc;

use tourmeet_bargaining::RuleSeat;
use tourmeet_core::names;
use tourmeet_itinerary::{Constraints, Limits};
use tourmeet_subject::Matter;
use tourmeet_utility::{Profile, Utilities};

use super::Context;
use super::cache::catalogue_address;

/// A key, and how to take it away.
type Removal<T> = (&'static str, fn(&mut T));

const CONSTRAINT_REMOVALS: [Removal<Constraints>; 4] = [
    ("budget", |trip| trip.budget = None),
    ("base", |trip| trip.base = None),
    ("meals", |trip| trip.meals.clear()),
    ("bookings", |trip| trip.bookings.clear()),
];
const LIMIT_REMOVALS: [Removal<Limits>; 5] = [
    ("budget", |limits| limits.budget = None),
    ("arrives", |limits| limits.arrives = None),
    ("leaves", |limits| limits.leaves = None),
    ("needs", |limits| limits.needs.clear()),
    ("most_stops", |limits| limits.most_stops = None),
];

/// A missing exchange rate has its own fault or notice, which says better why no plan can be made.
pub(super) fn lacks_a_rate(constraints: &Constraints) -> bool {
    let currencies = constraints.places.iter().flat_map(|catalogue| catalogue.currencies());
    let mut rated = currencies.filter(|currency| *currency != constraints.home_currency());
    rated.any(|currency| !constraints.exchange_rates.contains_key(&currency))
}

/// Whether the planner can make a valid plan for this person. Of their profile, only the vetoes matter.
pub(super) fn can_plan(profile: &Profile, constraints: &Constraints, context: &Context) -> bool {
    let key = (catalogue_address(constraints), fingerprint(constraints), profile.vetoes.clone());
    context.cache.can_plan.get_or(key, || {
        let matter = Matter::Tour(Arc::new(constraints.clone()));
        Utilities::new(&matter, [("", Some(profile))].into_iter())
            .0
            .iter()
            .flatten()
            .all(RuleSeat::can_plan)
    })
}

/// A text that tells apart two sets of constraints which have the same catalogue.
fn fingerprint(constraints: &Constraints) -> String {
    let mut without_catalogue = constraints.clone();
    without_catalogue.places = None;
    without_catalogue.travel_times = None;
    format!("{without_catalogue:?}")
}

/// Why the planner can make no plan for a trip, or none if it can. It names each key without which
/// there would be one.
pub(super) fn obstacle(trip: &Constraints, context: &Context) -> Option<String> {
    let has_a_plan = |trip: &Constraints| can_plan(&Profile::default(), trip, context);
    if has_a_plan(trip) {
        return None;
    }
    let mut keys = Vec::new();
    for (key, remove) in CONSTRAINT_REMOVALS {
        let mut looser = trip.clone();
        remove(&mut looser);
        keys.extend(has_a_plan(&looser).then(|| format!("`{key}`")));
    }
    for (key, remove) in LIMIT_REMOVALS {
        let mut looser = trip.clone();
        looser.travellers.iter_mut().for_each(|who| remove(&mut who.limits));
        let pairs = trip.travellers.iter().zip(&looser.travellers);
        let owners =
            pairs.filter(|(old, new)| old != new).map(|(who, _)| format!("{}'s", who.name));
        keys.extend(has_a_plan(&looser).then(|| format!("{} `{key}`", names::list(owners))));
    }
    let assumes = if trip.subgroups && !trip.bookings.is_empty() {
        "the usual stays and journeys, and with everyone at each booking"
    } else {
        "the usual stays and journeys"
    };
    let fix = if keys.is_empty() {
        "loosen the hours, meals, bookings, budgets or limits".into()
    } else {
        format!("it finds one without {}", keys.join(", or without "))
    };
    Some(format!("the planner finds no plan with {assumes}; {fix}"))
}
