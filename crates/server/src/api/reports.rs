//! Experiments, and reports on them.

use axum::Json;
use axum::extract::Query;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use tourmeet_analytics::{Report, Selection};
use tourmeet_runner::ExperimentRow;
use utoipa::{IntoParams, ToSchema};

use super::downloads::file;
use crate::app::{App, Shared};
use crate::failure::Result;

#[derive(Serialize, ToSchema)]
pub(super) struct Experiment {
    experiment: String,
    title: String,
    conditions: u32,
    meetings: u32,
    finished: u32,
}

/// With neither `experiment` nor `meeting`, a report is on every meeting but forks.
#[derive(Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Scope {
    experiment: Option<String>,
    meeting: Option<String>,
    /// The factors to group by, with commas between them.
    by: Option<String>,
    /// `own`, or a judge's model.
    rated_by: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Format {
    Json,
    Html,
    Markdown,
    Latex,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Wanted {
    format: Option<Format>,
}

impl Scope {
    pub(crate) async fn report(&self, app: &App) -> Result<Report> {
        // A form sends its empty fields too.
        let given = |value: &Option<String>| value.clone().filter(|value| !value.is_empty());
        let mut selection = Selection::default();
        (selection.experiment, selection.meeting, selection.rated_by) =
            (given(&self.experiment), given(&self.meeting), given(&self.rated_by));
        selection.all = selection.experiment.is_none();
        selection.by =
            given(&self.by).iter().flat_map(|by| by.split(',')).map(Into::into).collect();
        if let Some(id) = &selection.meeting {
            app.record(id).await?;
        }
        app.apart(async move |store| Ok(Report::of(store, &selection).await?)).await
    }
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
#[utoipa::path(get, path = "/api/report", params(Scope, Wanted), responses((status = 200, description = "JSON, unless another format is named")))]
pub(super) async fn report(
    app: Shared,
    scope: Query<Scope>,
    wanted: Query<Wanted>,
) -> Result<Response> {
    let report = scope.report(&app).await?;
    Ok(match wanted.format {
        None | Some(Format::Json) => Json(report).into_response(),
        Some(Format::Html) => file("report.html", "text/html; charset=utf-8", report.html()),
        Some(Format::Markdown) => {
            file("report.md", "text/markdown; charset=utf-8", report.markdown())
        }
        Some(Format::Latex) => file("report.tex", "application/x-tex", report.latex()),
    })
}
