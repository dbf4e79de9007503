//! Batches the work that many meetings ask of the connection at about the same time. A batch runs
//! on a thread of its own, because on the async runtime each of its statements would wait behind
//! thousands of meetings.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use sqlx::SqliteConnection;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use crate::Store;
use crate::error::Fault;

pub(crate) trait Job: Send + Sized + 'static {
    type Output: Send;

    /// Does all the jobs, and returns their outcomes in the same order.
    async fn do_all(all: &[Self], db: &mut SqliteConnection) -> Vec<Result<Self::Output, Fault>>;
}

type Waiter<J> = oneshot::Sender<Result<<J as Job>::Output, Fault>>;

pub(crate) struct Queue<J: Job>(Mutex<Vec<(J, Waiter<J>)>>);

impl<J: Job> Queue<J> {
    pub(crate) fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::default()))
    }

    /// Adds a job and waits for its outcome. The first job of a batch waits for `delay`, so that
    /// others can join it. A job is done even if its caller stops waiting.
    pub(crate) async fn join(
        self: &Arc<Self>,
        job: J,
        delay: Duration,
        store: &Store,
    ) -> Result<J::Output, Fault> {
        let (waiter, outcome) = oneshot::channel();
        {
            let mut waiting = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if waiting.is_empty() {
                let queue = self.clone();
                let store = store.clone();
                tokio::task::spawn_blocking(move || queue.serve(delay, store));
            }
            waiting.push((job, waiter));
        }
        outcome.await.unwrap_or(Err(Fault::Other(sqlx::Error::WorkerCrashed)))
    }

    fn serve(&self, delay: Duration, store: Store) {
        std::thread::sleep(delay);
        let mut connection = store.connection.blocking_lock();
        let waiting = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let (jobs, waiters): (Vec<_>, Vec<_>) = waiting.into_iter().unzip();
        let outcomes = Handle::current().block_on(J::do_all(&jobs, &mut connection));
        // A caller may close the store as soon as it is answered, which works only if no clone is
        // left.
        drop(jobs);
        drop(connection);
        drop(store);
        waiters.into_iter().zip(outcomes).for_each(|(waiter, outcome)| drop(waiter.send(outcome)));
    }
}
