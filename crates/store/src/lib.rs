//! The event log and the analysts' tables, in one SQLite file.

mod error;
mod log;
mod open;
mod read;
mod tables;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sqlx::SqliteConnection;
use tokio::sync::Mutex;

pub use error::StoreError;
pub use log::{MeetingLog, NewMeeting, NewParticipant};
pub use read::{MeetingRow, Status, StoredMeeting};

/// An open database. Clones share its connection, since SQLite has one writer at a time anyway.
#[derive(Clone)]
pub struct Store {
    path: Arc<PathBuf>,
    connection: Arc<Mutex<SqliteConnection>>,
}

impl Store {
    pub fn path(&self) -> &Path {
        &self.path
    }
}

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
