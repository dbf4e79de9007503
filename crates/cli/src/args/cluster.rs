//! The flags of `slurm`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use tourmeet_runner::Shard;
use tourmeet_runner::names::is_obeyed;

use super::{CapFlags, PlanFlags};

#[derive(Args)]
pub(crate) struct SlurmFlags {
    /// A scenario, a list of them or an experiment
    pub file: PathBuf,
    /// How many tasks share the plan
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=i64::from(Shard::MOST)))]
    pub shards: u32,
    /// A shell file that each task sources first, to start a model server and export its address
    #[arg(long, value_name = "FILE")]
    pub hook: Option<PathBuf>,
    /// An option for each task, as in --sbatch=--gres=gpu:1; may be given many times
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true, value_parser = directive)]
    pub sbatch: Vec<String>,
    /// An option for the final merge, as in --merge-sbatch=--partition=cpu; may be given many times
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true, value_parser = directive)]
    pub merge_sbatch: Vec<String>,
    /// A file to write, in place of standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub plan: PlanFlags,
    #[command(flatten)]
    pub caps: CapFlags,
}

fn directive(typed: &str) -> Result<String, &'static str> {
    let is_named =
        typed.starts_with('-') && typed.split('=').next().is_some_and(|name| !name.contains(' '));
    let is_plain = !typed.contains(|c: char| c == '"' || c.is_control() || is_obeyed(c));
    (is_named && is_plain)
        .then(|| typed.into())
        .ok_or("write one option that starts with a dash, like --time=8:00:00")
}
