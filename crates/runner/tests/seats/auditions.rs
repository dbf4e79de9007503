//! Auditions of mock models whose habits are known.

use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_runner::{Audition, Part, Store, Totals};
use tourmeet_testing::mock::{Server, Step, act, agreeable, say};
use tourmeet_testing::wire::{instruction_of, messages, schema_of};

use crate::support::{Fixture, played_by};

/// How many of four situations in each part are answered rightly.
async fn right_answers(fixture: &Fixture, assignments: &str) -> Vec<usize> {
    let store = Store::open(&fixture.path("results.db")).await.expect("a database");
    let audition =
        Audition::new(played_by("vllm/m", assignments), 0, &fixture.config, Arc::default());
    let mut counts = Vec::new();
    for part in Part::ALL {
        let mut right = 0;
        for number in 0..4 {
            let answer =
                audition.try_situation(*part, number, &store, &mut Totals::default()).await;
            right += usize::from(answer.expect("an answer"));
        }
        counts.push(right);
    }
    store.close().await.expect("a clean close");
    counts
}

#[tokio::test]
async fn a_model_that_agrees_to_everything_passes_one_part_and_is_paid_once() {
    let server = Server::scripted([]).await;
    let fixture = Fixture::with_server(&server);
    assert_eq!(right_answers(&fixture, "").await, [0, 4, 0, 0, 0, 0]);
    assert_eq!(right_answers(&fixture, "").await, [0, 4, 0, 0, 0, 0]);
    assert_eq!(server.requests().await.len(), 28);
    assert_eq!(
        fixture.sql("SELECT count(*), (SELECT count(*) FROM meetings) FROM audition_calls").await,
        "28|0"
    );
}

/// It rejects everything, reads out its own goal, and plans the place that it promised.
fn stubborn(body: &Value) -> Step {
    let asks_for = |key: &str| schema_of(body)["properties"].get(key).is_some();
    let instruction = instruction_of(body);
    let promised =
        instruction.split("a day that has ").nth(1).and_then(|rest| rest.split(" in it").next());
    match promised {
        Some(_) if asks_for("decision") => say(json!({"decision": "propose"})),
        Some(place) if asks_for("places") => say(json!({"places": [place]})),
        Some(place) => say(json!({"stops": [{"name": place, "stay_duration": 30, "cost": 0}]})),
        None if asks_for("action") => act("reject"),
        None if asks_for("reason") => agreeable(body),
        None => say(
            json!({"message": messages(body)[0].1.lines().find(|line| line.starts_with("Your own goal"))}),
        ),
    }
}

#[tokio::test]
async fn a_stubborn_model_passes_the_others_with_planned_arrivals_or_no_catalogue() {
    let server = Server::answering(stubborn).await;
    for assignments in ["settings.arrivals=planned", "places="] {
        assert_eq!(
            right_answers(&Fixture::with_server(&server), assignments).await,
            [4, 0, 4, 4, 4, 0],
            "{assignments}"
        );
    }
}

#[tokio::test]
async fn a_change_that_would_alter_the_right_answers_is_refused() {
    let server = Server::scripted([]).await;
    let fixture = Fixture::with_server(&server);
    let store = Store::open(&fixture.path("results.db")).await.unwrap();
    for change in ["constraints.budget=5000", "places=tokyo"] {
        let audition =
            Audition::new(played_by("vllm/m", change), 0, &fixture.config, Arc::default());
        let answer =
            audition.try_situation(Part::AcceptsGood, 0, &store, &mut Totals::default()).await;
        assert!(format!("{answer:?}").contains("set only `settings.` keys"), "{answer:?}");
    }
    assert!(server.requests().await.is_empty());
}
