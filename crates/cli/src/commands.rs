//! One function for each command.

mod audition;
mod check;
mod doctor;
mod export;
mod generate;
mod import;
mod init;
mod judge;
mod manuals;
mod merge;
mod places;
mod replay;
#[cfg(feature = "reports")]
mod report;
mod run;
mod serve;
mod slurm;
mod solve;
mod stored;

use tourmeet_runner::{Problem, Record, Store, names};

pub(crate) use audition::audition;
pub(crate) use check::check;
pub(crate) use doctor::doctor;
pub(crate) use export::export;
pub(crate) use generate::generate;
pub(crate) use import::import;
pub(crate) use init::init;
pub(crate) use judge::judge;
pub(crate) use manuals::{completions, man};
pub(crate) use merge::merge;
pub(crate) use places::places;
pub(crate) use replay::{replay, replay_all};
#[cfg(feature = "reports")]
pub(crate) use report::report;
pub(crate) use run::{demo, fork, resume, run};
pub(crate) use serve::serve;
pub(crate) use slurm::slurm;
pub(crate) use solve::solve;
pub(crate) use stored::{list, show};

use crate::Failure;
use crate::args::Common;

#[cfg(not(feature = "reports"))]
pub(crate) async fn report(_: &crate::args::ReportFlags, _: &Common) -> Result<(), Failure> {
    Err(Failure::needs_reports("`report`"))
}

fn tell_notices(notices: &[Problem]) {
    notices.iter().for_each(|notice| crate::terminal::tell("note", &notice.to_string()));
}

async fn load(id: &str, common: &Common) -> Result<Record, Failure> {
    let store = Store::open_existing(&common.db).await?;
    let record = Record::load(&store, id).await;
    store.close().await?;
    Ok(record?)
}

/// Finds the stored spelling of the name that was given to `--experiment`.
async fn experiment_name(store: &Store, typed: &str) -> Result<String, Failure> {
    let refuse = |why: String| Failure::Input(vec![format!("--experiment: {why}")]);
    let experiments = store.experiments().await?;
    let known: Vec<&str> = experiments.iter().map(|row| row.experiment.as_str()).collect();
    if known.is_empty() {
        return Err(refuse(format!("\"{typed}\" has not been run, nor has any other")));
    }
    if known.contains(&typed) {
        return Ok(typed.into());
    }
    let chosen = names::choose(typed, &known, "an experiment").map_err(|error| refuse(error.0))?;
    Ok(known[chosen].into())
}
