//! The digests that serve as versions, and replaying what another version logged.

#[path = "../../build/digest.rs"]
mod digest;

use std::fs;

use tempfile::TempDir;
use tourmeet_runner::{Record, Replay, Store};

const RELEASED: &[u8] = include_bytes!("../../../../fixtures/release-0.1.sqlite");

#[test]
fn a_version_follows_code_and_templates_but_not_comments_or_line_endings() {
    let version = |code: &str, template: &str| {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("inner")).unwrap();
        fs::write(folder.path().join("inner/history.rs"), code).unwrap();
        fs::write(folder.path().join("act.j2"), template).unwrap();
        digest::of_source(&[folder.path().into()]).unwrap()
    };
    let first = version("say(\"asks\");\n", "Choose.\n");
    assert_eq!(version("// Why.\r\n    say(\"asks\");\r\n", "Choose.\r\n"), first);
    assert_ne!(version("say(\"enquires\");\n", "Choose.\n"), first);
    assert_ne!(version("say(\"asks\");\n", "Pick.\n"), first);
}

/// Every meeting that version 0.1 left in the fixture.
async fn released_records() -> Vec<Record> {
    let folder = TempDir::new().expect("a folder");
    let path = folder.path().join("released.db");
    fs::write(&path, RELEASED).expect("room for it");
    let store = Store::open(&path).await.expect("it opens");
    let mut records = Vec::new();
    for row in store.list().await.expect("its meetings") {
        records.push(Record::load(&store, &row.meeting_id).await.expect("a meeting"));
    }
    records
}

/// The replay after `from` is replaced in the first event of `kind` that has it; none if none has.
fn replay_altered(record: &Record, kind: &str, from: &str, to: &str) -> Option<Replay> {
    let mut record = record.clone();
    let text = |event: &_| serde_json::to_string(event).expect("JSON");
    let mut events = record.events.iter_mut();
    let event = events.find(|event| event.body.kind() == kind && text(&**event).contains(from))?;
    *event = serde_json::from_str(&text(&*event).replacen(from, to, 1)).expect("an event");
    Some(record.replay().expect("it can be replayed"))
}

#[tokio::test]
async fn an_older_log_replays_with_its_acts_taken_as_recorded() {
    for record in released_records().await {
        let replay = record.replay().unwrap();
        assert!(replay.difference.is_none(), "{replay:?}");
        assert!(!replay.prompts_compared);
        let is_begun = record.proposals().next().is_some() && record.row.parent_id.is_none();
        assert!(!is_begun || (replay.taken_as_recorded > 0 && replay.matching_events > 0));
    }
}

#[tokio::test]
async fn the_rest_of_an_older_log_is_still_checked() {
    let records = released_records().await;
    let originals = || records.iter().filter(|record| record.row.parent_id.is_none());
    for (kind, from, to) in [
        ("vote_closed", "\"adopted\":true", "\"adopted\":false"),
        ("acted", "\"action\":\"accept\"", "\"action\":\"reject\""),
        ("turn_started", "\"seat\":1", "\"seat\":2"),
        ("vote_opened", "\"number\":1", "\"number\":2"),
    ] {
        let replays: Vec<Replay> =
            originals().filter_map(|record| replay_altered(record, kind, from, to)).collect();
        assert!(replays.len() >= 2, "{kind}");
        assert!(replays.iter().all(|replay| replay.difference.is_some()), "{kind}: {replays:?}");
    }
}

#[tokio::test]
async fn a_models_act_must_still_be_what_its_reply_said() {
    let records = released_records().await;
    let by_model = records.iter().find(|record| record.row.models == "vllm/m").unwrap();
    let reworded = replay_altered(by_model, "acted", "\"message\":\"", "\"message\":\"No. ");
    assert_eq!(reworded.unwrap().difference.unwrap().field, "acted.message");
    let mut without_calls = by_model.clone();
    without_calls.events.retain(|event| event.body.kind() != "called");
    assert!(without_calls.replay().unwrap().difference.is_some());
}

#[tokio::test]
async fn an_older_proposal_that_this_checker_refuses_is_named() {
    let records = released_records().await;
    let tour = records.iter().find(|record| record.scenario.title == "Tour").unwrap();
    let name = format!(
        "\"name\":\"{}\"",
        tour.proposals().next().unwrap().proposal.as_tour().unwrap().stops[0].name
    );
    let replay = replay_altered(tour, "vote_opened", &name, "\"name\":\"National Tiles Museum\"");
    let replay = replay.unwrap();
    assert_eq!((replay.now_invalid_proposals, replay.difference.is_none()), (vec![1], true));
}
