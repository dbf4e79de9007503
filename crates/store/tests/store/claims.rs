//! Only one process runs a meeting at a time. Each `Store` here stands for a process.

use tourmeet_core::Seed;
use tourmeet_store::{MeetingLog, NewMeeting, Store, Versions};
use tourmeet_subject::Matter;

async fn claim(store: &Store) -> Option<MeetingLog> {
    let version = || "1".to_owned();
    let meeting = NewMeeting {
        meeting_id: "a1".into(),
        scenario_id: "b2".into(),
        setup_id: "c3".into(),
        setup: "{}".into(),
        title: "A day".into(),
        seed: 0,
        repeat: 0,
        rotation: 0,
        root_seed: Seed(0),
        fork: None,
        versions: Versions {
            program: version(),
            engine: version(),
            checker: version(),
            rules: version(),
            prompts: version(),
        },
        participants: Vec::new(),
        matter: Matter::Tour(Default::default()),
    };
    store.claim(meeting, false).await.expect("a usable database")
}

#[tokio::test]
async fn a_claim_ends_even_if_its_row_could_not_be_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results.db");
    let server = Store::open(&path).await.unwrap();
    let other = Store::open(&path).await.unwrap();
    let is_running = async || other.pulse("a1").await.unwrap().1;

    let log = claim(&server).await.unwrap();
    assert!(is_running().await && claim(&other).await.is_none());

    // This is what becomes of the log when a locked database has failed its meeting.
    drop(log);
    assert!(!is_running().await);

    let log = claim(&server).await.unwrap();
    assert!(is_running().await && claim(&other).await.is_none());
    drop(log);
    let log = claim(&other).await.unwrap();
    assert!(claim(&server).await.is_none());
    log.release().await;
    assert!(claim(&server).await.is_some());
}
