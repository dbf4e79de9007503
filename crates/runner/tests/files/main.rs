//! Reading scenario files, and writing files whole.

mod caveats;
mod experiments;
mod limits;
mod paper;
mod places;
mod released_ids;
mod writing;

use tourmeet_runner::{Config, LoadOptions, Problems, Study};

/// Reads `text` as if it were the file `name`, after some `--set` assignments.
fn read_with(name: &str, text: &str, set: &[&str]) -> Result<Study, Problems> {
    let mut options = LoadOptions::default();
    options.offline = true;
    options.set = set.iter().map(ToString::to_string).collect();
    // An empty config keeps the developer's own out of the tests.
    let config = tempfile::Builder::new().suffix(".toml").tempfile().expect("a temporary file");
    Study::parse(name, text, &options, &Config::load(Some(config.path()))?)
}

fn read(name: &str, text: &str) -> Result<Study, Problems> {
    read_with(name, text, &[])
}

fn meeting_ids(study: &Study) -> Vec<String> {
    study.plan(None, None).meeting_ids().collect()
}
