//! Checks and measurements of `tourmeet serve`.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::python::Python;
use crate::{build, empty_folder, run, target};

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

pub(crate) fn schemathesis() -> Result<()> {
    script("conformance", &["schemathesis"], "dev")
}

pub(crate) fn watchers(profile: &str) -> Result<()> {
    script("watchers", &["aiohttp"], profile)
}

fn script(name: &str, packages: &[&str], profile: &str) -> Result<()> {
    let (program, folder) = (build(profile)?, empty_folder(target().join(name))?);
    let mut python = Python::with("server", packages)?.command();
    run(python.arg(format!("xtask/server/{name}.py")).args([program, folder]))
}
