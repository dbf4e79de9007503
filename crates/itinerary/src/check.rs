//! The constraint checker. A new constraint is a function and a line in [`CHECKS`].

mod places;
mod stop_places;

use std::collections::BTreeSet;

use tourmeet_core::{Money, Time, Violation};

use crate::constraints::Constraints;
use crate::itinerary::Itinerary;
use crate::stop::Stop;
use places::{closed, repeated_stop, too_far, unknown_place, wrong_price};
use stop_places::StopPlaces;

/// What one check finds. Each fault has the index of its stop, unless it concerns the whole plan,
/// and a sentence that a model can act on.
type Faults = Vec<(Option<usize>, String)>;
type Check = fn(&CheckedPlan) -> Faults;

const CHECKS: &[(&str, Check)] = &[
    ("empty", empty),
    ("starts_early", starts_early),
    ("ends_late", ends_late),
    ("overlap", overlap),
    ("no_stay", no_stay),
    ("over_budget", over_budget),
    ("unknown_currency", unknown_currency),
    ("unknown_place", unknown_place),
    ("repeated_stop", repeated_stop),
    ("closed", closed),
    ("too_far", too_far),
    ("wrong_price", wrong_price),
];

/// The plan that is being checked, with all that a check may need.
struct CheckedPlan<'a> {
    itinerary: &'a Itinerary,
    stops: &'a [Stop],
    /// For each stop, the places of the catalogue that it involves.
    places_by_stop: Vec<StopPlaces<'a>>,
    constraints: &'a Constraints,
}

pub(crate) fn violations(itinerary: &Itinerary, constraints: &Constraints) -> Vec<Violation> {
    let places_by_stop =
        itinerary.stops.iter().map(|stop| StopPlaces::of(stop, constraints)).collect();
    let plan = CheckedPlan { itinerary, stops: &itinerary.stops, places_by_stop, constraints };
    let run = |(code, check): &(&str, Check)| {
        let code = code.to_string();
        check(&plan).into_iter().map(move |(index, message)| {
            let stop = index.map(|index| index as u32 + 1);
            Violation { code: code.clone(), stop, message }
        })
    };
    CHECKS.iter().flat_map(run).collect()
}

impl CheckedPlan<'_> {
    fn each_stop(&self, mut check: impl FnMut(usize, &Stop) -> Option<String>) -> Faults {
        let fault_at = |(index, stop): (usize, &Stop)| {
            let fault = check(index, stop)?;
            Some((Some(index), format!("Stop {} ({}) {fault}", index + 1, stop.name)))
        };
        self.stops.iter().enumerate().filter_map(fault_at).collect()
    }

    fn is_last(&self, index: usize) -> bool {
        index + 1 == self.stops.len()
    }
}

fn empty(plan: &CheckedPlan) -> Faults {
    let message = || (None, "The plan has no stops. Add at least one.".to_owned());
    plan.stops.is_empty().then(message).into_iter().collect()
}

fn starts_early(plan: &CheckedPlan) -> Faults {
    plan.each_stop(|index, stop| {
        let start = plan.constraints.time_window_start?;
        let arrival = stop.start_time;
        (index == 0 && arrival < start)
            .then(|| format!("starts at {arrival}, which is too early. Start at {start} or later."))
    })
}

fn ends_late(plan: &CheckedPlan) -> Faults {
    plan.each_stop(|index, stop| {
        let one_day_later = plan.itinerary.starts_at()? + Time::DAY;
        let limit = plan.constraints.window_end().unwrap_or(one_day_later);
        let end = stop.end_time();
        let over = end.since(limit);
        (plan.is_last(index) && end > limit).then(|| {
            let day = if end.day() > limit.day() { " on a later day" } else { "" };
            let why = if limit == one_day_later { ", a whole day from the start" } else { "" };
            format!(
                "ends at {end}{day}, after {limit}{why}. Save {over}: drop a stop or shorten stays."
            )
        })
    })
}

fn overlap(plan: &CheckedPlan) -> Faults {
    plan.each_stop(|index, stop| {
        let left = plan.stops[index.checked_sub(1)?].end_time();
        let travel = stop.travel_time_from_previous;
        let arrival = stop.start_time;
        let earliest = left + travel;
        (arrival < earliest).then(|| {
            format!(
                "starts at {arrival}, but the stop before ends at {left} and the journey takes \
                 {travel}. Start it at {earliest} or later."
            )
        })
    })
}

fn no_stay(plan: &CheckedPlan) -> Faults {
    let visits_nothing = plan.stops.iter().all(|stop| stop.stay_duration.0 == 0);
    plan.each_stop(|index, stop| {
        (stop.stay_duration.0 == 0 && (visits_nothing || index > 0 && !plan.is_last(index)))
            .then(|| "has a stay of 0 min. Give it some time, or drop it.".to_owned())
    })
}

fn over_budget(plan: &CheckedPlan) -> Faults {
    let total = plan.itinerary.total_cost(plan.constraints);
    let exceeded = plan.constraints.budget.filter(|budget| total.amount > budget.amount);
    let message = |budget: Money| {
        let smallest_coin = rust_decimal::Decimal::new(1, budget.currency.decimals());
        let over = (total.amount - budget.amount).max(smallest_coin);
        let over = Money::new(over, budget.currency);
        let fault = format!("Stops and fares cost {total}, over the budget of {budget}.");
        (None, format!("{fault} Save {over}: drop a stop or choose a cheaper one."))
    };
    exceeded.map(message).into_iter().collect()
}

fn unknown_currency(plan: &CheckedPlan) -> Faults {
    let currency = plan.itinerary.currency(plan.constraints);
    plan.each_stop(|_, stop| {
        let unknown: BTreeSet<&str> = [stop.cost, stop.transport_cost]
            .into_iter()
            .filter(|paid| plan.constraints.convert(*paid, currency).is_none())
            .map(|paid| paid.currency.code())
            .collect();
        (!unknown.is_empty()).then(|| {
            let unknown = tourmeet_core::names::list(unknown);
            format!("has a cost in {unknown}, with no exchange rate. Give it in {currency}.")
        })
    })
}
