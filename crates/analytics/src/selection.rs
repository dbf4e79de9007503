//! What a user asks a report to be about.

use tourmeet_core::names;

use crate::database::Database;
use crate::{Error, Result};

/// Which meetings a report is on, and how they are grouped into conditions.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Selection {
    /// The experiment to report on. The default is the one that was run last, if there is any.
    pub experiment: Option<String>,
    /// Whether to report on every meeting but forks, whatever its experiment.
    pub all: bool,
    /// The whole id of the one meeting to report on.
    pub meeting: Option<String>,
    /// The factors to group by, in place of all that vary. `label` alone is added to those.
    pub by: Vec<String>,
    /// `own`, `latest`, or a judge's model. The default is `own`, or else the judge who rated most.
    pub rated_by: Option<String>,
    /// The levels that the others are compared with, each as `factor=level` or as the level alone.
    pub reference: Vec<String>,
}

/// An experiment's name and title: the one named, or else the latest.
pub(crate) fn experiment(
    database: &Database,
    typed: Option<&str>,
) -> Result<Option<(String, String)>> {
    let query = "SELECT experiment, title FROM experiments ORDER BY planned_at DESC";
    let all: Vec<(String, String)> = database.rows(query, [], |row| row.try_into())?;
    let known: Vec<String> = all.iter().map(|(name, _)| name.clone()).collect();
    let at = match typed {
        None => 0,
        Some(typed) if known.is_empty() => {
            return Err(Error::Selection(format!(
                "--experiment: \"{typed}\" has not been run, nor has any other"
            )));
        }
        Some(typed) => choose(typed, &known, "--experiment", "an experiment")?,
    };
    Ok(all.into_iter().nth(at))
}

/// The position of `typed` among `known`. An exact match wins over one in another spelling.
pub(crate) fn choose(typed: &str, known: &[String], flag: &str, what: &str) -> Result<usize> {
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    (known.iter().position(|name| *name == typed))
        .map_or_else(|| names::choose(typed, &known, what), Ok)
        .map_err(|error| Error::Selection(format!("{flag}: {}", error.0)))
}
