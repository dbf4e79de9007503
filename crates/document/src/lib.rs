//! Reads TOML, JSON and YAML into one tree that remembers where each value stood, so that every
//! fault in a user's file can be reported at once, each with its line. It also reads the sheets of
//! a workbook, and writes files whole or not at all, with [`WholeFile`].
//!
//! Read [`Node`] first, which [`parse`] returns. Then read [`Field`] and [`KeyReader`], which turn
//! nodes into typed values and collect the faults in a [`Diagnostics`]. Every scalar stays text
//! until its reader knows what it should be, so `"40"` equals `40`, and the time `9.30` is not
//! `9.3`.
//!
//! Test it with `cargo test -p tourmeet-document`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod archive;
mod diagnostics;
mod fields;
mod json;
mod limits;
mod overrides;
mod problem;
mod read;
mod sheets;
mod syntax;
mod toml;
mod tree;
mod whole_file;
mod yaml;

pub use archive::read_archived_text;
pub use diagnostics::Diagnostics;
pub use fields::{Field, KeyReader};
pub use limits::LARGEST_FILE_MB;
pub use overrides::steps;
pub use problem::{Problem, Problems, text_within};
pub use read::{parse, read_large_text, read_text, tidy};
pub use sheets::{Sheet, read_sheets, read_table};
pub use tree::{Entry, Identity, Location, Node, Value};
pub use whole_file::{WholeFile, replaceable};
