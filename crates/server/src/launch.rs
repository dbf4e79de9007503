//! Starts or resumes a meeting in a task of its own.

use std::sync::Arc;
use std::time::Duration;

use tourmeet_runner::{Meter, Plan, RunError, RunOptions, RunSummary, StopReason};

use crate::app::App;
use crate::failure::{Failure, Result};

/// Runs the one meeting of `plan`, and returns its id as soon as it is under way.
pub(crate) async fn launch(app: &Arc<App>, plan: Plan, pace: Duration) -> Result<String> {
    let config = app.config();
    let mut options = RunOptions::default();
    options.meter = Arc::new(Meter::new(app.caps));
    options.pace = pace;
    plan.check(&config, app.caps)?;
    let id = plan.meeting_ids().next().unwrap_or_default();
    let meeting = app.running.add(&id, options.meter.clone())?;
    let run = {
        let app = app.clone();
        let observer = meeting.clone();
        async move { plan.run(&app.writer, config, &options, observer).await }
    };
    let ending = {
        let app = app.clone();
        let id = id.clone();
        tokio::spawn(async move {
            // The run has its own task, so that the meeting is removed even if the run panics.
            let ending = tokio::spawn(run).await.map_err(Failure::from).and_then(check_ending);
            app.running.remove(&id, ending.as_ref().err().map(|failure| failure.error.clone()));
            ending
        })
    };
    tokio::select! {
        biased;
        () = meeting.begun() => {}
        ending = ending => ending??,
    }
    Ok(id)
}

/// Fails if anything other than a pause left the meeting unfinished.
fn check_ending(run: Result<RunSummary, RunError>) -> Result<()> {
    let summary = run?;
    let why = match (summary.stopped, summary.errors.first()) {
        (_, Some(error)) => error,
        (Some(StopReason::CostCap), _) => "the server's --max-cost is reached",
        (Some(StopReason::TokenCap), _) => "the server's --max-tokens is reached",
        _ if !summary.taken.is_empty() => "another process is running the meeting",
        _ => return Ok(()),
    };
    Err(Failure::conflict(why))
}
