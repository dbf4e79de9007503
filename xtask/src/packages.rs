//! The release archive and the wheel.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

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
    let name = format!("tourmeet-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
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

/// The module comes from the workspace's own build, since maturin would build every dependency again.
pub(crate) fn test_python() -> Result<()> {
    let library = format!("{DLL_PREFIX}_native{DLL_SUFFIX}");
    let (library, site) =
        (build("dev")?.with_file_name(library), empty_folder(target().join("site"))?);
    run(Command::new("cp").args(["-R", "crates/python/python/tourmeet"]).arg(&site))?;
    fs::copy(library, site.join("tourmeet/_native.abi3.so"))?;
    let python = Python::with(
        "tests",
        &["pytest", "pytest-timeout", "httptools", "uvloop", "pandas", "polars"],
    )?;
    run(python
        .module("pytest --quiet --timeout=120 -p no:cacheprovider crates/python/tests")
        .env("PYTHONPATH", site))
}

/// `cargo install` takes what is committed.
pub(crate) fn test_installing() -> Result<()> {
    let (dist, python) = (archive()?, Python::with("wheel", &["maturin"])?);
    let maturin = "maturin build --release --locked --manifest-path crates/python/Cargo.toml --out";
    run(python.module(maturin).arg(&dist))?;
    run(python
        .command()
        .arg("xtask/scripts/installing.py")
        .args([dist, std::path::absolute(target())?]))
}
