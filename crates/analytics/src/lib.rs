//! Turns a database of meetings into reports, with their statistics and charts, and into tables for
//! export. It is the only library here that depends on Polars.
//!
//! Read [`Report`] first. [`Report::of`] takes a [`Selection`] of meetings. SQLite only reads their rows
//! (`outcomes.rs`). Lazy Polars queries join those to the conditions and add them up for each unit of
//! analysis (`aggregate.rs`), and [`stats`] works out every interval from those sums. [`ExportTable`]
//! writes one of the analysts' tables as CSV or Parquet.
//!
//! `cargo test -p tourmeet-analytics` runs real meetings and compares their reports with plain SQL. It
//! compares the statistics with statsmodels', and measures their coverage by simulation.

#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod aggregate;
mod chart;
mod database;
mod export;
mod figures;
mod grouping;
mod latex;
mod listing;
mod markup;
mod outcomes;
mod pdf;
mod raters;
mod report;
mod selection;
pub mod stats;
mod tables;

pub use export::{EXPORT_TABLES, ExportTable};
pub use figures::Figure;
pub use report::{
    AgainstPeople, Agreement, Answers, Comparison, Condition, Effect, LabelledPeople, Origin,
    Report, Version,
};
pub use selection::Selection;
pub use tables::Table;

/// Why a report or a table could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The database could not be opened.
    #[error(transparent)]
    Store(#[from] tourmeet_store::StoreError),
    /// A query failed.
    #[error("the database cannot be read: {0}")]
    Query(#[from] rusqlite::Error),
    /// The selection names an unknown experiment, factor, level, rater or table, or there are no
    /// meetings.
    #[error("{0}")]
    Selection(String),
    /// Polars could not build or write a table.
    #[error(transparent)]
    Frame(#[from] polars::error::PolarsError),
    /// A chart could not be written as PDF.
    #[error("{0}")]
    Chart(String),
}

type Result<T> = std::result::Result<T, Error>;
