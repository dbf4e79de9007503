//! Experiments, and reports on them.

use axum::Json;
use axum::extract::Query;
use axum::response::Response;
use serde::Serialize;
use tourmeet_runner::ExperimentRow;
use utoipa::ToSchema;

use crate::app::Shared;
use crate::failure::Result;
use crate::reports::{self, ReportWanted, Scope};

#[derive(Serialize, ToSchema)]
pub(super) struct Experiment {
    experiment: String,
    title: String,
    conditions: u32,
    meetings: u32,
    finished: u32,
}

/// List the experiments, the latest first
#[utoipa::path(get, path = "/api/experiments", responses((status = 200, body = Vec<Experiment>)))]
pub(super) async fn list_experiments(app: Shared) -> Result<Json<Vec<Experiment>>> {
    let shown = |ExperimentRow { experiment, title, conditions, meetings, finished, .. }| {
        Experiment { experiment, title, conditions, meetings, finished }
    };
    Ok(Json(app.reader.experiments().await?.into_iter().map(shown).collect()))
}

/// The report on an experiment, on one meeting, or on all; as `tourmeet report` writes it
#[utoipa::path(get, path = "/api/report", params(Scope, ReportWanted), responses((status = 200, description = "JSON, unless another format is named")))]
pub(super) async fn report(
    app: Shared,
    scope: Query<Scope>,
    wanted: Query<ReportWanted>,
) -> Result<Response> {
    reports::download_report(&app, &scope, &wanted).await
}
