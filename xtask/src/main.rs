//! Checks and measurements for contributors: `cargo xtask TASK`.
#![allow(clippy::print_stdout, clippy::print_stderr)]

mod ollama;
mod real_model;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "usage: cargo xtask TASK
  lint                 rustfmt and clippy, with warnings denied
  real-model [PART…]   hold meetings on a small real model: layouts, adapters, resume";

fn main() -> Result<()> {
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.split_first().map(|(task, flags)| (task.as_str(), flags)) {
        Some(("lint", [])) => lint(),
        Some(("real-model", parts)) => real_model::run(parts),
        _ => bail!(USAGE),
    }
}

fn lint() -> Result<()> {
    run(&mut cargo("fmt --all --check")).context("fix the layout with `cargo fmt --all`")?;
    run(&mut cargo("clippy --workspace --all-targets --locked -- -D warnings"))
}

fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split(' '));
    command
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}
