//! Matrices of journey times, and plans that are checked against them.

use std::sync::Arc;

use tourmeet_core::{Currency, Proposal};
use tourmeet_itinerary::{Arrivals, Catalogue, Constraints, Itinerary, StopDraft, TravelTimes};

/// The mill is 100 m from the pier, across a river.
const PLACES: &str = "name,lat,lon\nPier,50,10\nMill,50.001,10\nFarm,50.002,10";

fn with_times(csv: &str) -> Result<Constraints, String> {
    let catalogue = Catalogue::from_csv(PLACES, Currency::USD).expect("valid");
    let read = TravelTimes::from_csv(csv, &catalogue);
    let (times, _) = read
        .map_err(|found| format!("{} {} {}", found[0].line, found[0].column, found[0].message))?;
    let mut constraints = Constraints::default();
    constraints.places = Some(catalogue.into());
    constraints.travel_times = Some(Arc::new(times));
    Ok(constraints)
}

fn codes(constraints: &Constraints, stops: [&str; 2], minutes: u32) -> Vec<String> {
    let drafts = stops.map(|name| {
        StopDraft::from_fields(|key| match key {
            "name" => name.into(),
            "stay_duration" | "cost" => "30".into(),
            "transport_mode" => "walk".into(),
            "travel_time_from_previous" if name == stops[1] => minutes.to_string(),
            _ => String::new(),
        })
    });
    let plan = Itinerary::from_drafts(&drafts, constraints, Arrivals::Computed).expect("readable");
    plan.violations(constraints).into_iter().map(|violation| violation.code.to_string()).collect()
}

#[test]
fn a_journey_may_not_be_quicker_than_the_matrix_says_in_its_direction() {
    let constraints = with_times("walk,Pier,Mill\nPier,0,40\nMill,24.2,0").unwrap();
    assert_eq!(codes(&constraints, ["Pier", "Mill"], 39).len(), 1);
    assert_eq!(codes(&constraints, ["Pier", "Mill"], 40), [""; 0]);
    assert_eq!(codes(&constraints, ["Mill", "Pier"], 24).len(), 1);
    assert_eq!(codes(&constraints, ["Mill", "Pier"], 25), [""; 0]);
    assert_eq!(codes(&constraints, ["Mill", "Farm"], 5), [""; 0]);
}

#[test]
fn a_matrix_is_stored_whole_and_its_order_and_delimiter_do_not_matter() {
    let times = with_times("walk,Pier,Mill\nPier,0,\nMill,25,0").unwrap().travel_times.unwrap();
    let other =
        with_times("Walk;mill;PIER;Elsewhere\r\nMill;0;25 min;1\r\nPier;-;0;1\r\n").unwrap();
    assert_eq!(other.travel_times.unwrap(), times);
    let stored = serde_json::to_string(&times).unwrap();
    assert_eq!(serde_json::from_str::<TravelTimes>(&stored).unwrap(), *times);
}

#[test]
fn a_bad_matrix_is_refused_at_its_place() {
    for (csv, start) in [
        (",Pier,Mill\nPier,0,soon", "2 Mill \"soon\" is not a number of minutes"),
        (",Pier,Mill\nPier,0,-4", "2 Mill \"-4\" is not a number of minutes"),
        (",Pier,Mill\nPier,0,4\nPier,0,5", "3  is a second row for Pier"),
        ("from,to,minutes\nPier,Mill,4", "1  must name at least two places"),
    ] {
        let refusal = with_times(csv).unwrap_err();
        assert!(refusal.starts_with(start), "{refusal}");
    }
}
