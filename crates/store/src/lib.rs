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
mod statements;
mod tables;
mod versions;

use std::path::{Path, PathBuf};
use std::sync::{Arc, MutexGuard, PoisonError};

use sqlx::SqliteConnection;
use tokio::sync::Mutex;

use queue::Queue;

pub use error::StoreError;
pub use experiments::{Condition, Experiment, ExperimentRow};
pub use human_ratings::HumanRating;
pub use log::{Fork, MeetingLog, NewMeeting, NewParticipant};
pub use measures::{GroupMeasures, Measures, PersonMeasures};
pub use merge::Merged;
pub use open::JournalMode;
pub use read::{MeetingRow, Status, StoredMeeting};
pub use select::{Cell, Column};
pub use shards::ShardRow;
pub use versions::{Stretch, Versions};

/// An open database. Clones share its connection, since SQLite has one writer at a time anyway.
#[derive(Clone)]
pub struct Store {
    path: Arc<PathBuf>,
    connection: Arc<Mutex<SqliteConnection>>,
    commits: Arc<Queue<Arc<rows::Rows>>>,
    lookups: Arc<Queue<read::Lookup>>,
    /// None until a meeting is claimed.
    owner: Arc<std::sync::Mutex<Option<owner::Owner>>>,
}

impl Store {
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn owner(&self) -> MutexGuard<'_, Option<owner::Owner>> {
        self.owner.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
