//! The web app's checks.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{build, run};

const FOLDER: &str = "crates/server";

/// In the web app's folder, with its tools installed.
pub(crate) fn npm() -> Result<Command> {
    let npm = || {
        let mut command = Command::new("npm");
        command.current_dir(FOLDER);
        command
    };
    if !Path::new(FOLDER).join("node_modules").exists() {
        run(npm().args(["ci", "--no-audit", "--no-fund"]))
            .context("install Node.js 20 or later")?;
    }
    Ok(npm())
}

pub(crate) fn browser() -> Result<()> {
    run(npm()?.args(["test", "--silent"]).env("TOURMEET", build("dev")?))
}
