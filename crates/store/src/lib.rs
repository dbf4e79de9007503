//! The event log and the analysts' tables, in one SQLite file.

mod claims;
mod commits;
mod error;
mod experiments;
mod human_ratings;
mod log;
mod measures;
mod merge;
mod open;
mod owner;
mod query;
mod queue;
mod read;
mod rows;
mod select;
mod shards;
mod spending;
mod statements;
mod tables;
mod templates;
mod versions;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sqlx::SqliteConnection;
use tokio::sync::Mutex;

use queue::Queue;

pub use error::StoreError;
pub use experiments::{Condition, Experiment, ExperimentRow};
pub use human_ratings::HumanRating;
pub use log::{Fork, MeetingLog, NewMeeting, NewParticipant};
pub use merge::Merged;
pub use open::JournalMode;
pub use read::{MeetingRow, Status, StoredMeeting};
pub use select::{Cell, Column};
pub use shards::ShardRow;
pub use spending::{Amount, SpendingFile};
pub use templates::StoredSetup;
pub use versions::{Stretch, Versions};

/// An open database. Clones share its connection, since SQLite has one writer at a time anyway.
#[derive(Clone)]
pub struct Store {
    path: Arc<PathBuf>,
    connection: Arc<Mutex<SqliteConnection>>,
    commits: Arc<Queue<commits::Commit>>,
    lookups: Arc<Queue<read::Lookup>>,
    /// Unset until a meeting is claimed.
    owner: Arc<OnceLock<Arc<owner::Owner>>>,
}

impl Store {
    pub fn path(&self) -> &Path {
        &self.path
    }
}

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
