//! Everything that needs the analytics crate, and therefore Polars.
//!
//! Without the `reports` feature, the same functions exist and refuse every request. The
//! routes and the OpenAPI document are then the same in both builds.

#[cfg(not(feature = "reports"))]
mod disabled;
#[cfg(feature = "reports")]
mod enabled;
#[cfg(feature = "reports")]
mod page;
#[cfg_attr(not(feature = "reports"), expect(dead_code, reason = "only `enabled` reads the fields"))]
mod requests;

#[cfg(not(feature = "reports"))]
pub(crate) use disabled::{
    ReportCache, download_report, download_table, meetings_behind, page_values,
};
#[cfg(feature = "reports")]
pub(crate) use enabled::{ReportCache, download_report, download_table, meetings_behind};
#[cfg(feature = "reports")]
pub(crate) use page::page_values;
pub(crate) use requests::{
    Behind, Format, ReportWanted, Scope, TableFormat, TablePage, TableWanted,
};
