//! The time and memory of a report on many meetings, beside pandas.

use std::process::{Command, Stdio};

use anyhow::Result;

use crate::python::Python;
use crate::{cargo, run, target};

/// 500 meetings, which the script copies.
const STUDY: &str = "scenarios = { generate = 125, conflict = 'conflicting' }
factors = { voting_rule = ['majority', 'least_misery'], turn_rule = ['round_robin', 'inviting'] }";

pub(crate) fn benchmark(profile: &str) -> Result<()> {
    run(cargo("build --package tourmeet-cli --profile").arg(profile))?;
    let built = target().join(if profile == "dev" { "debug" } else { profile });
    let (program, folder) = (built.join("tourmeet"), target().join("report"));
    if folder.exists() {
        std::fs::remove_dir_all(&folder)?;
    }
    std::fs::create_dir_all(&folder)?;
    let (study, db) = (folder.join("study.toml"), folder.join("study.db"));
    std::fs::write(&study, STUDY)?;
    run(Command::new(&program).arg("run").arg(study).arg("--db").arg(&db).stdout(Stdio::null()))?;
    run(Python::with("peers", &["pandas"])?
        .command()
        .arg("xtask/peers/report.py")
        .args([program, db]))
}
