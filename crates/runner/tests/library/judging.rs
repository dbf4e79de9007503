//! Ratings, after each meeting or later.

use serde_json::json;
use tourmeet_testing::mock::{Server, say};
use tourmeet_testing::wire::instruction_of;

use crate::fixture::{Fixture, assert_replays, played_by, set};

#[tokio::test]
async fn each_seat_rates_the_plan_at_the_end_and_the_calls_are_counted() {
    let fixture = Fixture::new().await;
    let options = played_by("mock-vllm/m", "settings.enable_post_eval=true");
    let record = fixture.hold("pair.toml", &options).await;
    let ratings = "SELECT participant, metric, score, source, model FROM evaluations ORDER BY event_seq, metric";
    assert_eq!(
        fixture.sql(ratings).await,
        "Ana Reis|satisfaction|8|own_model|mock-vllm/m\nBen|satisfaction|8|own_model|mock-vllm/m"
    );
    let bodies = fixture.server.bodies().await;
    let calls = "SELECT count(*), sum(purpose = 'rating') FROM model_calls";
    assert_eq!(fixture.sql(calls).await, format!("{}|2", bodies.len()));
    insta::assert_snapshot!(instruction_of(&bodies[bodies.len() - 1]));
    assert_replays(&record);
}

#[tokio::test]
async fn a_judge_that_gives_no_rating_is_given_up_on() {
    let server = Server::answering(|_| say(json!({"reason": "!", "satisfaction": 99}))).await;
    let fixture = Fixture::with(server).await;
    fixture.run(&fixture.study("demo.toml", &set("")).plan(None, Some(7))).await;
    let summary = fixture.try_run(&fixture.judging_plan().await).await.unwrap();
    assert_eq!((summary.failed, summary.skipped), (5, 2));
    assert!(summary.errors[0].contains("from 1 to 10"), "{summary:?}");
}
