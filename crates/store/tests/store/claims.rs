//! Only one process runs a meeting at a time. Each `Store` here stands for a process.

use std::time::Duration;

use tourmeet_core::{Body, Event, Journal, Phase, SeatId, TaskKind};

use crate::database::{Database, claim, meeting};

#[tokio::test]
async fn a_claim_ends_even_if_its_row_could_not_be_deleted() {
    let database = Database::new();
    let server = database.open().await;
    let other = database.open().await;
    let is_running = async || other.pulse("a1").await.unwrap().1;

    let log = claim(&server, "a1").await.unwrap();
    assert!(is_running().await && claim(&other, "a1").await.is_none());

    // This is what becomes of the log when a locked database has failed its meeting.
    drop(log);
    assert!(!is_running().await);

    let log = claim(&server, "a1").await.unwrap();
    assert!(is_running().await && claim(&other, "a1").await.is_none());
    drop(log);
    let log = claim(&other, "a1").await.unwrap();
    assert!(claim(&server, "a1").await.is_none());
    log.release().await;
    assert!(claim(&server, "a1").await.is_some());
}

#[tokio::test]
async fn a_meeting_that_only_seemed_new_is_claimed_as_a_stored_one() {
    let database = Database::new();
    let first = database.open().await;
    let second = database.open().await;
    let log = first.claim(meeting("a1"), true).await.unwrap().unwrap();
    assert!(second.claim(meeting("a1"), true).await.unwrap().is_none());
    log.release().await;
    assert!(second.claim(meeting("a1"), true).await.unwrap().is_some());
}

#[tokio::test]
async fn only_a_duplicate_event_is_blamed_on_another_process() {
    let database = Database::new();
    let mut log = claim(&database.open().await, "a1").await.unwrap();
    let body = Body::Failed {
        seat: SeatId(1),
        phase: Phase::Conversation,
        task: TaskKind::Action,
        reason: "No reply".into(),
    };
    let events = [Event { turn: 1, body }];

    let stray_row = "INSERT INTO action_log (meeting_id, turn, event_seq, phase, speaker, status)
                     VALUES ('a1', 1, 1, '', '', '')";
    database.sql(stray_row).await;
    let error = log.commit(&events, Duration::ZERO).await.unwrap_err().to_string();
    assert!(error.contains("UNIQUE constraint failed: action_log."), "{error}");
    assert!(!error.contains("another process"), "{error}");

    let others_event =
        "INSERT INTO events (meeting_id, seq, turn, kind, at, elapsed_ms, format, data)
                        VALUES ('a1', 1, 1, '', '', 0, 1, '{}')";
    database.sql(others_event).await;
    let error = log.commit(&events, Duration::ZERO).await.unwrap_err().to_string();
    assert!(error.contains("another process is running this meeting"), "{error}");
}
