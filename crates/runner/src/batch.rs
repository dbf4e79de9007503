//! Running every meeting of a study, some at a time.

use std::collections::BTreeSet;
use std::sync::Arc;

use tokio::task::JoinSet;
use tourmeet_core::chat::ErrorKind;
use tourmeet_core::{SeatId, TaskKind};
use tourmeet_llm::Models;
use tourmeet_store::{Store, StoreError};

use crate::meeting::{Ending, Planned, Setup};
use crate::{Event, Record, Study};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RunOptions {
    pub seed: i64,
    /// How many meetings to hold of each scenario.
    pub repeat: u32,
    /// How many meetings run at once.
    pub concurrency: usize,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self { seed: 0, repeat: 1, concurrency: 1 }
    }
}

/// Watches meetings as they run. It sees an event only once that is committed.
#[allow(unused_variables)]
pub trait Observer: Send + Sync {
    /// The record holds whatever was stored before: nothing, a part, or the whole meeting.
    fn started(&self, record: &Record) {}

    fn event(&self, record: &Record, event: &Event) {}

    fn asking(&self, record: &Record, seat: SeatId, task: TaskKind) {}

    /// The meeting has finished or failed.
    fn stopped(&self, record: &Record) {}
}

/// What a run came to.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct RunSummary {
    pub finished: u64,
    pub already_finished: u64,
    pub failed: u64,
    /// Left out because their models had already been found unavailable.
    pub skipped: u64,
    /// Why meetings failed, each reason once.
    pub errors: Vec<String>,
}

/// The models of a meeting, as typed.
type Cast = BTreeSet<String>;

#[derive(Default)]
struct Batch {
    running: JoinSet<(Cast, Result<Ending, StoreError>)>,
    summary: RunSummary,
    unavailable: BTreeSet<Cast>,
    store_error: Option<StoreError>,
}

impl Study {
    /// Holds every meeting that the store lacks, and carries on those that it has in part.
    pub async fn run(
        &self,
        store: &Store,
        models: Arc<Models>,
        options: &RunOptions,
        observer: Arc<dyn Observer>,
    ) -> Result<RunSummary, StoreError> {
        let mut batch = Batch::default();
        'plan: for scenario in &self.scenarios {
            let setup = Arc::new(Setup::new(scenario.clone()));
            let cast: Cast = scenario.participants.iter().filter_map(|p| p.model.clone()).collect();
            for repeat in 0..options.repeat {
                batch.wait_until_fewer_than(options.concurrency.max(1)).await;
                if batch.store_error.is_some() {
                    break 'plan;
                }
                if batch.unavailable.contains(&cast) {
                    batch.summary.skipped += u64::from(options.repeat - repeat);
                    break;
                }
                let planned = Planned { setup: setup.clone(), seed: options.seed, repeat };
                let (store, models, observer) = (store.clone(), models.clone(), observer.clone());
                let cast = cast.clone();
                batch
                    .running
                    .spawn(async move { (cast, planned.run(&store, &models, &*observer).await) });
            }
        }
        batch.wait_until_fewer_than(1).await;
        batch.store_error.map_or(Ok(batch.summary), Err)
    }
}

impl Batch {
    async fn wait_until_fewer_than(&mut self, limit: usize) {
        while self.running.len() >= limit {
            let Some(joined) = self.running.join_next().await else { return };
            let (cast, ending) =
                joined.unwrap_or_else(|e| std::panic::resume_unwind(e.into_panic()));
            match ending {
                Ok(Ending::Finished) => self.summary.finished += 1,
                Ok(Ending::AlreadyFinished) => self.summary.already_finished += 1,
                Ok(Ending::Failed(error)) => {
                    self.summary.failed += 1;
                    if error.kind == ErrorKind::Unavailable {
                        self.unavailable.insert(cast);
                    }
                    if !self.summary.errors.contains(&error.message) {
                        self.summary.errors.push(error.message);
                    }
                }
                Err(error) => drop(self.store_error.get_or_insert(error)),
            }
        }
    }
}
