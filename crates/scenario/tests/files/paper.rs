//! The shapes of file that the paper's system writes and reads.

use serde_json::{Value, json};
use tourmeet_scenario::{Scenario, ScenarioFile};

use crate::{read, read_with, setup_ids};

fn meeting(more: Value) -> Value {
    let mut keys = json!({"title": "Kraków", "participants": [{"name": "Oda"}, {"name": "Femi"}]});
    for (key, value) in more.as_object().expect("an object") {
        keys[key] = value.clone();
    }
    keys
}

fn load(keys: &Value) -> ScenarioFile {
    read("saved.json", &keys.to_string()).expect("a valid file")
}

fn notices(loaded: &ScenarioFile) -> Vec<String> {
    loaded.notices.iter().map(|notice| format!("{} {}", notice.key, notice.message)).collect()
}

#[test]
fn saved_results_are_ignored_with_a_notice() {
    let results = json!({"final_route": {"destinations": []}, "history": [{"speaker": "Oda"}]});
    let saved = load(&meeting(json!({"results": results})));
    assert_eq!(setup_ids(&saved), setup_ids(&load(&meeting(json!({})))));
    assert_eq!(notices(&saved), ["results is ignored; the meeting is held afresh"]);
    let listed = load(&json!({"meetings": [meeting(json!({"results": null}))], "results": []}));
    assert_eq!(setup_ids(&listed), setup_ids(&saved));
}

#[test]
fn constraints_in_free_text_are_told_and_not_taken_for_checked_ones() {
    let issues = json!({"food": ["pizza", "sushi"]});
    for more in [
        json!({"constraints": "Under $100; back by six."}),
        json!({"constraints": ["Under $100", "back by six"]}),
        json!({"constraints": {"unchecked": "Under $100; back by six"}}),
        json!({"constraints": "Under $100; back by six", "issues": issues}),
    ] {
        let loaded = load(&meeting(more));
        let scenario = &loaded.scenarios[0];
        assert_eq!(
            scenario.matter().describe(),
            ["Under $100; back by six (not checked automatically)"]
        );
        assert_eq!(scenario.constraints.budget, None);
        assert!(notices(&loaded)[0].contains("no plan is checked against it"));
    }
}

#[test]
fn free_text_constraints_survive_a_flag_and_being_written_back() {
    let text = meeting(json!({"constraints": "No stairs"})).to_string();
    let loaded = read_with("saved.json", &text, &["constraints.budget=$50"]).unwrap();
    assert_eq!(
        loaded.scenarios[0].matter().describe(),
        ["at most 50 USD per person", "No stairs (not checked automatically)"]
    );
    let written = Scenario::import("saved.json", &text, &crate::config()).unwrap();
    assert_eq!(written["constraints"]["unchecked"], "No stairs");
}

#[test]
fn an_unknown_placeholder_is_a_notice() {
    let loaded = load(&meeting(json!({"settings": {"system_prompt": "Be {name}, or {nmae}."}})));
    assert_eq!(
        notices(&loaded),
        [
            "settings.system_prompt \"{nmae}\" is not a placeholder, and is sent as it stands; did you mean `name`?"
        ]
    );
}

#[test]
fn a_bare_budget_with_three_decimals_follows_a_catalogue_in_dinars() {
    let places = "name,price\nTowers,0.125 KWD\n";
    let loaded = load(&meeting(json!({"places": places, "constraints": {"budget": "1.250"}})));
    assert_eq!(loaded.scenarios[0].matter().describe(), ["at most 1.250 KWD per person"]);
}
