//! Which figure each cell of a table is, so that a page can link it to its meetings.

use super::Table;
use super::cells::NOTHING;
use crate::Origin;

/// The headings over cells that are neither counts, rates nor means.
const NOT_TRACED: [&str; 11] = [
    "Seats",
    "Comparison",
    "Difference",
    "d",
    "p",
    "p (Holm)",
    "Bounds",
    "Judge",
    "Correlation",
    "Bias",
    "RMS error",
];
/// The headings over cells that list several counts, as in "accept: 12, reject: 3".
const LISTS: [&str; 6] = ["Rated by", "Actions", "Votes", "Scores", "Retries", "Violations"];

/// What each row or each column of a table is about. The other way, the headings name the figures.
#[derive(Debug, Clone, Default)]
pub(super) struct Subjects {
    pub are_columns: bool,
    /// Each has its `of`, and perhaps its `value`.
    pub each: Vec<Origin>,
}

impl Subjects {
    /// Rows that are each about some conditions.
    pub(super) fn rows(conditions: impl IntoIterator<Item = String>) -> Self {
        let each = conditions.into_iter().map(|of| Origin { of, ..Origin::default() }).collect();
        Self { are_columns: false, each }
    }
}

impl Table {
    /// The text of one cell, in parts that each have the origin of their figure if they have one.
    #[doc(hidden)]
    pub fn parts_of(&self, row: usize, column: usize) -> Vec<(&str, Option<Origin>)> {
        let text = &*self.rows[row][column];
        let (subject, figure) = match self.subjects.are_columns {
            true => (column.wrapping_sub(1), &self.rows[row][0]),
            false => (row, &self.header[column]),
        };
        // Seats are compared only where both proposed, so those pairs are not a condition's meetings.
        let is_traced = column > 0
            && text != NOTHING
            && !NOT_TRACED.contains(&&**figure)
            && self.name != "seats";
        let Some(subject) = self.subjects.each.get(subject).filter(|_| is_traced) else {
            return vec![(text, None)];
        };
        let whole = Origin { table: self.name.into(), figure: figure.clone(), ..subject.clone() };
        if !LISTS.contains(&&**figure) {
            return vec![(text, Some(whole))];
        }
        let counted =
            |item: &str| item.rsplit_once(": ").map_or(item, |(value, _)| value).to_owned();
        text.split(", ")
            .map(|item| (item, Some(Origin { value: counted(item), ..whole.clone() })))
            .collect()
    }
}
