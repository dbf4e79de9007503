//! A proposal, with all that can be worked out from it.

use serde::Serialize;
use tourmeet_runner::{
    ByKind, Constraints, Decision, Itinerary, Offer, Outcome, Scenario, SeatId, Tabled,
};
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub(crate) struct Plan {
    /// Empty for a decision.
    stops: Vec<Stop>,
    /// Where each day starts and ends; null if the tour has no base.
    base: Option<String>,
    /// Empty for a decision.
    days: Vec<Day>,
    /// What each person pays, in words; null if all pay `total_cost`, which is otherwise the highest.
    personal_costs: Option<String>,
    /// Empty for a tour.
    choices: Vec<Choice>,
    total_cost: Option<String>,
    /// Whether a price or a fare is unknown, so that the plan may cost more than `total_cost`.
    total_is_minimum: bool,
    /// The hours, prices and fares that the catalogue does not know, with a line for each stop.
    to_confirm: Vec<String>,
    budget: Option<String>,
    /// Of the budget, from 0.
    budget_share: Option<f64>,
    /// The number of the plan that stood before this or, if none did, of the proposal before it.
    compared_with: Option<u32>,
    /// From that, as words to follow "it".
    difference: Option<String>,
    /// In seat order; null without a profile. A seat is told only its own.
    utilities: Vec<Option<f64>>,
}

#[derive(Serialize, ToSchema)]
struct Day {
    /// Counted from 1.
    day: u32,
    title: String,
    /// Sentences on leaving the base, and on who arrives.
    beginning: Vec<String>,
    /// Sentences on who leaves, and on getting back to the base.
    end: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct Stop {
    name: String,
    /// The day of the trip, counted from 1.
    day: u32,
    /// The names of those who go; empty if everyone does.
    who: Vec<String>,
    /// What is special about it, such as `dinner`, `booked` or `only Ana`.
    remarks: Vec<String>,
    /// Whether the journey to it is part of the plan, which that to a day's first stop may not be.
    has_journey: bool,
    /// The place in the catalogue that it was checked against; null if the stop is unverified.
    place: Option<String>,
    description: String,
    start_time: String,
    end_time: String,
    /// In minutes, like the next two.
    stay_duration: u32,
    travel_time_from_previous: u32,
    /// Between when the group could be there and `start_time`.
    wait: u32,
    cost: String,
    /// Whether `cost` is zero only because the catalogue has no price for the place.
    price_unknown: bool,
    /// Whether `cost` is only the least that the catalogue says a visit costs.
    price_is_minimum: bool,
    /// Whether the catalogue lacks the place's hours, or is not sure of them.
    hours_unknown: bool,
    transport_mode: String,
    transport_cost: String,
    in_catalogue: bool,
    latitude: Option<f64>,
    longitude: Option<f64>,
}

#[derive(Serialize, ToSchema)]
struct Choice {
    issue: String,
    option: String,
}

impl Plan {
    pub(crate) fn of(
        offer: &Offer,
        base: Option<&Tabled<Offer>>,
        scenario: &Scenario,
        utilities: Vec<Option<f64>>,
        viewer: Option<SeatId>,
    ) -> Self {
        let matter = scenario.matter();
        let total = offer.total_cost(&matter);
        let (stops, choices, budget) = match offer.by_kind(&matter) {
            Some(ByKind::Tour(itinerary, constraints)) => {
                (stops(itinerary, constraints), Vec::new(), constraints.budget)
            }
            Some(ByKind::Decision(outcome, decision)) => {
                (Vec::new(), choices(outcome, decision), decision.budget_as_money())
            }
            // A plan is read as its scenario's kind, so the two cannot differ.
            None => Default::default(),
        };
        let tour = offer.as_tour();
        let share = total.zip(budget).map(|(total, all)| total.approximate() / all.approximate());
        let told = |(at, utility): (usize, Option<f64>)| {
            utility.filter(|_| viewer.is_none_or(|own| own.index() == at))
        };
        Self {
            stops,
            base: tour.and_then(|plan| plan.base.clone()),
            days: tour.map(|plan| days(plan, &scenario.constraints)).unwrap_or_default(),
            personal_costs: tour.and_then(|plan| scenario.constraints.describe_bills(plan)),
            choices,
            total_cost: total.map(|total| total.to_string()),
            total_is_minimum: tour.is_some_and(|plan| scenario.constraints.is_total_minimum(plan)),
            to_confirm: tour.map(|plan| scenario.constraints.to_confirm(plan)).unwrap_or_default(),
            budget: budget.map(|budget| budget.to_string()),
            budget_share: share.filter(|share| share.is_finite()),
            compared_with: base.map(|base| base.number),
            difference: base.map(|base| offer.difference(&base.proposal, &matter)),
            utilities: utilities.into_iter().enumerate().map(told).collect(),
        }
    }
}

fn choices(outcome: &Outcome, decision: &Decision) -> Vec<Choice> {
    let choice = |term| Choice {
        issue: decision.issue_of(term).into(),
        option: decision.option(term).name.clone(),
    };
    outcome.terms().map(choice).collect()
}

fn days(itinerary: &Itinerary, constraints: &Constraints) -> Vec<Day> {
    let day = |day| Day {
        day,
        title: constraints.day_title(day),
        beginning: constraints.beginning_of_day(itinerary, day),
        end: constraints.end_of_day(itinerary, day),
    };
    (1..=constraints.day_count()).map(day).collect()
}

fn stops(itinerary: &Itinerary, constraints: &Constraints) -> Vec<Stop> {
    let stop = |(index, stop): (usize, &tourmeet_runner::Stop)| {
        let place = constraints.place_of(stop);
        let location = place.and_then(|place| place.location);
        let wait = constraints.wait_before(itinerary, index);
        Stop {
            name: stop.name.clone(),
            day: stop.trip_day(),
            who: stop.who.clone(),
            remarks: constraints.remarks_on(stop),
            has_journey: itinerary.has_journey_to(index),
            place: constraints.verified_place(stop).map(|place| place.name.clone()),
            description: stop.description.clone(),
            start_time: stop.start_time.clock().to_string(),
            end_time: stop.end_time().clock().to_string(),
            stay_duration: stop.stay_duration.0,
            travel_time_from_previous: stop.travel_time_from_previous.0,
            wait: wait.unwrap_or(stop.start_time.since(constraints.day_start())).0,
            cost: stop.cost.exactly(),
            price_unknown: constraints.is_price_unknown(stop),
            price_is_minimum: constraints.is_price_minimum(stop),
            hours_unknown: constraints.are_hours_unknown(stop),
            transport_mode: stop.transport_mode.clone(),
            transport_cost: stop.transport_cost.exactly(),
            in_catalogue: place.is_some(),
            latitude: location.map(|point| point.latitude),
            longitude: location.map(|point| point.longitude),
        }
    };
    itinerary.stops.iter().enumerate().map(stop).collect()
}
