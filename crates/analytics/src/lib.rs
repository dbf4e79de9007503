//! Turns a database of meetings into reports, with their statistics and charts, and into tables for
//! export. It is the only library here that depends on Polars.
//!
//! Read [`Report`] first. [`Report::of`] takes a [`Selection`] of meetings, and works out a
//! [`Condition`] with every metric for each group of them. [`ExportTable`] writes one of the
//! analysts' tables as CSV or Parquet.
//!
//! `cargo test -p tourmeet-analytics` runs real meetings, compares their reports with plain SQL,
//! and compares the statistics with SciPy's.

#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod chart;
mod export;
mod figures;
mod frame;
mod markup;
mod report;
mod selection;
pub mod stats;
mod tables;

pub use export::{EXPORT_TABLES, ExportTable};
pub use figures::Figure;
pub use report::{Comparison, Condition, Report, Version};
pub use selection::Selection;
pub use tables::Table;

/// Why a report or a table could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The database could not be read.
    #[error(transparent)]
    Store(#[from] tourmeet_store::StoreError),
    /// The selection names an unknown experiment, factor or rater, or there are no meetings.
    #[error("{0}")]
    Selection(String),
    /// Polars could not build or write a table.
    #[error(transparent)]
    Frame(#[from] polars::error::PolarsError),
}

type Result<T> = std::result::Result<T, Error>;
