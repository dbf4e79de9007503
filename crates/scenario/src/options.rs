//! What the command line or a program may change in a file as it is read.

/// Changes to a file as it is read.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The model for every seat that is not set to `agent = "rules"`. The name `rules` makes the
    /// seats rule-based instead.
    pub model: Option<String>,
    /// Assignments like `settings.turn_rule=inviting`, which change keys of the file.
    pub set: Vec<String>,
    /// Set this if the file will not be run, so that a missing model or key is no fault.
    pub offline: bool,
    /// The participants whom people play, by name.
    pub humans: Vec<String>,
    /// The participants whom programs play through a `Door`, by name.
    pub remotes: Vec<String>,
    /// Set this if the text comes from someone else. It must then be a single scenario, and may not
    /// name any file.
    pub sealed: bool,
}
