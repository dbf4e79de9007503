//! What real people did, which no seat may learn.

use serde_json::Value;

use crate::fixture::{Fixture, assert_replays, played_by};

const HOLIDAY: &str = r#"
issues = { destination = ["Hills", "Coast", "City"] }

[[participants]]
name = "Ana"
profile.values.destination = { Hills = 1, Coast = 0.5, City = 0 }

[[participants]]
name = "Ben"
profile.values.destination = { Hills = 0.6, Coast = 0.25, City = 1 }
"#;
const OBSERVED: [&str; 3] = [
    "",
    "[observed]\nchoices = { destination = 'Coast' }\nsatisfaction = { Ana = 8.125, Ben = 4 }",
    "[observed]\nagreed = false",
];

/// The id, the events and the requests to the model, of a meeting in a new database.
async fn held(model: &str, observed: &str) -> (String, String, Vec<Value>) {
    let fixture = Fixture::new().await;
    fixture.write("holiday.toml", format!("{HOLIDAY}{observed}"));
    assert_replays(&fixture.hold("holiday.toml", &played_by(model, "")).await);
    // A remote or human seat is served from the stored scenario and the log.
    let stored =
        fixture.sql("SELECT meeting_id, definition FROM meetings JOIN setups USING (setup_id)");
    let events = fixture.sql("SELECT kind, turn FROM events ORDER BY seq");
    let mut bodies = fixture.server.bodies().await;
    bodies.sort_by_key(Value::to_string);
    (stored.await, events.await, bodies)
}

#[tokio::test]
async fn no_prompt_no_seat_and_no_id_depends_on_what_was_observed() {
    for model in ["mock-vllm/m", "rules"] {
        let without = held(model, OBSERVED[0]).await;
        assert_eq!(without.2.is_empty(), model == "rules");
        for observed in &OBSERVED[1..] {
            assert_eq!(held(model, observed).await, without);
        }
    }
}

#[tokio::test]
async fn adding_or_correcting_it_holds_no_meeting_again() {
    let fixture = Fixture::new().await;
    let mut stored = Vec::new();
    let mut calls = Vec::new();
    for observed in OBSERVED {
        fixture.write("holiday.toml", format!("{HOLIDAY}{observed}"));
        fixture.hold("holiday.toml", &played_by("mock-vllm/m", "")).await;
        let outcomes = "SELECT source, agreed, choices, round(same_choice, 2), round(welfare, 2),
                               round(pareto_optimal, 2) FROM observed_outcomes ORDER BY 1";
        stored.push(fixture.sql(outcomes).await);
        calls.push(fixture.server.bodies().await.len());
    }
    assert!(calls.iter().all(|count| *count == calls[0]), "{calls:?}");
    insta::assert_snapshot!(stored.join("\n=====\n"));
}
