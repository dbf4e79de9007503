//! One function for each command.

mod check;
mod doctor;
mod export;
mod generate;
mod init;
mod judge;
mod manuals;
mod merge;
mod report;
mod run;
mod serve;
mod slurm;
mod solve;
mod stored;

use tourmeet_runner::{Problem, Record, Store};

pub(crate) use check::check;
pub(crate) use doctor::doctor;
pub(crate) use export::export;
pub(crate) use generate::generate;
pub(crate) use init::init;
pub(crate) use judge::judge;
pub(crate) use manuals::{completions, man};
pub(crate) use merge::merge;
pub(crate) use report::report;
pub(crate) use run::{demo, fork, resume, run};
pub(crate) use serve::serve;
pub(crate) use slurm::slurm;
pub(crate) use solve::solve;
pub(crate) use stored::{list, replay, show};

use crate::Failure;
use crate::args::Common;

fn tell_notices(notices: &[Problem]) {
    notices.iter().for_each(|notice| crate::terminal::tell("note", &notice.to_string()));
}

async fn load(id: &str, common: &Common) -> Result<Record, Failure> {
    let store = Store::open_existing(&common.db).await?;
    let record = Record::load(&store, id).await;
    store.close().await?;
    Ok(record?)
}
