//! Meetings and tables as files.

use axum::extract::{Path, Query};
use axum::response::Response;
use serde::Deserialize;

use utoipa::{IntoParams, ToSchema};

use super::meetings::Viewer;
use crate::app::Shared;
use crate::attachment::{file, prefix};
use crate::failure::{Failure, Result};
use crate::reports::{self, TableWanted};

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum LogFormat {
    Markdown,
    Jsonl,
    Finetune,
    Ics,
    Plan,
    Geojson,
    Gpx,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct LogWanted {
    format: LogFormat,
}

/// A meeting's transcript, events, fine-tuning data or final plan, as `tourmeet export` writes them
#[utoipa::path(get, path = "/api/meetings/{id}/export", params(("id" = String, Path), LogWanted, Viewer), responses((status = 200, description = "The file")))]
pub(super) async fn download_meeting(
    app: Shared,
    id: Path<String>,
    wanted: Query<LogWanted>,
    viewer: Viewer,
) -> Result<Response> {
    let record = app.record(&id).await?;
    let seat = viewer.seat(&record.scenario)?;
    let lines = |lines: Vec<String>| lines.into_iter().map(|line| line + "\n").collect::<String>();
    let refuse = |why: tourmeet_runner::Problems| Failure::conflict(why.to_string());
    let (extension, content_type, text) = match wanted.format {
        LogFormat::Markdown => {
            ("md", "text/markdown; charset=utf-8", lines(record.markdown_for(seat)))
        }
        LogFormat::Jsonl => ("jsonl", "application/jsonl", lines(record.event_lines_for(seat))),
        LogFormat::Finetune => {
            ("finetune.jsonl", "application/jsonl", lines(record.training_lines_for(seat)))
        }
        LogFormat::Ics => {
            ("ics", "text/calendar; charset=utf-8", record.calendar().map_err(refuse)?)
        }
        LogFormat::Plan => {
            ("html", "text/html; charset=utf-8", record.plan_page().map_err(refuse)?)
        }
        LogFormat::Geojson => {
            ("geojson", "application/geo+json", record.geojson().map_err(refuse)?)
        }
        LogFormat::Gpx => ("gpx", "application/gpx+xml", record.gpx().map_err(refuse)?),
    };
    let name = format!("{}{}.{extension}", prefix(&record.row.title), record.row.meeting_id);
    Ok(file(&name, content_type, text))
}

/// One of the analysts' tables
#[utoipa::path(get, path = "/api/tables/{table}", params(("table" = String, Path, example = "votes"), TableWanted), responses((status = 200, description = "The file")))]
pub(super) async fn download_table(
    app: Shared,
    table: Path<String>,
    Query(wanted): Query<TableWanted>,
) -> Result<Response> {
    reports::download_table(&app, &table, wanted).await
}
