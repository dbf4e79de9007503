//! From a scenario file to its meeting.

use tourmeet_runner::Problems;

use crate::fixture::{Fixture, played_by, set};
use tourmeet_testing::scenarios::HILLS;

const YAML: &str = "
title: Hills
places: Lisbon
constraints: {travel_date: 17 April 2027, time_window_start: 9am, time_window_end: 17:30, budget: €60}
settings: {voting_rule: Least Misery, floor: '3.0', max_turns: '2', balanced_turns: no, time_limit: ~}
participants:
  - {name: Zoë, speaking_style: dry, profile: &frugal {economy: '0,5', vetoes: Zoos}}
  - name: ' Li '
    profile:
      <<: *frugal
";

const JSON: &str = r#"{"meetings": [{ // as exported
  "Title": "Hills", "places": "lisbon",
  "constraints": {"travel_date": "17.04.2027", "start": "9:00 AM", "end": "5:30 pm", "budget": "60 eur"},
  "settings": {"voting_rule": "least-misery", "floor": 3, "max_turns": 2.0, "balanced_turns": "FALSE"},
  "participants": [
    {"name": "Zoë", "tone": "dry", "role": "Attendee", "profile": {"economy": 0.5, "vetoes": ["zoo"]}},
    {"name": "Li", "model": null, "profile": {"economy": "0.5", "vetoes": ["zoo"],}},
  ]}]}"#;

#[tokio::test]
async fn one_scenario_in_any_format_and_spelling_is_one_meeting() {
    let windows = format!("\u{feff}{}", HILLS.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let pasted = HILLS.replace('ë', "e\u{308}").replace(" = ", "\u{a0}= ");
    let fixture = Fixture::new().await;
    for (name, content) in [
        ("a.toml", HILLS.as_bytes()),
        ("b.yaml", YAML.as_bytes()),
        ("c.json", JSON.as_bytes()),
        ("bom.TOML", windows.as_bytes()),
        ("utf16.toml", &utf16),
        ("pasted.toml", pasted.as_bytes()),
    ] {
        fixture.write(name, content);
        // The id is pinned, since users' stored meetings would not be found if it changed.
        assert_eq!(fixture.hold(name, &set("")).await.row.meeting_id, "4b9cd528fb812ff4", "{name}");
    }
}

#[tokio::test]
async fn free_text_constraints_and_unknown_braces_reach_the_model_as_they_were_typed() {
    let scenario = r#"
        constraints = "Nothing with stairs."
        participants = [{ name = "Ana", system_prompt = "Be {name}. Sign as {signature}." }, { name = "Ben" }]"#;
    let fixture = Fixture::new().await;
    fixture.write("paper.toml", scenario);
    let study = fixture.study("paper.toml", &played_by("mock-vllm/m", ""));
    fixture.run(&study.plan(None, None)).await;
    let notices = Problems(study.notices().to_vec()).to_string();
    assert!(
        notices.contains("is free text") && notices.contains("is not a placeholder"),
        "{notices}"
    );
    let sent: Vec<String> = fixture.server.bodies().await.iter().map(ToString::to_string).collect();
    assert!(sent[0].contains("Be Ana. Sign as {signature}."), "{}", sent[0]);
    for seat in ["Be Ana.", "You are Ben"] {
        let first = sent.iter().find(|body| body.contains(seat)).unwrap();
        assert!(first.contains("Nothing with stairs (not checked automatically)"), "{first}");
    }
}
