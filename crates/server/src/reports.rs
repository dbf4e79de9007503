//! Everything that needs the analytics crate, and therefore Polars.
//!
//! Without the `reports` feature, the same three functions exist and refuse every request. The
//! routes and the OpenAPI document are then the same in both builds.

#[cfg(not(feature = "reports"))]
mod disabled;
#[cfg(feature = "reports")]
mod enabled;
#[cfg_attr(not(feature = "reports"), expect(dead_code, reason = "only `enabled` reads the fields"))]
mod requests;

#[cfg(not(feature = "reports"))]
pub(crate) use disabled::{download_report, download_table, page_values};
#[cfg(feature = "reports")]
pub(crate) use enabled::{download_report, download_table, page_values};
pub(crate) use requests::{Format, ReportWanted, Scope, TableFormat, TableWanted};
