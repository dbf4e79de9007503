//! Meetings that commit at about the same time share a transaction, and so one wait for the disk.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use sqlx::SqliteConnection;

use crate::Store;
use crate::error::Fault;
use crate::owner::Claim;
use crate::queue::Job;
use crate::rows::Rows;

/// From this many meetings running, a commit waits for company: a little for each, up to a limit.
const CROWD: RangeInclusive<u32> = 16..=60;
const LINGER_FOR_EACH: Duration = Duration::from_micros(250);

/// One meeting's rows.
pub(crate) struct Commit {
    rows: Arc<Rows>,
    /// The rows are written even if their meeting stops waiting, so nobody else may take it up yet.
    _claim: Arc<Claim>,
}

impl Store {
    /// Returns once the rows are on disk.
    pub(crate) async fn commit(&self, rows: Arc<Rows>, claim: &Arc<Claim>) -> Result<(), Fault> {
        let running = self.owner.get().map_or(0, |owner| owner.count_running() as u32);
        let company = if running < *CROWD.start() { 0 } else { running.min(*CROWD.end()) };
        let commit = Commit { rows, _claim: claim.clone() };
        self.commits.join(commit, LINGER_FOR_EACH * company, self).await
    }
}

impl Job for Commit {
    type Output = ();

    async fn do_all(all: &[Self], db: &mut SqliteConnection) -> Vec<Result<(), Fault>> {
        let all: Vec<&Rows> = all.iter().map(|commit| &*commit.rows).collect();
        let (together, mut outcomes) = (transact(&all, db).await, Vec::new());
        for rows in all {
            outcomes.push(match together {
                Ok(()) => Ok(()),
                Err(Fault::Locked) => Err(Fault::Locked),
                // One meeting's fault must not cost another its reply.
                Err(_) => transact(&[rows], db).await,
            });
        }
        outcomes
    }
}

async fn transact(all: &[&Rows], connection: &mut SqliteConnection) -> Result<(), Fault> {
    // Not sqlx's transaction, which goes on counting one that SQLite has rolled back on a full disk.
    sqlx::query("BEGIN IMMEDIATE").execute(&mut *connection).await?;
    let mut written = Rows::write(all, connection).await;
    if written.is_ok() {
        written = sqlx::query("COMMIT").execute(&mut *connection).await.map(drop);
    }
    if written.is_err() {
        let _ = sqlx::query("ROLLBACK").execute(connection).await;
    }
    Ok(written?)
}
