//! Python tools, each set in a virtual environment of its own under the target folder.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{build, empty_folder, run, target};

pub(crate) struct Python(PathBuf);

impl Python {
    pub(crate) fn with(name: &str, packages: &[&str]) -> Result<Self> {
        let python = Self(std::path::absolute(target().join("python").join(name))?);
        if !python.0.join("bin/pip").exists() {
            let interpreter = std::env::var_os("PYTHON").unwrap_or("python3".into());
            run(Command::new(interpreter).args(["-m", "venv"]).arg(&python.0))
                .context("install Python 3, with venv")?;
        }
        if !packages.is_empty() {
            run(python.module("pip install --quiet --disable-pip-version-check").args(packages))?;
        }
        Ok(python)
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(self.0.join("bin/python"));
        command.env("OMP_NUM_THREADS", "1").env("OPENBLAS_NUM_THREADS", "1");
        command
    }

    /// `python -m`, with words that have no space in them.
    pub(crate) fn module(&self, words: &str) -> Command {
        let mut command = self.command();
        command.arg("-m").args(words.split(' '));
        command
    }
}

/// Gives one of `xtask/scripts` the built program, an empty folder and `arguments`.
pub(crate) fn script(
    name: &str,
    packages: &[&str],
    profile: &str,
    arguments: &[String],
) -> Result<()> {
    let (program, folder) = (build(profile)?, empty_folder(target().join(name))?);
    let mut python = Python::with(name, packages)?.command();
    run(python.arg(format!("xtask/scripts/{name}.py")).args([program, folder]).args(arguments))
}
