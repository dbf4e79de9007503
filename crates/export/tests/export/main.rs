//! Transcripts and calendars, from events that the tests build themselves.

mod trips;

use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_config::Config;
use tourmeet_core::Event;
use tourmeet_export::{Transcript, calendar, markdown};
use tourmeet_scenario::{LoadOptions, Scenario, ScenarioFile};
use tourmeet_subject::Offer;

const PEOPLE: &str = r#"participants = [{ name = "Ana Reis", model = "vllm/m" }, { name = "Ben", model = "vllm/m" }]"#;
const DAY: &str = r#"constraints = { start = "09:00", end = "02:00", budget = "$100", travel_date = "2027-04-17" }"#;

/// A scenario for Ana and Ben. It is loaded with an empty config, and not the developer's own.
fn scenario(keys: &str) -> Arc<Scenario> {
    let empty = tempfile::Builder::new().suffix(".toml").tempfile().expect("a temporary file");
    let config = Config::load(Some(empty.path())).expect("a valid config");
    let text = format!("{PEOPLE}\n{keys}");
    let file = ScenarioFile::parse("pair.toml", &text, &LoadOptions::default(), &config);
    file.expect("a valid scenario").scenarios.remove(0)
}

fn event(mut body: Value) -> Event<Offer> {
    body["turn"] = 1.into();
    serde_json::from_value(body).expect("an event in its stored form")
}

fn acted(seat: u32, action: &str, message: &str) -> Event<Offer> {
    let phase = if action == "accept" { "voting" } else { "conversation" };
    event(json!({
        "kind": "acted", "seat": seat, "phase": phase, "action": action, "message": message,
        "private": false,
    }))
}

/// A meeting in which Ana proposes `plan` with these words, and Ben agrees.
fn agreed<'a>(scenario: &'a Scenario, words: &str, plan: Value) -> Transcript<'a> {
    let plan = scenario.read_plan(&plan).expect("a readable plan");
    let events = vec![
        event(json!({"kind": "turn_started", "seat": 1, "phase": "conversation", "extra": false})),
        acted(1, "propose", words),
        event(json!({
            "kind": "vote_opened", "tabled": {"number": 1, "proposer": 1, "proposal": plan},
            "attempt": 1, "voters": [2], "parallel": false,
        })),
        acted(2, "accept", "Very well."),
        event(json!({
            "kind": "vote_closed", "number": 1, "adopted": true, "ballots": [],
            "tally": "2 of 2 in favour, with the proposer",
        })),
        acted(2, "satisfied", "Very well."),
        acted(1, "satisfied", "Very well."),
        event(json!({"kind": "ended", "reason": "consensus"})),
    ];
    Transcript {
        meeting_id: "ID",
        scenario,
        played_by: "vllm/m",
        outcome: "consensus",
        turns: 4,
        events,
    }
}

fn visit_and_lunch(place: &str) -> Value {
    json!({"stops": [
        {"name": place, "description": "A look round", "stay_duration": 90, "cost": "$5"},
        {"name": "Lunch", "start_time": "12:00", "stay_duration": "1h", "cost": "$20"},
    ]})
}

#[test]
fn a_meeting_becomes_a_transcript_and_a_calendar() {
    let scenario = scenario(DAY);
    let meeting = agreed(&scenario, "I propose.", visit_and_lunch("Café; <b>A</b>, *B*"));
    let calendar = calendar(&meeting).unwrap();
    assert!(calendar.ends_with("END:VCALENDAR\r\n"));
    let undated: Vec<&str> = calendar.lines().filter(|line| !line.starts_with("DTSTAMP")).collect();
    let transcript = markdown(&meeting).join("\n") + "\n";
    insta::assert_snapshot!(format!("{transcript}{}", undated.join("\n")));
}

#[test]
fn a_decision_lists_its_choices_and_has_no_calendar() {
    let scenario = scenario("issues.pet = { cat = {}, dog = {} }");
    let meeting = agreed(&scenario, "A dog.", json!({"choices": {"pet": "dog"}}));
    let result = markdown(&meeting).pop().unwrap();
    assert!(
        result.starts_with("- ") && result.contains("dog") && !result.contains("cat"),
        "{result}"
    );
    assert_eq!(calendar(&meeting), Err("is a decision, and has no timetable"));
}

#[test]
fn a_calendar_needs_a_date_and_an_adopted_plan() {
    let undated = scenario("");
    let mut meeting = agreed(&undated, "I propose.", visit_and_lunch("Park"));
    assert!(calendar(&meeting).unwrap_err().starts_with("has no date"));
    meeting.events.truncate(4);
    assert_eq!(calendar(&meeting), Err("adopted no plan"));
    assert_eq!(markdown(&meeting).pop().unwrap(), "No plan was adopted.\n");
}

#[test]
fn a_stop_that_passes_midnight_ends_on_the_next_date() {
    let scenario = scenario(DAY);
    let late =
        json!({"stops": [{"name": "Fado", "start_time": "23:00", "stay_duration": 90, "cost": 0}]});
    let calendar = calendar(&agreed(&scenario, "I propose.", late)).unwrap();
    assert!(calendar.contains("DTEND:20270418T003000"), "{calendar}");
    assert!(calendar.contains("DTSTART:20270417T230000"), "{calendar}");
}

#[test]
fn controls_in_a_models_text_reach_neither_export() {
    const CONTROLS: &str = "\0\u{1b}\u{7f}\u{9b}\u{202e}\u{2066}\u{200f}\u{ffff}";
    let scenario = scenario(DAY);
    let text = format!("Palace{CONTROLS}end");
    let meeting = agreed(&scenario, &text, visit_and_lunch(&text));
    for output in [markdown(&meeting).concat(), calendar(&meeting).unwrap()] {
        assert!(
            output.contains("Palace") && !output.contains(|c| CONTROLS.contains(c)),
            "{output:?}"
        );
    }
}
