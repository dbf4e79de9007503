//! The keys with which an editor opens on a plan.

use serde_json::{Value, json};
use tourmeet_core::{Dice, Seed};
use tourmeet_itinerary::Arrivals;
use tourmeet_scenario::{Example, Scenario};

use crate::read;

const PLANS: u64 = 150;

/// Stops in and out of the catalogue, each with some values of its own.
fn draw_plan(scenario: &Scenario, dice: &mut Dice) -> Value {
    let places = scenario.constraints.places.as_ref().expect("a catalogue").places();
    let days = scenario.constraints.day_count();
    let mut stops = Vec::new();
    for (day, hour) in (1..=days).flat_map(|day| [9, 12, 15].map(|hour| (day, hour))) {
        let mut stop = match dice.fraction() < 0.8 {
            true => json!({"name": dice.pick(places).map(|place| &place.name)}),
            false => json!({"name": "A picnic", "stay_duration": 40, "cost": "3.10 EUR"}),
        };
        let own_values = [
            json!({"cost": dice.pick(&["0 EUR", "7.35 EUR", "12 EUR"])}),
            json!({"stay_duration": dice.pick(&[20, 45, 95])}),
            json!({"start_time": format!("{hour}:35")}),
            json!({"description": "Book ahead."}),
            json!({"transport_mode": "taxi", "transport_cost": "11.55 EUR", "travel_time_from_previous": 17}),
            json!({"transport_mode": "walk"}),
        ];
        for own in own_values.iter().filter(|_| dice.fraction() < 0.3) {
            for (key, value) in own.as_object().expect("keys") {
                stop[key] = value.clone();
            }
        }
        if days > 1 {
            stop["day"] = json!(day);
        }
        stops.push(stop);
    }
    json!({"stops": stops})
}

#[test]
fn any_drawn_plan_that_is_opened_and_left_untouched_is_the_same_plan() {
    for (example, arrivals) in [
        (Example::Lisbon, Arrivals::Computed),
        (Example::Lisbon, Arrivals::Planned),
        (Example::Trip, Arrivals::Computed),
        (Example::Trip, Arrivals::Planned),
    ] {
        let file = read("tour.toml", example.text()).unwrap();
        let scenario = &file.scenarios[0];
        let drawn = (0..PLANS).map(|seed| draw_plan(scenario, &mut Seed(seed).dice()));
        let plans: Vec<_> =
            drawn.filter_map(|keys| scenario.plan_from(&keys, arrivals, None).ok()).collect();
        assert!(plans.len() > 50, "only {} could be read", plans.len());
        for plan in plans {
            let keys = scenario.editable_plan(&plan);
            assert_eq!(scenario.read_plan(&keys).unwrap(), plan, "{keys:#}");
            assert_eq!(scenario.read_amendment(&keys, Some(&plan)).unwrap(), plan, "{keys:#}");
        }
    }
}

#[test]
fn only_what_differs_from_the_catalogue_is_written_out() {
    let file = read("tour.toml", Example::Lisbon.text()).unwrap();
    let scenario = &file.scenarios[0];
    let plan = scenario.read_plan(&json!({"stops": [
        {"name": "National Tile Museum"},
        {"name": "Time Out Market", "cost": "31 EUR", "description": "Lunch.",
         "transport_mode": "taxi", "transport_cost": "9 EUR", "travel_time_from_previous": 12},
    ]}));
    insta::assert_snapshot!(format!("{:#}", scenario.editable_plan(&plan.unwrap())));
}
