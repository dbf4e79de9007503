//! The time and memory of a report on many meetings, beside pandas.

use std::process::{Command, Stdio};

use anyhow::Result;

use crate::python::Python;
use crate::{build, empty_folder, run, target};

/// 500 meetings, which the script copies.
const STUDY: &str = "scenarios = { generate = 125, conflict = 'conflicting' }
factors = { voting_rule = ['majority', 'least_misery'], turn_rule = ['round_robin', 'inviting'] }";

pub(crate) fn benchmark(profile: &str) -> Result<()> {
    let (program, folder) = (build(profile)?, empty_folder(target().join("report"))?);
    let (study, db) = (folder.join("study.toml"), folder.join("study.db"));
    std::fs::write(&study, STUDY)?;
    run(Command::new(&program).arg("run").arg(study).arg("--db").arg(&db).stdout(Stdio::null()))?;
    run(Python::with("peers", &["pandas"])?
        .command()
        .arg("xtask/peers/report.py")
        .args([program, db]))
}
