//! Deriving a meeting again from its log.

use std::time::Duration;

use serde_json::json;
use tourmeet_testing::mock::{Server, Step, act, agreeable, plan, say};

use crate::fixture::{Fixture, assert_replays, played_by};

#[tokio::test]
async fn a_meeting_with_faults_of_every_kind_replays_with_no_server_or_key() {
    let server = Server::scripted([
        say(json!({"action": "search", "query": "tiles", "message": "One moment."})),
        Step::Status(503, json!({})),
        Step::CutOff("{".into()),
        act("propose"),
        plan("Belcanto", "$1"),
        Step::Status(400, json!({})),
    ])
    .await;
    let fixture = Fixture::with(server).await;
    let options = played_by(
        "mock-google/m",
        "places=lisbon settings.vote_turn_rule=parallel settings.turn_rule=facilitating",
    );
    let meetings = fixture.study("lisbon.toml", &options).plan(None, None);
    assert_eq!(fixture.try_run(&meetings).await.unwrap().failed, 1);
    assert_replays(&fixture.first_record(&meetings).await);

    let finished = fixture.record_of(&meetings).await;
    let calls = fixture.server.requests().await.len();
    let replay = finished.replay().unwrap();
    assert!(replay.difference.is_none() && replay.prompts_compared, "{replay:?}");
    let until_the_end =
        "SELECT count(*) FROM events WHERE seq <= (SELECT seq FROM events WHERE kind = 'ended')";
    assert_eq!(replay.matching_events.to_string(), fixture.sql(until_the_end).await);
    assert_eq!(fixture.server.requests().await.len(), calls);
}

#[tokio::test]
async fn a_time_limit_replays_without_the_wait() {
    let slow = |body: &_| Step::After(Duration::from_millis(350), agreeable(body).into());
    let fixture = Fixture::with(Server::answering(slow).await).await;
    let record =
        fixture.hold("pair.toml", &played_by("mock-vllm/m", "settings.time_limit=1")).await;
    assert_eq!(record.row.end_reason.as_deref(), Some("time_limit"));
    assert_replays(&record);
}
