//! Turns a drawn day out into a trip of several days, with meals, a base, a booking and limits.

use serde_json::{Value, json};
use tourmeet_core::{Dice, Time};
use tourmeet_itinerary::Place;
use tourmeet_utility::CatalogueIndex;

const BOOKING_TIME: Time = Time::at(19, 30);
/// A diet is drawn only if so many places to eat have its tag.
const LEAST_PLACES_FOR_A_DIET: usize = 4;
const DIET: &str = "vegetarian";

/// Adds the keys of a trip to a drawn scenario, as far as its catalogue has the places for them.
/// They may not all hold together, which the caller checks.
pub(super) fn add_keys(scenario: &mut Value, index: &CatalogueIndex, dice: &mut Dice) {
    let days = index.constraints.day_count();
    let places = index.catalogue.places();
    let meals = || {
        places.iter().enumerate().filter(|(_, place)| place.is_meal() && place.is_for_visiting())
    };
    let has_diet =
        meals().filter(|(_, place)| place.has_tag(DIET)).count() >= LEAST_PLACES_FOR_A_DIET;
    let mut limits = vec![
        json!({"arrives": format!("day 1 {}", Time::at(11 + dice.below(6) as u32, 0))}),
        json!({"leaves": format!("day {days} {}", Time::at(15 + dice.below(4) as u32, 0))}),
        json!({"most_stops": 5 + dice.below(2)}),
    ];
    limits.extend(has_diet.then(|| json!({"needs": [DIET]})));
    let has_child_prices = places.iter().any(|place| place.class_prices.contains_key("child"));
    limits.extend(has_child_prices.then(|| json!({"price_class": "child"})));
    // The first person has no limits, so that someone is there for all of the trip.
    let people = scenario["participants"].as_array_mut().into_iter().flatten().skip(1);
    people.zip(dice.shuffled(limits)).for_each(|(person, limits)| person["limits"] = limits);

    let keys = &mut scenario["constraints"];
    keys["days"] = days.into();
    keys["time_window_end"] = "22:00".into();
    if places.iter().any(|place| place.has_tag(Place::LODGING)) {
        keys["base"] = "any".into();
    }
    if meals().count() > 1 {
        keys["meals"] = json!({"lunch": "12:00-14:30", "dinner": "18:30-20:30"});
    }
    let day = 1 + dice.below(days as usize);
    let can_be_booked = |(at, place): &(usize, &Place)| {
        let hours = &index.facts[*at].hours[day - 1];
        let is_open = hours.openings.iter().any(|one| {
            one.opens <= BOOKING_TIME && BOOKING_TIME + place.usual_stay() <= one.closes
        });
        is_open && hours.are_certain && (!has_diet || place.has_tag(DIET))
    };
    if let Some((_, place)) = dice.pick(&meals().filter(can_be_booked).collect::<Vec<_>>()) {
        keys["bookings"] =
            json!([{"place": place.name, "day": day, "at": BOOKING_TIME.to_string()}]);
    }
}
