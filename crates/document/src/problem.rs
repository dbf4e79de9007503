//! What is wrong with a file, and where.

use std::fmt;
use std::ops::RangeInclusive;

use tourmeet_core::Violation;
use tourmeet_core::names::without_controls;

/// One fault, with its place and its fix.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// The file, or the flag that set the value.
    pub source: String,
    /// The line and column, from 1.
    pub position: Option<(usize, usize)>,
    /// The path to the value, such as `participants[1].name`; empty for the file as a whole.
    pub key: String,
    /// What is wrong and how to fix it, written to follow the key.
    pub message: String,
}

impl Problem {
    /// A problem with `source` as a whole.
    #[doc(hidden)]
    pub fn of(source: impl ToString, message: impl ToString) -> Self {
        let source = source.to_string();
        let message = message.to_string();
        Self { source, position: None, key: String::new(), message }
    }

    /// A problem on one line of a table.
    #[doc(hidden)]
    pub fn on_line(source: impl ToString, line: usize, message: impl ToString) -> Self {
        Self { position: Some((line, 1)), ..Self::of(source, message) }
    }

    /// A problem with one key, whose line is not known.
    #[doc(hidden)]
    pub fn at(source: &str, key: &str, message: impl ToString) -> Self {
        Self { key: key.into(), ..Self::of(source, message) }
    }
}

impl From<&Violation> for Problem {
    fn from(violation: &Violation) -> Self {
        let key = violation.stop.map(|position| format!("stops[{}]", position - 1));
        Self::at("plan", &key.unwrap_or_default(), &violation.message)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&without_controls(&self.source))?;
        if let Some((line, column)) = self.position {
            write!(f, ":{line}:{column}")?;
        }
        if !self.key.is_empty() {
            write!(f, ": {}", without_controls(&self.key))?;
        }
        write!(f, ": {}", without_controls(&self.message))
    }
}

/// The faults that were found, in the order of the file. After 100, a last one counts the rest.
#[derive(Debug, Clone, PartialEq)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    /// Removes the lines and columns. They would mislead if the user never saw the text as a file.
    #[doc(hidden)]
    pub fn placeless(mut self) -> Self {
        self.0.iter_mut().for_each(|problem| problem.position = None);
        self
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Problems {}

/// The trimmed text of a request's `key`, if its number of characters is within `length`.
pub fn text_within(
    key: &str,
    text: &str,
    length: RangeInclusive<usize>,
) -> Result<String, Problems> {
    let why = match text.trim().chars().count() {
        count if length.contains(&count) => return Ok(text.trim().into()),
        0 => "is empty; write something".into(),
        _ => format!("is over {} characters; shorten it", length.end()),
    };
    Err(Problem::at("request", key, why).into())
}
