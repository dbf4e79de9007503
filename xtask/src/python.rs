//! Python tools, each set in a virtual environment of its own under the target folder.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{run, target};

pub(crate) struct Python(PathBuf);

impl Python {
    pub(crate) fn with(name: &str, packages: &[&str]) -> Result<Self> {
        let python = Self(target().join("python").join(name));
        if !python.0.join("bin/pip").exists() {
            run(Command::new("python3").args(["-m", "venv"]).arg(&python.0))
                .context("install Python 3, with venv")?;
        }
        run(python
            .command()
            .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"])
            .args(packages))?;
        Ok(python)
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(self.0.join("bin/python"));
        command.env("OMP_NUM_THREADS", "1").env("OPENBLAS_NUM_THREADS", "1");
        command
    }
}
