//! What the command line or a program may change in a file as it is read.

/// Changes to a file as it is read.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The model of every seat that is not set to `agent = "rules"`; or `rules`, for all seats.
    pub model: Option<String>,
    /// Assignments like `settings.turn_rule=inviting`.
    pub set: Vec<String>,
    /// The file is only being read, so a missing model or key is no problem.
    pub offline: bool,
    /// The participants whom people play, by name.
    pub humans: Vec<String>,
    /// The participants whom programs play through a `Door`, by name.
    pub remotes: Vec<String>,
    /// The scenario comes from someone else, so it must be a single one, and name no file.
    pub sealed: bool,
}
