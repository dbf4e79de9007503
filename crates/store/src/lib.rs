//! Stores meetings in one SQLite file: the log of events, and the analysts' tables, which are
//! derived from it in the same transaction.
//!
//! Read [`Store`] first, which is an open database. A process claims a [`NewMeeting`] there and
//! gets a [`MeetingLog`], the only way to append events. `statements.rs` lists every write that a
//! commit makes, and the schema is in `migrations/` at the root of the workspace.
//!
//! `cargo test -p tourmeet-store` runs the tests on real SQLite files, and prepares every statement
//! against the migrated schema.

#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod annotations;
mod auditions;
mod cell;
mod claims;
mod commits;
mod copy;
mod error;
mod experiments;
mod human_ratings;
mod lock_files;
mod log;
mod measures;
mod merge;
mod new_meeting;
mod open;
mod overview;
mod owner;
mod query;
mod queue;
mod read;
mod rows;
#[cfg(test)]
mod schema_tests;
mod select;
mod setup_keys;
mod shards;
mod spending;
mod sql;
mod statements;
mod tables;
mod templates;
mod versions;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sqlx::SqliteConnection;
use tokio::sync::Mutex;

use queue::Queue;

pub use auditions::AuditionPlace;
pub use cell::Cell;
pub use error::StoreError;
pub use experiments::{Condition, Experiment, ExperimentFile, ExperimentRow};
pub use human_ratings::HumanRating;
pub use log::MeetingLog;
pub use merge::Merged;
pub use new_meeting::{Fork, NewMeeting, NewParticipant};
pub use open::JournalMode;
pub use overview::{Overview, Sibling};
pub use read::{MeetingRow, Status, StoredMeeting};
pub use select::Column;
pub use setup_keys::SetupKeys;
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
    /// This process's lock file. It is made when the first meeting is claimed.
    owner: Arc<OnceLock<Arc<owner::Owner>>>,
}

impl Store {
    /// The database file, as it was named when it was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
