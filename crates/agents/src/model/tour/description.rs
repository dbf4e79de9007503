//! An itinerary as a prompt shows it.

use tourmeet_core::names;
use tourmeet_itinerary::{Constraints, Itinerary, Stop};

use crate::model::history::quote;

pub(super) fn describe(plan: &Itinerary, constraints: &Constraints) -> String {
    let base = plan.base.iter().map(|base| format!("Base: {}\n", names::one_line(base)));
    let mut text: String = base.collect();
    let mut day = None;
    for (index, stop) in plan.stops.iter().enumerate() {
        if std::mem::replace(&mut day, stop.day) != stop.day {
            text += &format!("{}:\n", constraints.day_title(stop.trip_day()));
        }
        text += &describe_stop(index, stop, plan.has_journey_to(index), constraints);
    }
    let total =
        constraints.describe_bills(plan).unwrap_or_else(|| constraints.describe_total(plan));
    format!("{text}Total: {total}")
}

fn describe_stop(
    index: usize,
    stop: &Stop,
    has_journey: bool,
    constraints: &Constraints,
) -> String {
    let name = names::one_line(&constraints.stop_title_with_people(stop));
    let from = stop.start_time;
    let to = stop.end_time();
    let cost = if constraints.is_price_unknown(stop) {
        constraints.describe_cost(stop)
    } else {
        stop.cost.to_string()
    };
    let mut line = format!("{}. {from}-{to} {name}, {cost}", index + 1);
    let journey = [
        has_journey.then(|| stop.travel_time_from_previous.to_string()),
        (has_journey && !stop.transport_mode.is_empty())
            .then(|| names::one_line(&stop.transport_mode)),
        (!stop.transport_cost.is_zero()).then(|| format!("fare {}", stop.transport_cost)),
    ];
    let journey: Vec<String> = journey.into_iter().flatten().collect();
    if !journey.is_empty() {
        line += &format!(" (getting there: {})", journey.join(", "));
    }
    // A trip's plan is repeated in every prompt, so it goes without the catalogue's own descriptions.
    let is_listed = constraints.days.is_some()
        && constraints.place_of(stop).is_some_and(|place| place.description == stop.description);
    if !(stop.description.is_empty() || is_listed) {
        line += &format!(": {}", quote(&stop.description));
    }
    line + "\n"
}
