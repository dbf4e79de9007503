//! The constraint checker. A new constraint is a function and a line in [`CHECKS`].

mod places;

use std::collections::BTreeSet;

use tourmeet_core::{Money, Time, Violation};

use crate::grounding::Grounding;
use crate::{Constraints, Itinerary, Stop};
use places::{closed, repeated_stop, too_far, unknown_place, wrong_price};

/// The index of the stop at fault, if it is one stop, and a sentence that a model can act on.
type Findings = Vec<(Option<usize>, String)>;
type Check = fn(&Plan) -> Findings;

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

struct Plan<'a> {
    itinerary: &'a Itinerary,
    stops: &'a [Stop],
    /// What each stop has to do with the catalogue.
    groundings: Vec<Grounding<'a>>,
    constraints: &'a Constraints,
}

pub(crate) fn violations(itinerary: &Itinerary, constraints: &Constraints) -> Vec<Violation> {
    let groundings = itinerary.stops.iter().map(|stop| Grounding::of(stop, constraints)).collect();
    let plan = Plan { itinerary, stops: &itinerary.stops, groundings, constraints };
    let run = |(code, check): &(&str, Check)| {
        let code = code.to_string();
        check(&plan).into_iter().map(move |(index, message)| {
            let stop = index.map(|index| index as u32 + 1);
            Violation { code: code.clone(), stop, message }
        })
    };
    CHECKS.iter().flat_map(run).collect()
}

impl Plan<'_> {
    fn each_stop(&self, mut check: impl FnMut(usize, &Stop) -> Option<String>) -> Findings {
        let finding = |(index, stop): (usize, &Stop)| {
            let fault = check(index, stop)?;
            Some((Some(index), format!("Stop {} ({}) {fault}", index + 1, stop.name)))
        };
        self.stops.iter().enumerate().filter_map(finding).collect()
    }

    fn is_last(&self, index: usize) -> bool {
        index + 1 == self.stops.len()
    }
}

fn empty(plan: &Plan) -> Findings {
    let message = || (None, "The plan has no stops. Add at least one.".to_owned());
    plan.stops.is_empty().then(message).into_iter().collect()
}

fn starts_early(plan: &Plan) -> Findings {
    plan.each_stop(|index, stop| {
        let (start, arrival) = (plan.constraints.time_window_start?, stop.start_time);
        (index == 0 && arrival < start)
            .then(|| format!("starts at {arrival}, which is too early. Start at {start} or later."))
    })
}

fn ends_late(plan: &Plan) -> Findings {
    plan.each_stop(|index, stop| {
        let a_day_on = plan.itinerary.starts_at()? + Time::DAY;
        let (limit, end) = (plan.constraints.window_end().unwrap_or(a_day_on), stop.end_time());
        let over = end.since(limit);
        (plan.is_last(index) && end > limit).then(|| {
            let day = if end.day() > limit.day() { " on a later day" } else { "" };
            let why = if limit == a_day_on { ", a whole day from the start" } else { "" };
            format!(
                "ends at {end}{day}, after {limit}{why}. Save {over}: drop a stop or shorten stays."
            )
        })
    })
}

fn overlap(plan: &Plan) -> Findings {
    plan.each_stop(|index, stop| {
        let left = plan.stops[index.checked_sub(1)?].end_time();
        let (travel, arrival) = (stop.travel_time_from_previous, stop.start_time);
        let earliest = left + travel;
        (arrival < earliest).then(|| {
            format!(
                "starts at {arrival}, but the stop before ends at {left} and the journey takes \
                 {travel}. Start it at {earliest} or later."
            )
        })
    })
}

fn no_stay(plan: &Plan) -> Findings {
    let visits_nothing = plan.stops.iter().all(|stop| stop.stay_duration.0 == 0);
    plan.each_stop(|index, stop| {
        (stop.stay_duration.0 == 0 && (visits_nothing || index > 0 && !plan.is_last(index)))
            .then(|| "has a stay of 0 min. Give it some time, or drop it.".to_owned())
    })
}

fn over_budget(plan: &Plan) -> Findings {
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

fn unknown_currency(plan: &Plan) -> Findings {
    let currency = plan.constraints.currency_of(plan.itinerary);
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
