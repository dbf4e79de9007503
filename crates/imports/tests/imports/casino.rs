//! `import casino`.

use serde_json::{Value, json};
use tourmeet_imports::casino;

use crate::{describe, folder};

fn dialogue(moves: &[(&str, &str)]) -> Value {
    let deal = json!({
        "issue2youget": {"Food": "3", "Water": "1", "Firewood": "0"},
        "issue2theyget": {"Food": "0", "Water": "2", "Firewood": "3"},
    });
    let turn = |(id, text): &(&str, &str)| json!({"id": id, "text": text, "task_data": deal});
    json!({
        "dialogue_id": 7,
        "chat_logs": moves.iter().map(turn).collect::<Value>(),
        "participant_info": {
            "first": {
                "value2issue": {"High": "Firewood", "Medium": "Water", "Low": "Food"},
                "value2reason": {"High": "The nights are cold."},
                "outcomes": {"satisfaction": "Slightly satisfied", "points_scored": 23},
                "personality": {"svo": "prosocial", "big-five": {"extraversion": 2.0, "agreeableness": 6.5}},
            },
            "second": {"value2issue": {"High": "Food", "Medium": "Firewood", "Low": "Water"}},
        },
    })
}

fn import(dialogue: &Value) -> Result<Value, String> {
    let folder = folder(&[("casino.json", &json!([dialogue]).to_string())]);
    let imported = casino(&folder.path().join("casino.json"));
    imported.map(|mut all| all.scenarios.remove(0)).map_err(|why| describe(&why, &folder))
}

#[test]
fn a_deal_is_given_from_the_first_campers_side_and_the_chat_is_left_out() {
    let moves = [("first", "Take the food!"), ("second", "Submit-Deal"), ("first", "Accept-Deal")];
    let scenario = import(&dialogue(&moves)).unwrap();
    let choices = json!({"Food": "0 to 3", "Water": "2 to 1", "Firewood": "3 to 0"});
    let expected = json!({"choices": choices, "satisfaction": {"Camper 1": 7.75}});
    assert_eq!(scenario["observed"], expected);
    insta::assert_snapshot!(format!("{:#}", scenario["participants"][0]));
    assert!(!scenario.to_string().contains("Take the food"));
}

#[test]
fn walking_away_is_no_agreement_and_a_log_that_just_stops_is_unknown() {
    let agreed = |last| {
        let observed = import(&dialogue(&[("second", "Submit-Deal"), ("first", last)])).unwrap();
        (observed["observed"]["agreed"].as_bool(), observed["observed"].get("choices").is_some())
    };
    assert_eq!([agreed("Walk-Away"), agreed("Reject-Deal")], [(Some(false), false), (None, false)]);
}

#[test]
fn a_dialogue_that_cannot_be_read_is_named() {
    let mut twice = dialogue(&[]);
    twice["participant_info"]["second"]["value2issue"]["Low"] = json!("Food");
    insta::assert_snapshot!([twice, json!(3)].map(|one| import(&one).unwrap_err()).join("\n"));
}
