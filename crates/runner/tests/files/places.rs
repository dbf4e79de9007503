//! Plans and constraints that rest on a catalogue.

use tourmeet_runner::{Itinerary, Proposal, Scenario};

use crate::{meeting_ids, read, read_with};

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
    assert_eq!(meeting_ids(&off), meeting_ids(&read("s.toml", &lisbon).unwrap()));
    assert_ne!(meeting_ids(&off), meeting_ids(&on));

    let lunch = r#"[{"name": "Lunch", "start_time": "12:00", "stay_duration": 60, "cost": 0}]"#;
    for (study, codes) in [(on, vec!["unknown_place"]), (off, vec![])] {
        let scenario = &study.scenarios()[0];
        let found = plan_file(scenario, lunch).violations(&scenario.constraints);
        assert_eq!(found.iter().map(|one| &one.code).collect::<Vec<_>>(), codes);
    }
}

#[test]
fn a_plan_as_the_papers_system_saves_it_is_read() {
    let study = read("s.toml", PAIR).unwrap();
    let stop =
        r#"{"name": "Wawel", "start_time": "10:00", "stay_duration": "90 min", "cost": "$9"}"#;
    let saved =
        format!(r#"{{"route": ["Wawel"], "summary": "A castle.", "destinations": [{stop}]}}"#);
    let scenario = &study.scenarios()[0];
    assert_eq!(plan_file(scenario, &saved), plan_file(scenario, &format!("[{stop}]")));
    assert_eq!(plan_file(scenario, &saved).stops[0].name, "Wawel");
}
