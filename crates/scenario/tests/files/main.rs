//! Reading scenario and experiment files, and writing generated ones.

mod caveats;
mod editable_plans;
mod experiments;
mod faults;
mod limits;
mod option_sheets;
mod paper;
mod places;
mod trips;
mod writing;

use std::path::PathBuf;

use tempfile::TempDir;
use tourmeet_config::Config;
use tourmeet_document::Problems;
use tourmeet_scenario::{LoadOptions, ScenarioFile};

/// An empty config, which keeps the developer's own out of the tests.
fn config() -> Config {
    let file = tempfile::Builder::new().suffix(".toml").tempfile().expect("a temporary file");
    Config::load(Some(file.path())).expect("an empty config")
}

/// The options of `tourmeet check`, with some `--set` assignments.
fn offline(set: &[&str]) -> LoadOptions {
    let mut options = LoadOptions::default();
    options.offline = true;
    options.set = set.iter().map(ToString::to_string).collect();
    options
}

/// Reads `text` as if it were the file `name`, after some `--set` assignments.
fn read_with(name: &str, text: &str, set: &[&str]) -> Result<ScenarioFile, Problems> {
    ScenarioFile::parse(name, text, &offline(set), &config())
}

fn read(name: &str, text: &str) -> Result<ScenarioFile, Problems> {
    read_with(name, text, &[])
}

/// The ids from which the ids of the file's meetings are derived.
fn setup_ids(file: &ScenarioFile) -> Vec<String> {
    file.scenarios.iter().map(|scenario| scenario.setup_id()).collect()
}

/// A temporary folder, for files that name each other.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), content).expect("a writable folder");
        self
    }

    fn load(&self, name: &str, options: &LoadOptions) -> Result<ScenarioFile, Problems> {
        ScenarioFile::load(&self.path(name), options, &config())
    }

    /// The faults as the program would print them if it were run in this folder.
    fn describe(&self, problems: &Problems) -> String {
        let lines: String = problems.0.iter().map(|fault| format!("error: {fault}\n")).collect();
        lines.replace(&self.path("").display().to_string(), "")
    }
}
