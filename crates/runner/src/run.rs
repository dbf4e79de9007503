//! Runs every meeting of a plan, several at a time.

mod budget;
mod context;
mod journal;
mod meeting;
mod stop;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use tokio::task::JoinSet;
use tourmeet_core::chat::{ErrorKind, ModelError};
use tourmeet_llm::{Meter, StopReason};
use tourmeet_store::{Status, Store, StoreError};
use tracing::Instrument;

use crate::plan::Group;
use crate::{Config, Observer, Plan, RunError};
use context::RunContext;
use meeting::Ending;

/// Once this many meetings of the same models or the same scenario have failed in a row, the rest
/// of them are skipped, since they would fail too.
const MOST_FAILURES_IN_A_ROW: u32 = 5;

/// How a [`Plan`] is run. None of these options changes what happens in a meeting.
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

/// How the meetings of a run ended.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct RunSummary {
    /// How many meetings this run finished.
    pub finished: u64,
    /// How many were finished before it began, or by another process.
    pub already_finished: u64,
    /// How many a provider failed. They can be resumed.
    pub failed: u64,
    /// How many were not started, because their models or their scenario kept failing.
    pub skipped: u64,
    /// How many stored meetings were in the experiment before, and are no longer in it.
    pub replaced: u64,
    /// The ids of the meetings that another process is still running.
    pub taken: Vec<String>,
    /// Why meetings failed, each reason once.
    pub errors: Vec<String>,
    /// Why meetings were left unfinished, if any were.
    pub stopped: Option<StopReason>,
}

/// What a meeting's failure may be blamed on: its models, or its scenario, given by the position of
/// its group in the plan.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum FailureCause {
    Models(Arc<BTreeSet<String>>),
    Scenario(usize),
}

/// The meetings that are running, and the counts of those that have ended.
struct Batch {
    context: Arc<RunContext>,
    running: JoinSet<([FailureCause; 2], Result<Ending, StoreError>)>,
    summary: RunSummary,
    failures_in_a_row: BTreeMap<FailureCause, u32>,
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
        let span = tracing::info_span!(
            "run",
            meetings = self.count(),
            experiment = self.experiment.as_ref().map(|experiment| experiment.name.as_str()),
        );
        let started = Instant::now();
        let running = self.run_meetings(store, config, options, observer);
        let outcome = running.instrument(span.clone()).await;
        let _entered = span.enter();
        match &outcome {
            Ok(summary) => tracing::info!(
                finished = summary.finished,
                already_finished = summary.already_finished,
                failed = summary.failed,
                skipped = summary.skipped,
                stopped = summary.stopped.map(tracing::field::debug),
                duration_ms = started.elapsed().as_millis() as u64,
                "run ended"
            ),
            Err(error) => tracing::error!(error = error.to_string(), "run failed"),
        }
        outcome
    }

    async fn run_meetings(
        &self,
        store: &Store,
        config: Arc<Config>,
        options: &RunOptions,
        observer: Arc<dyn Observer>,
    ) -> Result<RunSummary, RunError> {
        self.check(&config, options.meter.caps())?;
        tracing::info!(concurrency = options.concurrency, "run started");
        let mut summary = RunSummary::default();
        self.match_stored_setups(store).await?;
        self.admit_to(store).await.map_err(RunError::Shard)?;
        self.remember_template_folders(store).await?;
        self.update_labels_and_questions(store).await?;
        self.update_observations(store).await?;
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
        let running = batch.run_all(&self.groups, options.concurrency.max(1));
        match &budget {
            None => running.await,
            Some(budget) => tokio::select! {
                () = running => {}
                never = budget.keep_recounting() => match never {},
            },
        }
        let mut summary = batch.store_error.map_or(Ok(batch.summary), Err)?;
        for id in std::mem::take(&mut summary.taken) {
            if store.row(&id).await?.is_some_and(|row| row.status == Status::Finished) {
                summary.already_finished += 1;
            } else {
                summary.taken.push(id);
            }
        }
        Ok(summary)
    }
}

impl Batch {
    async fn run_all(&mut self, groups: &[Group], concurrency: usize) {
        for (position, group) in groups.iter().enumerate() {
            self.start(group, position, concurrency).await;
        }
        self.wait_until_fewer_than(1).await;
    }

    async fn start(&mut self, group: &Group, position: usize, concurrency: usize) {
        let models = Arc::new(group.models().into_iter().map(String::from).collect());
        let causes = [FailureCause::Models(models), FailureCause::Scenario(position)];
        let utilities = Arc::new(OnceLock::new());
        for (started, planned) in (0..).zip(group.meetings()) {
            self.wait_until_fewer_than(concurrency).await;
            if let Some(reason) = self.context.meter.stop_reason() {
                self.summary.stopped = Some(reason);
                return;
            }
            if causes
                .iter()
                .any(|cause| self.failures_in_a_row.get(cause) >= Some(&MOST_FAILURES_IN_A_ROW))
            {
                self.summary.skipped += u64::from(group.count() - started);
                return;
            }
            let context = self.context.clone();
            let causes = causes.clone();
            let utilities = utilities.clone();
            let span = tracing::info_span!("meeting", meeting_id = planned.id);
            let meeting = async move { (causes, planned.run(&context, &utilities).await) };
            self.running.spawn(meeting.instrument(span));
        }
    }

    async fn wait_until_fewer_than(&mut self, limit: usize) {
        while self.running.len() >= limit {
            let Some(joined) = self.running.join_next().await else { return };
            let (causes, ending) =
                joined.unwrap_or_else(|e| std::panic::resume_unwind(e.into_panic()));
            match ending {
                Ok(Ending::Finished) => {
                    self.summary.finished += 1;
                    self.failures_in_a_row.retain(|cause, _| !causes.contains(cause));
                }
                Ok(Ending::AlreadyFinished) => self.summary.already_finished += 1,
                Ok(Ending::Stopped) => self.summary.stopped = self.context.meter.stop_reason(),
                Ok(Ending::Taken(id)) => self.summary.taken.push(id),
                Ok(Ending::Failed(error)) => self.count_failure(causes, error),
                Err(error) => {
                    // A reply that cannot be stored would be wasted, so no more are asked for.
                    self.context.meter.stop(StopReason::Interrupted);
                    self.store_error.get_or_insert(error);
                }
            }
        }
    }

    fn count_failure(&mut self, [models, scenario]: [FailureCause; 2], error: ModelError) {
        self.summary.failed += 1;
        let weight = if error.kind == ErrorKind::Unavailable { MOST_FAILURES_IN_A_ROW } else { 1 };
        let blames_scenario = matches!(error.kind, ErrorKind::Overflow | ErrorKind::Rule);
        let cause = if blames_scenario { scenario } else { models };
        *self.failures_in_a_row.entry(cause).or_default() += weight;
        // Servers put request ids, counts and times into their messages, so two messages that
        // differ only in those count as one reason.
        let without_numbers = |message: &str| -> String {
            message.split(' ').filter(|word| !word.contains(|c: char| c.is_ascii_digit())).collect()
        };
        if !self
            .summary
            .errors
            .iter()
            .any(|known| without_numbers(known) == without_numbers(&error.message))
        {
            self.summary.errors.push(error.message);
        }
    }
}
