//! Why a command did not do its job, which decides the exit code.

use tourmeet_runner::{Problems, RunError, StoreError};

pub(crate) enum Failure {
    /// The usage or a file was bad. The exit code is 2.
    Input(Vec<String>),
    /// A meeting failed, or a check found violations. The exit code is 1.
    Outcome(Vec<String>),
    /// A cap or a signal left meetings unfinished.
    Stopped { code: u8, why: String },
}

impl Failure {
    /// Refuses `what`, which needs Polars, in a build that has none.
    #[cfg(not(feature = "reports"))]
    pub(crate) fn needs_reports(what: &str) -> Self {
        Self::Input(vec![format!(
            "{what} needs the `reports` feature, which this tourmeet was built without; build it \
             again with `--features reports`"
        )])
    }
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        Self::Input(problems.0.iter().map(ToString::to_string).collect())
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::Input(vec![error.to_string()])
    }
}

#[cfg(feature = "reports")]
impl From<tourmeet_analytics::Error> for Failure {
    fn from(error: tourmeet_analytics::Error) -> Self {
        Self::Input(vec![error.to_string()])
    }
}

impl From<tourmeet_server::Error> for Failure {
    fn from(error: tourmeet_server::Error) -> Self {
        Self::Input(vec![error.to_string()])
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Unready(problems) => problems.into(),
            RunError::Shard(error) => error.into(),
            RunError::Store(_) => Self::Outcome(vec![error.to_string()]),
            _ => unreachable!(),
        }
    }
}
