//! `check --itinerary`.

use serde_json::json;

use crate::workspace::{LISBON, Ran, Workspace};

fn check(stops: &str, flags: &str) -> Ran {
    let workspace = Workspace::new().file("lisbon.toml", LISBON).file("plan.yaml", stops);
    workspace.run(&format!("check lisbon.toml --itinerary plan.yaml {flags}"))
}

#[test]
fn violations_exit_1_and_unreadable_values_exit_2() {
    let valid = "stops: [{name: Tiles, start_time: 9am, stay_duration: 2 hours, cost: '12,50 €'}]";
    let expected = json!({"violations": [], "places": [null], "total_cost": 13.75, "costs": {"Inês Carvalho": 13.75, "Tomasz Wrona": 13.75, "林 美玲": 13.75}, "utilities": {}, "vetoed_by": [], "total_is_minimum": false, "to_confirm": [], "currency": "USD", "ends_at": "11:00"});
    assert_eq!(check(valid, "--json").exits(0).json(), [expected]);

    let late = "[{name: Fado, start_time: '17:00', stay_duration: 90, cost: $155}]";
    insta::assert_snapshot!(check(late, "").exits(1).out);
    let found = check(late, "--json").exits(1).json().remove(0);
    assert_eq!(found["violations"][0]["code"], "ends_late");
    assert_eq!(found["violations"][0]["stop"], 1);
    assert_eq!(check("[]", "--json").exits(1).json()[0]["violations"][0]["code"], "empty");

    let unreadable = "- {name: Fado, stay_duration: a while, cost: 1.500 €, fare: 2}";
    insta::assert_snapshot!(check(unreadable, "").exits(2).err);
}

#[test]
fn a_recommenders_bare_list_of_places_can_be_checked() {
    let workspace = Workspace::new()
        .file("good.json", r#"["Meiji Shrine", "Shinjuku Gyoen"]"#)
        .file("bad.json", r#"["Meiji Shrine", "Atlantis"]"#);
    workspace.run("init").exits(0);
    let checked = workspace.run("check tour.toml --itinerary good.json --json").exits(0).json();
    assert_eq!(checked[0]["places"][0], "Meiji Shrine");
    let refused = workspace.run("check tour.toml --itinerary bad.json").exits(2).err;
    assert!(
        refused.contains("bad.json") && refused.contains("\"Atlantis\" is not in"),
        "{refused}"
    );
}
