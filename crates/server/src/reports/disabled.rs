//! The answers of a build without the `reports` feature.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::http::StatusCode;
use axum::response::Response;
use serde_json::Value;

use super::requests::{Behind, ReportWanted, Scope, TablePage, TableWanted};
use crate::app::App;
use crate::failure::{Failure, Result};

#[derive(Default)]
pub(crate) struct ReportCache {}

fn not_built() -> Failure {
    let why = "this tourmeet was built without its `reports` feature, so it has no reports or \
               tables; build it with the default features";
    Failure::new(StatusCode::NOT_IMPLEMENTED, why)
}

pub(crate) async fn download_report(_: &App, _: &Scope, _: &ReportWanted) -> Result<Response> {
    Err(not_built())
}

pub(crate) async fn download_table(_: &App, _: &str, _: TableWanted) -> Result<Response> {
    Err(not_built())
}

pub(crate) async fn meetings_behind(
    _: &App,
    _: &Scope,
    _: &Behind,
) -> Result<Arc<BTreeSet<String>>> {
    Err(not_built())
}

pub(crate) async fn page_values(_: &App, _: &Scope, _: &TablePage) -> Result<Value> {
    Err(not_built())
}
