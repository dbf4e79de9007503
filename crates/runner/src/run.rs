//! Running every meeting of a plan, some at a time.

mod budget;
mod context;
mod meeting;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::task::JoinSet;
use tourmeet_core::chat::{ErrorKind, ModelError};
use tourmeet_llm::{Meter, StopReason};
use tourmeet_store::{Status, Store, StoreError};

use crate::plan::Group;
use crate::{Config, Observer, Plan, RunError};
use context::RunContext;
use meeting::Ending;

/// After this many meetings of the same models or scenario fail in a row, the rest would too.
const HOPELESS: u32 = 5;

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RunOptions {
    /// How many meetings run at once.
    pub concurrency: usize,
    /// Holds the run to its caps. Keep a clone to stop the run, which can then be resumed.
    pub meter: Arc<Meter>,
    /// How long a rule-based seat waits before it speaks, so that people can follow.
    pub pace: Duration,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self { concurrency: 1, meter: Arc::default(), pace: Duration::ZERO }
    }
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
    /// Stored meetings that were in the experiment, and are not in this plan of it.
    pub replaced: u64,
    /// The ids of the meetings that another process is still running.
    pub taken: Vec<String>,
    /// Why meetings failed, each reason once.
    pub errors: Vec<String>,
    /// Why meetings were left unfinished, if any were.
    pub stopped: Option<StopReason>,
}

/// What a meeting's failure may be put down to: its models, as typed, or its place in the plan.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Suspect {
    Models(Arc<BTreeSet<String>>),
    Scenario(usize),
}

struct Batch {
    context: Arc<RunContext>,
    running: JoinSet<([Suspect; 2], Result<Ending, StoreError>)>,
    summary: RunSummary,
    failures_in_a_row: BTreeMap<Suspect, u32>,
    store_error: Option<StoreError>,
}

impl Plan {
    /// Holds every meeting that the store lacks, and carries on those that it has in part.
    pub async fn run(
        &self,
        store: &Store,
        config: Arc<Config>,
        options: &RunOptions,
        observer: Arc<dyn Observer>,
    ) -> Result<RunSummary, RunError> {
        self.check(&config, options.meter.caps())?;
        let mut summary = RunSummary::default();
        self.match_stored_setups(store).await?;
        self.admit_to(store).await.map_err(RunError::Shard)?;
        self.remember_template_folders(store).await?;
        if let Some(experiment) = &self.experiment {
            summary.replaced = store.enrol(experiment, |at| self.meetings_under(at)).await?;
        }
        let budget = self.open_budget(store, &options.meter).await?;
        let mut batch = Batch {
            context: Arc::new(RunContext {
                store: store.clone(),
                config,
                meter: options.meter.clone(),
                observer,
                pace: options.pace,
            }),
            running: JoinSet::new(),
            summary,
            failures_in_a_row: BTreeMap::new(),
            store_error: None,
        };
        let holding = batch.hold_all(&self.groups, options.concurrency.max(1));
        match &budget {
            None => holding.await,
            Some(budget) => tokio::select! {
                () = holding => {}
                never = budget.keep_recounting() => match never {},
            },
        }
        let mut summary = batch.store_error.map_or(Ok(batch.summary), Err)?;
        for id in std::mem::take(&mut summary.taken) {
            match store.row(&id).await?.map(|row| row.status) {
                Some(Status::Finished) => summary.already_finished += 1,
                _ => summary.taken.push(id),
            }
        }
        Ok(summary)
    }
}

impl Batch {
    async fn hold_all(&mut self, groups: &[Group], concurrency: usize) {
        for (position, group) in groups.iter().enumerate() {
            self.start(group, position, concurrency).await;
        }
        self.wait_until_fewer_than(1).await;
    }

    async fn start(&mut self, group: &Group, position: usize, concurrency: usize) {
        let models = Arc::new(group.models().into_iter().map(String::from).collect());
        let suspects = [Suspect::Models(models), Suspect::Scenario(position)];
        let worths = Arc::new(OnceLock::new());
        for (started, planned) in (0..).zip(group.meetings()) {
            self.wait_until_fewer_than(concurrency).await;
            if let Some(reason) = self.context.meter.stop_reason() {
                self.summary.stopped = Some(reason);
                return;
            }
            if suspects.iter().any(|suspect| self.failures_in_a_row.get(suspect) >= Some(&HOPELESS))
            {
                self.summary.skipped += u64::from(group.count() - started);
                return;
            }
            let (context, suspects, worths) =
                (self.context.clone(), suspects.clone(), worths.clone());
            self.running.spawn(async move { (suspects, planned.run(&context, &worths).await) });
        }
    }

    async fn wait_until_fewer_than(&mut self, limit: usize) {
        while self.running.len() >= limit {
            let Some(joined) = self.running.join_next().await else { return };
            let (suspects, ending) =
                joined.unwrap_or_else(|e| std::panic::resume_unwind(e.into_panic()));
            match ending {
                Ok(Ending::Finished) => {
                    self.summary.finished += 1;
                    self.failures_in_a_row.retain(|suspect, _| !suspects.contains(suspect));
                }
                Ok(Ending::AlreadyFinished) => self.summary.already_finished += 1,
                Ok(Ending::Stopped) => self.summary.stopped = self.context.meter.stop_reason(),
                Ok(Ending::Taken(id)) => self.summary.taken.push(id),
                Ok(Ending::Failed(error)) => self.count_failure(suspects, error),
                Err(error) => {
                    // Nothing more may be paid for, if it cannot be stored.
                    self.context.meter.stop(StopReason::Interrupted);
                    self.store_error.get_or_insert(error);
                }
            }
        }
    }

    fn count_failure(&mut self, [models, scenario]: [Suspect; 2], error: ModelError) {
        self.summary.failed += 1;
        let weight = if error.kind == ErrorKind::Unavailable { HOPELESS } else { 1 };
        let blames_scenario = matches!(error.kind, ErrorKind::Overflow | ErrorKind::Rule);
        let suspect = if blames_scenario { scenario } else { models };
        *self.failures_in_a_row.entry(suspect).or_default() += weight;
        // Servers put request ids, counts and times into what is one reason.
        let gist = |message: &str| -> String {
            message.split(' ').filter(|word| !word.contains(|c: char| c.is_ascii_digit())).collect()
        };
        if !self.summary.errors.iter().any(|said| gist(said) == gist(&error.message)) {
            self.summary.errors.push(error.message);
        }
    }
}
