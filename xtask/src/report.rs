//! The time and memory of a report on many meetings, beside pandas. `EARLIER_PROGRAM` may name
//! another build of tourmeet to time as well.

use anyhow::Result;

use crate::python::Python;
use crate::{build, empty_folder, run, target};

/// 500 meetings, which the script copies.
const STUDY: &str = "scenarios = { generate = 125, conflict = 'conflicting' }
factors = { voting_rule = ['majority', 'least_misery'], turn_rule = ['round_robin', 'inviting'] }";

pub(crate) fn benchmark(profile: &str) -> Result<()> {
    let (program, folder) = (build(profile)?, empty_folder(target().join("report"))?);
    let study = folder.join("study.toml");
    std::fs::write(&study, STUDY)?;
    run(Python::with("peers", &["pandas"])?
        .command()
        .arg("xtask/peers/report.py")
        .args([study, program])
        .args(std::env::var_os("EARLIER_PROGRAM")))
}
