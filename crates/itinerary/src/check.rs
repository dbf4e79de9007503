//! The constraint checker. A new constraint is a function and a line in [`CHECKS`].

mod days;
mod people;
mod places;
mod stop_places;
mod trip;

use std::borrow::Cow;
use std::collections::BTreeSet;

use tourmeet_core::{Money, Time, Violation};

use crate::constraints::Constraints;
use crate::itinerary::Itinerary;
use crate::place::Place;
use crate::stop::Stop;
use Scope::{PersonalDay, WholePlan};
use places::{closed, repeated_stop, too_far, unknown_place, wrong_price};
use stop_places::StopPlaces;

/// What one check finds. Each fault has the index of its stop, unless it concerns the whole plan,
/// and a sentence that a model can act on.
type Faults = Vec<(Option<usize>, String)>;
type Check = fn(&CheckedPlan) -> Faults;

/// Which stops a check is given.
enum Scope {
    WholePlan,
    /// Those that one person attends on one day. The check runs on every such list.
    PersonalDay,
}

const CHECKS: &[(&str, Scope, Check)] = &[
    ("empty", WholePlan, empty),
    ("empty_day", WholePlan, trip::empty_day),
    ("starts_early", PersonalDay, starts_early),
    ("ends_late", PersonalDay, ends_late),
    ("ends_late", WholePlan, trip::after_last_day),
    ("overlap", PersonalDay, overlap),
    ("no_stay", PersonalDay, no_stay),
    ("over_budget", WholePlan, over_budget),
    ("unknown_currency", WholePlan, unknown_currency),
    ("unknown_place", WholePlan, unknown_place),
    ("repeated_stop", WholePlan, repeated_stop),
    ("closed", WholePlan, closed),
    ("too_far", PersonalDay, too_far),
    ("wrong_price", WholePlan, wrong_price),
    ("away_from_base", WholePlan, trip::wrong_base),
    ("away_from_base", WholePlan, trip::too_far_from_base),
    ("away_from_base", WholePlan, trip::back_late),
    ("missed_meal", WholePlan, trip::missed_meal),
    ("missed_booking", WholePlan, trip::missed_booking),
    ("absent", WholePlan, people::absent),
    ("left_out", WholePlan, people::left_out_of_stop),
    ("left_out", WholePlan, people::left_out_of_day),
    ("over_personal_budget", WholePlan, people::over_personal_budget),
    ("unmet_need", WholePlan, people::unmet_need),
    ("unmet_need", WholePlan, trip::unsuitable_base),
    ("too_many_stops", WholePlan, people::too_many_stops),
];

/// The plan that is being checked, with all that a check may need.
struct CheckedPlan<'a> {
    itinerary: &'a Itinerary,
    /// The stops in the check's scope.
    stops: Cow<'a, [Stop]>,
    /// For each of those, its index in the itinerary.
    indexes: Vec<usize>,
    /// For each of those, the places of the catalogue that it involves.
    places_by_stop: Vec<&'a StopPlaces<'a>>,
    constraints: &'a Constraints,
}

pub(crate) fn violations(itinerary: &Itinerary, constraints: &Constraints) -> Vec<Violation> {
    let places: Vec<StopPlaces> =
        itinerary.stops.iter().map(|stop| StopPlaces::of(stop, constraints)).collect();
    let whole = [CheckedPlan {
        itinerary,
        stops: Cow::Borrowed(&itinerary.stops),
        indexes: (0..places.len()).collect(),
        places_by_stop: places.iter().collect(),
        constraints,
    }];
    let days = whole[0].personal_days();
    let mut violations: Vec<Violation> = Vec::new();
    for (code, scope, check) in CHECKS {
        let parts = match scope {
            WholePlan => &whole[..],
            PersonalDay => &days,
        };
        for (index, message) in parts.iter().flat_map(check) {
            let stop = index.map(|index| index as u32 + 1);
            // People who are together at a stop have the same fault there.
            if !violations.iter().any(|known| known.message == message) {
                violations.push(Violation { code: code.to_string(), stop, message });
            }
        }
    }
    violations
}

/// The places of the catalogue that a stop goes into.
pub(crate) fn visited_places<'a>(stop: &'a Stop, constraints: &'a Constraints) -> Vec<&'a Place> {
    StopPlaces::of(stop, constraints).visited
}

impl CheckedPlan<'_> {
    fn each_stop(&self, mut check: impl FnMut(usize, &Stop) -> Option<String>) -> Faults {
        let fault_at = |(index, stop): (usize, &Stop)| {
            let fault = check(index, stop)?;
            let message = format!("Stop {} ({}) {fault}", self.number(index), stop.name);
            Some((Some(self.indexes[index]), message))
        };
        self.stops.iter().enumerate().filter_map(fault_at).collect()
    }

    /// A stop's number in the whole plan, counted from 1.
    fn number(&self, index: usize) -> usize {
        self.indexes[index] + 1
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
        let one_day_later = plan.stops[0].start_time + Time::DAY;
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

/// The advice for a total that is over a budget in the same currency, or none if it is not.
fn overspent(total: Money, budget: Money) -> Option<String> {
    let smallest_coin = rust_decimal::Decimal::new(1, budget.currency.decimals());
    let over = Money::new((total.amount - budget.amount).max(smallest_coin), budget.currency);
    (total.amount > budget.amount)
        .then(|| format!("Save {over}: drop a stop or choose a cheaper one."))
}

fn over_budget(plan: &CheckedPlan) -> Faults {
    let fault = |budget: Money| {
        let total = plan.itinerary.total_cost(plan.constraints);
        let fix = overspent(total, budget)?;
        let has_nights = plan.constraints.base.is_some() && plan.constraints.days.is_some();
        let items = if has_nights { "Stops, fares and lodging" } else { "Stops and fares" };
        Some((None, format!("{items} cost {total}, over the budget of {budget}. {fix}")))
    };
    plan.constraints.budget.and_then(fault).into_iter().collect()
}

fn unknown_currency(plan: &CheckedPlan) -> Faults {
    let currency = plan.itinerary.currency(plan.constraints);
    let base = plan.constraints.base_of(plan.itinerary);
    let nightly = plan.constraints.party().iter().filter_map(|who| who.price(base?));
    let mut of_base = nightly.chain(base.and_then(|base| base.fare));
    let of_base =
        of_base.find(|paid| plan.constraints.convert(*paid, currency).is_none()).map(|paid| {
            (None, format!("The base has a price in {}, with no exchange rate.", paid.currency))
        });
    let of_stops = plan.each_stop(|_, stop| {
        let attending = plan.constraints.travellers.iter().filter(|who| who.attends(stop));
        let unknown: BTreeSet<&str> = [stop.cost, stop.transport_cost]
            .into_iter()
            .chain(attending.map(|traveller| plan.constraints.cost_at(stop, traveller)))
            .filter(|paid| plan.constraints.convert(*paid, currency).is_none())
            .map(|paid| paid.currency.code())
            .collect();
        (!unknown.is_empty()).then(|| {
            let unknown = tourmeet_core::names::list(unknown);
            format!("has a cost in {unknown}, with no exchange rate. Give it in {currency}.")
        })
    });
    of_stops.into_iter().chain(of_base).collect()
}
