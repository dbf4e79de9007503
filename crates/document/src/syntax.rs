//! What the three parsers share: their error, and a way to turn byte offsets into locations.

use crate::limits::DEEPEST_NESTING;
use crate::tree::Location;

/// A syntax error, after which the rest of the file cannot be read.
pub(crate) struct Malformed {
    pub location: Location,
    pub message: String,
}

impl Malformed {
    pub(crate) fn too_deep(location: Location) -> Self {
        Self {
            location,
            message: format!("is nested over {DEEPEST_NESTING} levels deep; flatten it"),
        }
    }
}

/// Finds the line and column of a byte offset.
pub(crate) struct Lines<'a> {
    pub text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    /// Beyond this many bytes into a line, columns are counted in bytes. Counting characters would
    /// take quadratic time on a file that is one long line.
    const LONGEST_COUNTED: usize = 2_000;

    pub(crate) fn new(text: &'a str) -> Self {
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Self { text, starts: starts.collect() }
    }

    pub(crate) fn location(&self, offset: usize) -> Location {
        let line = self.starts.partition_point(|start| *start <= offset);
        let before = self.text.get(self.starts[line - 1]..offset).unwrap_or_default();
        let column = if before.len() > Self::LONGEST_COUNTED {
            before.len()
        } else {
            before.chars().count()
        };
        Location::File(line, column + 1)
    }
}
