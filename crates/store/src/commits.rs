//! Meetings that commit at about the same time share a transaction, and so one wait for the disk.

use std::ops::RangeInclusive;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use sqlx::SqliteConnection;
use tokio::sync::oneshot;

use crate::Store;
use crate::error::Fault;
use crate::rows::Rows;

/// From this many meetings running, a commit waits for company: a little for each, up to a limit.
const CROWD: RangeInclusive<u32> = 16..=60;
const LINGER_FOR_EACH: Duration = Duration::from_micros(250);

pub(crate) type Waiting = (Arc<Rows>, oneshot::Sender<Result<(), Fault>>);

impl Store {
    /// Returns once the rows are on disk. They are written even if the caller stops waiting.
    pub(crate) async fn commit(&self, rows: Arc<Rows>) -> Result<(), Fault> {
        let (done, outcome) = oneshot::channel();
        {
            let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
            if waiting.is_empty() {
                tokio::spawn(self.clone().flush());
            }
            waiting.push((rows, done));
        }
        outcome.await.unwrap_or(Err(Fault::Other(sqlx::Error::WorkerCrashed)))
    }

    async fn flush(self) {
        let running = self.owner().as_ref().map_or(0, |owner| owner.running.len() as u32);
        if running >= *CROWD.start() {
            tokio::time::sleep(LINGER_FOR_EACH * running.min(*CROWD.end())).await;
        }
        let mut connection = self.connection.lock().await;
        let group =
            std::mem::take(&mut *self.waiting.lock().unwrap_or_else(PoisonError::into_inner));
        let all: Vec<&Rows> = group.iter().map(|(rows, _)| &**rows).collect();
        let (together, mut outcomes) = (transact(&all, &mut connection).await, Vec::new());
        for rows in all {
            outcomes.push(match together {
                Ok(()) => Ok(()),
                Err(Fault::Locked) => Err(Fault::Locked),
                // One meeting's fault must not cost another its reply.
                Err(_) => transact(&[rows], &mut connection).await,
            });
        }
        // Whoever is answered last may close the store, which needs every clone gone.
        drop(connection);
        drop(self);
        group.into_iter().zip(outcomes).for_each(|((_, done), outcome)| drop(done.send(outcome)));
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
