//! A trip as a page, a calendar and a map.

use serde_json::{Value, json};
use tourmeet_export::{Transcript, calendar, geojson, gpx, plan_page};
use tourmeet_scenario::Scenario;

use crate::{DAY, agreed, scenario, visit_and_lunch};

const WEEKEND: &str = r#"
title = "Rome <script> & co"
places = "rome"
constraints = { travel_date = "2027-04-16", days = 2, base = "Hotel Grifo", subgroups = true }"#;

fn weekend(scenario: &Scenario) -> Transcript<'_> {
    let stops = json!([
        {"day": 1, "name": "Colosseum"},
        {"name": "<b>Picnic</b>", "stay_duration": 60, "cost": 5, "travel_time_from_previous": 10},
        {"day": 2, "name": "Pantheon", "who": ["Ana"]},
        {"name": "Monti", "who": ["Ben"]},
        {"name": "Trapizzino", "start_time": "12:00"},
    ]);
    agreed(scenario, "A secret of the discussion.", stops)
}

#[test]
fn the_page_has_the_trip_alone_and_keeps_text_as_text() {
    let page = plan_page(&weekend(&scenario(WEEKEND))).unwrap();
    assert!(!page.contains("secret") && !page.contains("<script") && !page.contains("src="));
    insta::assert_snapshot!(page[page.find("<body>").unwrap()..]);
}

#[test]
fn the_calendar_has_every_day_and_says_who_goes() {
    let calendar = calendar(&weekend(&scenario(WEEKEND))).unwrap().replace("\r\n ", "");
    let dates: Vec<&str> = calendar
        .lines()
        .filter_map(|line| line.strip_prefix("DTSTART:"))
        .map(|time| &time[..8])
        .collect();
    assert_eq!(dates, ["20270416", "20270416", "20270417", "20270417", "20270417"]);
    assert!(calendar.contains("Note: only Ana Reis"), "{calendar}");
}

#[test]
fn a_map_has_each_stop_and_each_subgroups_route() {
    let scenario = scenario(WEEKEND);
    insta::assert_snapshot!(gpx(&weekend(&scenario)).unwrap());
    let map: Value = serde_json::from_str(&geojson(&weekend(&scenario)).unwrap()).unwrap();
    let line = |feature: &Value| {
        format!("{} {}", feature["properties"]["name"], feature["geometry"]["coordinates"])
    };
    let lines: Vec<String> = map["features"].as_array().unwrap().iter().map(line).collect();
    insta::assert_snapshot!(lines.join("\n"), @r#"
    "Colosseum" [12.4922,41.8902]
    "<b>Picnic</b>" null
    "Pantheon" [12.4769,41.8986]
    "Monti" [12.491,41.895]
    "Trapizzino" [12.4703,41.892]
    "Hotel Grifo" [12.4905,41.8958]
    "Day 1, Friday 16 April" [[12.4905,41.8958],[12.4922,41.8902],[12.4905,41.8958]]
    "Day 2, Saturday 17 April: Ana Reis" [[12.4905,41.8958],[12.4769,41.8986],[12.4703,41.892],[12.4905,41.8958]]
    "Day 2, Saturday 17 April: Ben" [[12.4905,41.8958],[12.491,41.895],[12.4703,41.892],[12.4905,41.8958]]
    "#);
}

#[test]
fn a_plan_with_no_coordinates_makes_a_page_but_no_map() {
    let scenario = scenario(DAY);
    let meeting = agreed(&scenario, "", visit_and_lunch("Old Town"));
    assert!(plan_page(&meeting).unwrap().contains("Old Town: not in the catalogue"));
    assert!(gpx(&meeting).unwrap_err().starts_with("has no stop with coordinates"));
}
