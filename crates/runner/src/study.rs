//! The scenarios of one file, as the library offers them.

mod size;

use std::path::Path;
use std::sync::Arc;

use tourmeet_scenario::ScenarioFile;

use crate::{Config, Example, LoadOptions, Plan, Problem, Problems, Scenario};

pub use size::StudySize;

/// The valid scenarios of one file, which may be an experiment.
#[derive(Debug)]
pub struct Study {
    file: ScenarioFile,
}

impl Study {
    /// Reads a TOML, JSON or YAML file. No request is made.
    pub fn load(path: &Path, options: &LoadOptions, config: &Config) -> Result<Self, Problems> {
        Ok(Self { file: ScenarioFile::load(path, options, config)? })
    }

    /// Reads one of the bundled files.
    pub fn example(
        example: Example,
        options: &LoadOptions,
        config: &Config,
    ) -> Result<Self, Problems> {
        Ok(Self { file: ScenarioFile::example(example, options, config)? })
    }

    /// Reads `text` in the format of `name`'s extension. Paths in it are from the working directory.
    pub fn parse(
        name: &str,
        text: &str,
        options: &LoadOptions,
        config: &Config,
    ) -> Result<Self, Problems> {
        Ok(Self { file: ScenarioFile::parse(name, text, options, config)? })
    }

    /// If the file is an experiment: its name, and its number of conditions.
    #[doc(hidden)]
    pub fn experiment(&self) -> Option<(&str, usize)> {
        self.file.design.as_ref().map(|design| (&*design.name, design.conditions.len()))
    }

    /// The file's scenarios. For an experiment, these are those of every condition.
    pub fn scenarios(&self) -> &[Arc<Scenario>] {
        &self.file.scenarios
    }

    /// What is allowed in the file, but will not do what it seems to.
    pub fn notices(&self) -> &[Problem] {
        &self.file.notices
    }

    /// The meetings to hold: `repeat` of each scenario. A value that is not given is the
    /// experiment's own, or else seed 0 and one meeting.
    pub fn plan(&self, seed: Option<i64>, repeat: Option<u32>) -> Plan {
        Plan::of_file(&self.file, seed, repeat)
    }
}
