//! Opening a database, and bringing it up to date.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, SqliteConnection};
use tokio::sync::Mutex;
use tourmeet_core::named_enum;

use crate::error::Fault;
use crate::queue::Queue;
use crate::sql::sql;
use crate::{Store, StoreError};

sql! {
    IDENTIFY_FILE = "SELECT application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id";
    LATEST_MIGRATION = "SELECT max(version) FROM _sqlx_migrations";
}

/// Marks a file as ours. It spells "TRMT".
const APPLICATION_ID: i64 = 0x5452_4D54;
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

named_enum! {
    /// A write-ahead log lets analysts read while a run writes, but is unsafe on a network file
    /// system.
    pub enum JournalMode: "a journal mode" {
        /// A write-ahead log, which is the default.
        Wal = "wal",
        /// A rollback journal, for network file systems.
        Delete = "delete",
    }
}

impl Store {
    /// Opens a database and migrates it. It creates the file if there is none.
    pub async fn open(path: &Path) -> Result<Self, StoreError> {
        Self::open_in(path, None).await
    }

    /// Like [`Self::open`], but sets the journal mode. With no `mode`, a file keeps its own, and a
    /// new one gets a write-ahead log.
    pub async fn open_in(path: &Path, mode: Option<JournalMode>) -> Result<Self, StoreError> {
        let connection = connect(path, mode).await.map_err(|fault| StoreError::new(path, fault))?;
        let connection = Arc::new(Mutex::new(connection));
        Ok(Self {
            path: Arc::new(path.to_owned()),
            connection,
            commits: Queue::new(),
            lookups: Queue::new(),
            owner: Arc::default(),
        })
    }

    /// Like [`Self::open`], but refuses to create the file.
    pub async fn open_existing(path: &Path) -> Result<Self, StoreError> {
        if !path.exists() {
            return Err(StoreError::new(path, Fault::Missing));
        }
        Self::open(path).await
    }

    /// Folds the write-ahead log into the file, so that the file alone can be copied.
    #[doc(hidden)]
    pub async fn checkpoint(&self) -> Result<(), StoreError> {
        self.select("PRAGMA wal_checkpoint(PASSIVE)", &[]).await.map(drop)
    }

    /// Closes the connection, unless a clone still uses it. The last connection to a file folds the
    /// write-ahead log into it as it closes.
    pub async fn close(self) -> Result<(), StoreError> {
        let Some(connection) = Arc::into_inner(self.connection) else { return Ok(()) };
        connection.into_inner().close().await.map_err(|error| StoreError::new(&self.path, error))
    }
}

async fn connect(path: &Path, mode: Option<JournalMode>) -> Result<SqliteConnection, Fault> {
    // A commit must survive a power cut, since it may hold a reply that was paid for. With a rollback
    // journal, deleting the journal is what commits, and only EXTRA syncs the folder after that. With
    // a write-ahead log, EXTRA is the same as FULL.
    let options = SqliteConnectOptions::new().synchronous(SqliteSynchronous::Extra);
    let options = options.filename(path).create_if_missing(true).busy_timeout(BUSY_TIMEOUT);
    // Rows are passed between threads, and a small buffer would make the threads switch too often.
    let options = options.row_buffer_size(2048).statement_cache_capacity(300);
    let mut connection = options.disable_statement_logging().connect().await?;
    let (application, tables): (i64, i64) =
        sqlx::query_as(IDENTIFY_FILE).fetch_one(&mut connection).await?;
    if application != APPLICATION_ID && tables > 0 {
        return Err(Fault::Foreign);
    }
    let migrator = sqlx::migrate!("../../migrations");
    let latest = migrator.iter().map(|migration| migration.version).max();
    if tables == 0 || applied(&mut connection).await? != latest {
        // The migrations share one transaction, so that if two processes find a new file, only one
        // sets it up.
        let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
        // `run` would keep this future from being sent to another thread.
        migrator.run_direct(None, &mut *transaction, false).await?;
        crate::setup_keys::fill_in(&mut transaction).await?;
        transaction.commit().await?;
    }
    if let Some(mode) = mode.or((tables == 0).then_some(JournalMode::Wal)) {
        let pragma = AssertSqlSafe(format!("PRAGMA journal_mode = {mode}"));
        sqlx::raw_sql(pragma).execute(&mut connection).await?;
        // A connection opens a new write-ahead log on its first read. Until then, a checkpoint fails.
        applied(&mut connection).await?;
    }
    Ok(connection)
}

async fn applied(connection: &mut SqliteConnection) -> Result<Option<i64>, sqlx::Error> {
    sqlx::query_scalar(LATEST_MIGRATION).fetch_one(connection).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_commit_syncs_the_folder_too_with_a_rollback_journal() {
        const EXTRA: i64 = 3;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.db");
        let mut db = connect(&path, Some(JournalMode::Delete)).await.unwrap();
        let level = sqlx::query_scalar::<_, i64>("PRAGMA synchronous").fetch_one(&mut db).await;
        assert_eq!(level.unwrap(), EXTRA);
    }
}
