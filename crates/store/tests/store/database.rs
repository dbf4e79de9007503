//! A database in a temporary folder, and meetings to put in it.

use std::path::PathBuf;

use tempfile::TempDir;
use tourmeet_core::Seed;
use tourmeet_store::{MeetingLog, NewMeeting, Store, Versions};
use tourmeet_subject::Matter;

pub(crate) struct Database {
    pub path: PathBuf,
    _folder: TempDir,
}

impl Database {
    /// The file itself is not created yet.
    pub(crate) fn new() -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        Self { path: folder.path().join("results.db"), _folder: folder }
    }

    pub(crate) async fn open(&self) -> Store {
        Store::open(&self.path).await.expect("a usable database")
    }

    /// Runs SQL as another program would. Returns a line for each row, with `|` between its cells.
    pub(crate) async fn sql(&self, query: &str) -> String {
        tourmeet_testing::database::sql(&self.path, query).await
    }
}

pub(crate) fn meeting(id: &str) -> NewMeeting {
    let version = || "1".to_owned();
    NewMeeting {
        meeting_id: id.into(),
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
        recommender: None,
        compares_ballots: false,
        keys: tourmeet_store::SetupKeys::of(Default::default()),
    }
}

pub(crate) async fn claim(store: &Store, id: &str) -> Option<MeetingLog> {
    store.claim(meeting(id), false).await.expect("a usable database")
}
