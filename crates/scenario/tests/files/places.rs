//! Plans and constraints that rest on a catalogue.

use tourmeet_core::Proposal;
use tourmeet_itinerary::Itinerary;
use tourmeet_scenario::Scenario;

use crate::{read, read_with, setup_ids};

const PAIR: &str = "participants = [{ name = 'Ana' }, { name = 'Ben' }]\n";

fn plan_file(scenario: &Scenario, json: &str) -> Itinerary {
    let file = tempfile::Builder::new().suffix(".json").tempfile().expect("a temporary file");
    std::fs::write(&file, json).expect("room for it");
    scenario.load_itinerary(file.path()).expect("a readable plan")
}

#[test]
fn catalogue_only_needs_a_catalogue_and_changes_ids_only_when_it_is_on() {
    let refusal = read_with("s.toml", PAIR, &["constraints.catalogue_only=true"]).unwrap_err();
    assert!(refusal.to_string().contains("needs a catalogue"), "{refusal}");

    let lisbon = format!("places = 'lisbon'\n{PAIR}");
    let [on, off] = ["true", "false"].map(|value| {
        read_with("s.toml", &lisbon, &[&format!("constraints.catalogue_only={value}")]).unwrap()
    });
    assert_eq!(setup_ids(&off), setup_ids(&read("s.toml", &lisbon).unwrap()));
    assert_ne!(setup_ids(&off), setup_ids(&on));

    let lunch = r#"[{"name": "Lunch", "start_time": "12:00", "stay_duration": 60, "cost": 0}]"#;
    for (loaded, codes) in [(on, vec!["unknown_place"]), (off, vec![])] {
        let scenario = &loaded.scenarios[0];
        let found = plan_file(scenario, lunch).violations(&scenario.constraints);
        assert_eq!(found.iter().map(|one| &one.code).collect::<Vec<_>>(), codes);
    }
}

#[test]
fn a_plan_as_the_papers_system_saves_it_is_read() {
    let loaded = read("s.toml", PAIR).unwrap();
    let stop =
        r#"{"name": "Wawel", "start_time": "10:00", "stay_duration": "90 min", "cost": "$9"}"#;
    let saved =
        format!(r#"{{"route": ["Wawel"], "summary": "A castle.", "destinations": [{stop}]}}"#);
    let scenario = &loaded.scenarios[0];
    assert_eq!(plan_file(scenario, &saved), plan_file(scenario, &format!("[{stop}]")));
    assert_eq!(plan_file(scenario, &saved).stops[0].name, "Wawel");
}
