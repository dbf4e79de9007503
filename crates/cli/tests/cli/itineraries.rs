//! `check --itinerary`.

use serde_json::json;

use crate::workspace::{LISBON, Ran, Workspace};

fn check(stops: &str, flags: &str) -> Ran {
    let workspace = Workspace::new().file("lisbon.toml", LISBON).file("plan.yaml", stops);
    workspace.run(&format!("check lisbon.toml --itinerary plan.yaml {flags}"))
}

#[test]
fn a_valid_plan_is_totalled_in_the_budgets_currency() {
    let stops = "stops:
      - {name: Tiles, start_time: 9am, stay_duration: 2 hours, cost: '12,50 €', transport_cost: N/A}
      - {name: Tarts, start_time: '11:30', stay_duration: '1:30', cost: $25-28.75, travel_time_from_previous: 20-30 min}";
    let expected = json!({"violations": [], "places": [null, null], "total_cost": 42.5, "currency": "USD", "ends_at": "13:00"});
    assert_eq!(check(stops, "--json").exits(0).json(), [expected]);
}

#[test]
fn violations_exit_1_and_unreadable_values_exit_2() {
    let late = "[{name: Fado, start_time: '17:00', stay_duration: 90, cost: $155}]";
    insta::assert_snapshot!(check(late, "").exits(1).out);
    let found = check(late, "--json").exits(1).json().remove(0);
    assert_eq!(found["violations"][0]["code"], "ends_late");
    assert_eq!(found["violations"][0]["stop"], 1);
    assert_eq!(check("[]", "--json").exits(1).json()[0]["violations"][0]["code"], "empty");

    let unreadable = "- {name: Fado, stay_duration: a while, cost: 1.500 €, fare: 2}";
    insta::assert_snapshot!(check(unreadable, "").exits(2).err);
}
