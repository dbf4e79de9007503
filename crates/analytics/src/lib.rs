//! Metrics, statistics, reports and tables for export, from a database of meetings.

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

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Store(#[from] tourmeet_store::StoreError),
    /// No such experiment or factor, or no meetings.
    #[error("{0}")]
    Selection(String),
    #[error(transparent)]
    Frame(#[from] polars::error::PolarsError),
}

type Result<T> = std::result::Result<T, Error>;
