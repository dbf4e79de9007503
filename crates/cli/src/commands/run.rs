use std::path::Path;
use std::sync::Arc;

use tourmeet_runner::names::count;
use tourmeet_runner::{Models, Store, Study};

use crate::args::{Common, RunFlags};
use crate::live::{Live, Mode};
use crate::{Failure, terminal};

/// With no file, the demo.
pub(crate) async fn run(
    file: Option<&Path>,
    flags: &RunFlags,
    common: &Common,
) -> Result<(), Failure> {
    let (models, changes, options) = (Models::from_env(), flags.changes.options(), flags.options());
    let study = match file {
        Some(file) => Study::load(file, &changes, Some(&models))?,
        None => Study::demo(&changes, &models)?,
    };
    super::tell_notices(&study);
    let total = study.scenarios().len() as u64 * u64::from(options.repeat);
    let interleaved = total > 1 && options.concurrency > 1;
    let mode = match (common.json, flags.quiet || interleaved) {
        (true, _) => Mode::Json,
        (false, true) => Mode::Lines,
        (false, false) => Mode::Chat,
    };
    let store = Store::open(&common.db).await?;
    let live = Live::start(mode, total);
    let summary = study.run(&store, Arc::new(models), &options, live.clone()).await;
    live.finish();
    let mut summary = summary.map_err(|error| Failure::Outcome(vec![error.to_string()]))?;
    store.close().await?;
    if summary.already_finished > 0 {
        let (stored, db) = (count(summary.already_finished, "meeting"), common.db.display());
        let rest =
            if summary.already_finished == total { ", so nothing was left to run" } else { "" };
        terminal::tell(
            "note",
            &format!("{db} already had {stored}{rest}; another --seed gives new ones"),
        );
    }
    if let Some(last) = summary.errors.last_mut().filter(|_| total > 1) {
        let (failed, skipped) = (summary.failed, summary.skipped);
        *last += &format!(" ({failed} of {total} meetings failed, {skipped} not started)");
    }
    if summary.errors.is_empty() { Ok(()) } else { Err(Failure::Outcome(summary.errors)) }
}
