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

/// When this many meetings are running, a commit waits for others to join it. It waits a little for
/// each running meeting, up to the end of the range.
const MEETINGS_WORTH_WAITING_FOR: RangeInclusive<u32> = 16..=60;
const WAIT_FOR_EACH: Duration = Duration::from_micros(250);

/// One meeting's rows.
pub(crate) struct Commit {
    rows: Arc<Rows>,
    /// The rows are written even if their meeting stops waiting for them, so the claim must last
    /// until then.
    _claim: Arc<Claim>,
}

impl Store {
    /// Returns once the rows are on disk.
    pub(crate) async fn commit(&self, rows: Arc<Rows>, claim: &Arc<Claim>) -> Result<(), Fault> {
        let running = self.owner.get().map_or(0, |owner| owner.count_running() as u32);
        let waited_for = if running < *MEETINGS_WORTH_WAITING_FOR.start() {
            0
        } else {
            running.min(*MEETINGS_WORTH_WAITING_FOR.end())
        };
        let commit = Commit { rows, _claim: claim.clone() };
        self.commits.join(commit, WAIT_FOR_EACH * waited_for, self).await
    }
}

impl Job for Commit {
    type Output = ();

    async fn do_all(all: &[Self], db: &mut SqliteConnection) -> Vec<Result<(), Fault>> {
        let all: Vec<&Rows> = all.iter().map(|commit| &*commit.rows).collect();
        let together = transact(&all, db).await;
        let mut outcomes = Vec::new();
        for rows in all {
            outcomes.push(match together {
                Ok(()) => Ok(()),
                Err(Fault::Locked) => Err(Fault::Locked),
                // Each meeting is tried alone, so that one's bad row does not lose another's reply.
                Err(_) => transact(&[rows], db).await,
            });
        }
        outcomes
    }
}

async fn transact(all: &[&Rows], connection: &mut SqliteConnection) -> Result<(), Fault> {
    // sqlx's own transaction is not used, because it still counts as open after SQLite has rolled
    // it back on a full disk.
    sqlx::query("BEGIN IMMEDIATE").execute(&mut *connection).await?;
    let mut written = Rows::write(all, connection).await;
    if written.is_ok() {
        written =
            sqlx::query("COMMIT").execute(&mut *connection).await.map(drop).map_err(Fault::from);
    }
    if written.is_err() {
        let _ = sqlx::query("ROLLBACK").execute(connection).await;
    }
    written
}
