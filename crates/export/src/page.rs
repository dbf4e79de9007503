//! A tour's final plan as one page to take along, for a phone or for print. It has nothing of the
//! discussion, and loads nothing from elsewhere.

use serde_json::{Value, json};
use tourmeet_core::names::{count, inert, list};
use tourmeet_itinerary::{Bill, Mode, Point, Stop};

use crate::final_plan::FinalPlan;
use crate::sketch::Sketch;
use crate::templates::render;
use crate::transcript::Transcript;

const DIRECTIONS: &str = "https://www.google.com/maps/dir/?api=1&destination=";
/// The label of the base on a map.
const BASE_PIN: &str = "⌂";

/// Writes a tour's final plan as a self-contained HTML page. An error completes a sentence that starts
/// with the meeting's name.
pub fn plan_page(meeting: &Transcript) -> Result<String, &'static str> {
    let tour = FinalPlan::of(meeting)?;
    let FinalPlan { plan, constraints } = tour;
    let people = meeting.scenario.participants.iter().map(|person| person.name());
    let is_minimum = constraints.is_total_minimum(plan);
    let currency = plan.total_cost(constraints).currency;
    let bill = |name: &str| {
        let bill = plan.bill(constraints.traveller(name), constraints);
        let Bill { stops, fares, lodging, .. } = bill;
        let amounts = [stops, fares, lodging, bill.total()].map(|money| {
            format!(
                "{:.*}",
                currency.decimals() as usize,
                money.amount.round_dp(currency.decimals())
            )
        });
        json!({"name": inert(name), "amounts": amounts})
    };
    let unverified = plan.stops.iter().filter(|stop| constraints.verified_place(stop).is_none());
    let unverified = unverified.map(|stop| {
        format!("{}: not in the catalogue, so check the place, its hours and its price", stop.name)
    });
    let to_confirm: Vec<String> = constraints
        .to_confirm(plan)
        .into_iter()
        .chain(unverified)
        .map(|line| inert(&line))
        .collect();
    let values = json!({
        "title": inert(&meeting.scenario.title),
        "people": inert(&list(people.clone())),
        "length": count(constraints.day_count(), "day"),
        "base": plan.base.as_deref().map(inert),
        "base_directions": tour.base_location().map(|point| directions(point, "")),
        "has_nights": plan.base.is_some() && constraints.days.is_some(),
        "days": (1..=constraints.day_count()).map(|day| tour.day(day)).collect::<Value>(),
        "bills": people.map(bill).collect::<Value>(),
        "currency": currency.code(),
        "is_minimum": is_minimum,
        "to_confirm": to_confirm,
        "unchecked": inert(&constraints.unchecked),
        "credit": tour.credit(),
        "meeting_id": meeting.meeting_id,
        "played_by": inert(&meeting.played_by.replace("rules", "rule-based agents")),
        "is_consensus": meeting.outcome == "consensus",
    });
    Ok(render("plan.html", &values))
}

/// A link to directions from wherever the reader is.
fn directions(to: Point, transport_mode: &str) -> String {
    let mode = transport_mode.parse().ok().map(|mode| match mode {
        Mode::Walk => "&travelmode=walking",
        Mode::Bike => "&travelmode=bicycling",
        Mode::Car => "&travelmode=driving",
        Mode::Transit => "&travelmode=transit",
        _ => "",
    });
    format!("{DIRECTIONS}{:.6},{:.6}{}", to.latitude, to.longitude, mode.unwrap_or_default())
}

impl FinalPlan<'_> {
    fn day(&self, day: u32) -> Value {
        let Self { plan, constraints } = *self;
        let numbered = || (1..).zip(plan.stops_on(day));
        let pins = numbered()
            .filter_map(|(number, (_, stop))| Some((format!("{number}"), self.location(stop)?)));
        let pins =
            self.base_location().map(|point| (BASE_PIN.to_owned(), point)).into_iter().chain(pins);
        let routes: Vec<Vec<Point>> =
            self.routes_on(day).into_iter().map(|(_, points)| points).collect();
        let sentences = |all: Vec<String>| inert(&all.join(" "));
        let date = constraints.only_date().map(|date| date.strftime("%A %-d %B").to_string());
        json!({
            "number": day,
            "title": date.unwrap_or_else(|| constraints.day_title(day)),
            "beginning": sentences(constraints.beginning_of_day(plan, day)),
            "stops": numbered().map(|(number, (index, stop))| self.stop(number, index, stop)).collect::<Value>(),
            "end": sentences(constraints.end_of_day(plan, day)),
            "sketch": Sketch::of(pins.collect(), &routes),
        })
    }

    fn stop(&self, number: u32, index: usize, stop: &Stop) -> Value {
        let Self { plan, constraints } = *self;
        let fare = (!stop.transport_cost.is_zero()).then(|| format!(", {}", stop.transport_cost));
        let journey = format!("{} {}", stop.travel_time_from_previous, stop.transport_mode);
        let attending = constraints.travellers.iter().filter(|who| who.attends(stop));
        let own_prices = attending.filter_map(|who| {
            let cost = Some(constraints.cost_at(stop, who)).filter(|cost| *cost != stop.cost)?;
            let cost = if cost.is_zero() { "free".into() } else { cost.to_string() };
            Some(format!("{}: {cost}", who.name))
        });
        let prices: Vec<String> =
            [constraints.describe_cost(stop)].into_iter().chain(own_prices).collect();
        json!({
            "number": number,
            "title": inert(&constraints.stop_title(stop)),
            "description": inert(&stop.description),
            "start": stop.start_time.to_string(),
            "end": stop.end_time().to_string(),
            "journey": plan.has_journey_to(index).then(|| inert(&(journey.trim().to_owned() + &fare.unwrap_or_default()))),
            "free_time": constraints.free_time_before(plan, index),
            "prices": inert(&prices.join(" · ")),
            "remarks": constraints.remarks_on(stop).iter().map(|remark| inert(remark)).collect::<Value>(),
            "is_verified": constraints.verified_place(stop).is_some(),
            "directions": self.location(stop).map(|point| directions(point, &stop.transport_mode)),
        })
    }
}
