//! The release archive and the wheel.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::python::Python;
use crate::{build, empty_folder, run, target};

const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "tourmeet.bash"),
    ("zsh", "_tourmeet"),
    ("fish", "tourmeet.fish"),
    ("powershell", "tourmeet.ps1"),
];

/// Returns the folder that it is in.
pub(crate) fn archive() -> Result<PathBuf> {
    let (program, dist) = (build("release")?, empty_folder(target().join("dist"))?);
    let (version, system) = (env!("CARGO_PKG_VERSION"), std::env::consts::OS);
    let name = format!("tourmeet-{version}-{}-{system}", std::env::consts::ARCH);
    let folder = dist.join(&name);
    fs::create_dir_all(folder.join("completions"))?;
    fs::copy(&program, folder.join("tourmeet"))?;
    for (shell, file) in COMPLETIONS {
        let file = File::create(folder.join("completions").join(file))?;
        run(Command::new(&program).args(["completions", shell]).stdout(file))?;
    }
    run(Command::new(&program).arg("man").arg(folder.join("man/man1")))?;
    run(Command::new("cp").args(["-R", "README.md", "docs"]).arg(&folder))?;
    run(Command::new("tar").args(["-czf", &format!("{name}.tar.gz"), &name]).current_dir(&dist))?;
    fs::remove_dir_all(folder)?;
    println!("{}.tar.gz", dist.join(name).display());
    Ok(dist)
}

fn wheel(python: &Python, profile: &str, folder: &Path) -> Result<PathBuf> {
    let mut maturin =
        python.module("maturin build --locked --manifest-path crates/python/Cargo.toml");
    run(maturin.args(["--profile", profile]).arg("--out").arg(folder))?;
    let mut files = fs::read_dir(folder)?.flatten().map(|file| file.path());
    files
        .find(|file| file.extension().is_some_and(|end| end == "whl"))
        .context("no wheel was built")
}

pub(crate) fn test_python() -> Result<()> {
    let python = Python::with("tests", &["maturin", "pytest", "aiohttp", "pandas", "polars"])?;
    let wheel = wheel(&python, "dev", &empty_folder(target().join("wheel"))?)?;
    run(python
        .module("pip install --quiet --disable-pip-version-check --force-reinstall")
        .arg(wheel))?;
    run(&mut python.module("pytest --quiet -p no:cacheprovider crates/python/tests"))
}

/// `cargo install` takes what is committed.
pub(crate) fn test_installing() -> Result<()> {
    let (dist, python) = (archive()?, Python::with("tests", &["maturin"])?);
    wheel(&python, "release", &dist)?;
    run(python
        .command()
        .arg("xtask/scripts/installing.py")
        .args([dist, std::path::absolute(target())?]))
}
