//! Short ways to write `LoadOptions`, for more than one test binary.

use tourmeet_runner::LoadOptions;

/// Options with these `--set` assignments, which are separated by white space.
pub(crate) fn set(assignments: &str) -> LoadOptions {
    let mut options = LoadOptions::default();
    options.set = assignments.split_whitespace().map(String::from).collect();
    options
}

/// Like [`set`], with `--model` too.
pub(crate) fn played_by(model: &str, assignments: &str) -> LoadOptions {
    let mut options = set(assignments);
    options.model = Some(model.into());
    options
}
