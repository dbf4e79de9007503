//! Reading a catalogue from CSV.

mod columns;
mod distinct_names;
mod reader;
mod row;
mod table;

use tourmeet_core::{Currency, names};

use crate::catalogue::Catalogue;
pub use columns::{Column, Header, Headings};
pub use distinct_names::make_names_distinct;
use reader::CatalogueReader;
pub(crate) use row::without_guard;
pub use row::{Row, UnreadCell};
pub use table::CsvTable;

/// The limit on aliases and tags, counted over all the places of a catalogue.
const MOST_ALIASES_AND_TAGS: usize = 200_000;

const BUNDLED: &[(&str, &str)] = &[
    ("lisbon", include_str!("../catalogues/lisbon.csv")),
    ("new_york", include_str!("../catalogues/new_york.csv")),
    ("rome", include_str!("../catalogues/rome.csv")),
    ("tokyo", include_str!("../catalogues/tokyo.csv")),
];

/// Something wrong in a catalogue file.
#[derive(Debug, Clone, PartialEq)]
pub struct CatalogueProblem {
    /// The line of the file, counted from 1.
    pub line: usize,
    /// The column's heading. It is empty if the fault is in a whole row or the whole file.
    pub column: String,
    /// What is wrong and how to fix it.
    pub message: String,
}

impl CatalogueProblem {
    pub(crate) fn on_line(line: usize, message: impl Into<String>) -> Self {
        Self { line, column: String::new(), message: message.into() }
    }
}

impl Catalogue {
    /// The most places in a catalogue.
    pub const MOST_PLACES: usize = 5_000;

    /// The names of the catalogues that come with the program.
    pub fn bundled_names() -> Vec<&'static str> {
        BUNDLED.iter().map(|(name, _)| *name).collect()
    }

    /// The CSV text of a catalogue that comes with the program.
    pub fn bundled_csv(name: &str) -> Option<&'static str> {
        let wanted = names::squash(name);
        BUNDLED.iter().find(|(name, _)| names::squash(name) == wanted).map(|(_, csv)| *csv)
    }

    /// Reads a catalogue, or returns every fault in it. A price that names no currency is in
    /// `default_currency`.
    pub fn from_csv(text: &str, default_currency: Currency) -> Result<Self, Vec<CatalogueProblem>> {
        let mut reader = CatalogueReader::new(Headings::All, default_currency);
        let read = reader.read(text);
        if read.is_ok() && !reader.reads_more_than_original {
            return read;
        }
        // A file that the first release could read must still load, and its meetings must be found.
        match (read, CatalogueReader::new(Headings::Original, default_currency).read(text)) {
            (Ok(mut catalogue), Ok(original)) if catalogue != original => {
                catalogue.original_reading = Some(original.into());
                Ok(catalogue)
            }
            (Err(problems), Ok(mut original)) => {
                let CatalogueProblem { line, column, message } = &problems[0];
                original.notices.push(format!(
                    "reads only the columns with the plainest headings, because of line {line} of \
                     the catalogue: {column} {message}"
                ));
                Ok(original)
            }
            (read, _) => read,
        }
    }
}
