//! The user's own recommenders: programs that the config file names, and functions that a program adds.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tourmeet_document::Field;

use crate::endpoint::duration;

const USUAL_TIMEOUT: Duration = Duration::from_secs(300);

/// The values of the setting `recommender` that need no entry in the config.
pub const BUILT_IN_RECOMMENDERS: [&str; 5] =
    ["average", "least_misery", "most_pleasure", "random", "none"];

/// Is given a scenario and its catalogue, and returns a plan or says why it failed.
pub type RecommenderFunction = dyn Fn(&Value) -> Result<Value, String> + Send + Sync;

/// A recommender that is not built in.
#[derive(Clone)]
pub enum OwnRecommender {
    /// A program that reads the scenario on standard input, and prints a plan.
    Program(Program),
    /// A function in this process.
    Function(Arc<RecommenderFunction>),
}

/// How to run a recommender.
#[derive(Clone)]
pub struct Program {
    /// The program and its arguments. No shell reads them.
    pub command: Vec<String>,
    /// The folder that it runs in, which is that of the config file.
    pub folder: PathBuf,
    /// How long it may take for one plan.
    pub timeout: Duration,
}

/// Why `name` cannot be that of a user's recommender, if it cannot.
pub(crate) fn objection_to(name: &str) -> Option<&'static str> {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    let squashed = tourmeet_core::names::squash(name);
    if tourmeet_core::names::is_key(&squashed, &BUILT_IN_RECOMMENDERS) {
        Some("is the name of a built-in recommender; choose another")
    } else if squashed.is_empty() || !name.chars().all(is_plain) {
        Some("cannot name a recommender; use letters, digits and underscores")
    } else {
        None
    }
}

/// Reads one entry of `[recommenders]`, which is a command or a table that has one.
pub(crate) fn read(field: &Field, config_file: &Path) -> Option<Program> {
    let table = field.is_table().then(|| field.table("in a recommender"));
    let mut timeout = USUAL_TIMEOUT;
    table.iter().for_each(|table| table.set("timeout", &mut timeout, |field| field.read(duration)));
    let command = match table.as_ref().map_or(Some(field.clone()), |table| table.get("command")) {
        Some(line) if line.is_text() => shlex::split(line.text()?).unwrap_or_default(),
        Some(words) => words.list().iter().filter_map(Field::text).map(String::from).collect(),
        None => Vec::new(),
    };
    if command.is_empty() {
        field.fault("needs a `command`, such as [\"python3\", \"recommend.py\"]");
        return None;
    }
    let mut folder = std::path::absolute(config_file).ok()?;
    folder.pop();
    Some(Program { command, folder, timeout })
}
