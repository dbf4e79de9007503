//! Meetings and tables as files.

use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;
use tourmeet_analytics::{EXPORT_TABLES, ExportTable};
use utoipa::{IntoParams, ToSchema};

use super::meetings::Viewer;
use crate::app::Shared;
use crate::failure::{Failure, Result};

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum LogFormat {
    Markdown,
    Jsonl,
    Finetune,
    Ics,
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum TableFormat {
    #[default]
    Csv,
    Parquet,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct LogWanted {
    format: LogFormat,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct TableWanted {
    format: Option<TableFormat>,
    /// With neither this nor `meeting`, every meeting.
    experiment: Option<String>,
    meeting: Option<String>,
}

/// `name` is never a user's text.
pub(super) fn file(name: &str, kind: &'static str, contents: impl IntoResponse) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([(header::CONTENT_TYPE, kind)], [(header::CONTENT_DISPOSITION, disposition)], contents)
        .into_response()
}

/// A meeting's transcript, events, fine-tuning data or calendar, as `tourmeet export` writes them
#[utoipa::path(get, path = "/api/meetings/{id}/export", params(("id" = String, Path), LogWanted, Viewer), responses((status = 200, description = "The file")))]
pub(super) async fn download_meeting(
    app: Shared,
    id: Path<String>,
    wanted: Query<LogWanted>,
    viewer: Query<Viewer>,
) -> Result<Response> {
    let record = app.record(&id).await?;
    let seat = viewer.seat(&record.scenario)?;
    let lines = |lines: Vec<String>| lines.into_iter().map(|line| line + "\n").collect::<String>();
    let (extension, kind, text) = match wanted.format {
        LogFormat::Markdown => {
            ("md", "text/markdown; charset=utf-8", lines(record.markdown_for(seat)))
        }
        LogFormat::Jsonl => ("jsonl", "application/jsonl", lines(record.event_lines_for(seat))),
        LogFormat::Finetune => {
            ("finetune.jsonl", "application/jsonl", lines(record.training_lines_for(seat)))
        }
        LogFormat::Ics => {
            let refuse = |why: tourmeet_runner::Problems| Failure::conflict(why.to_string());
            ("ics", "text/calendar; charset=utf-8", record.calendar().map_err(refuse)?)
        }
    };
    Ok(file(&format!("{}.{extension}", record.row.meeting_id), kind, text))
}

/// One of the analysts' tables
#[utoipa::path(get, path = "/api/tables/{table}", params(("table" = String, Path, example = "votes"), TableWanted), responses((status = 200, description = "The file")))]
pub(super) async fn download_table(
    app: Shared,
    table: Path<String>,
    Query(wanted): Query<TableWanted>,
) -> Result<Response> {
    let at = EXPORT_TABLES.iter().position(|name| *name == *table);
    let at = at.ok_or_else(|| Failure::unknown("table", &table))?;
    let named = match &wanted.meeting {
        Some(id) => vec![app.record(id).await?.row.meeting_id],
        None => Vec::new(),
    };
    let written = app.apart(async move |store| {
        let ids = ExportTable::meetings(store, named, wanted.experiment.as_deref()).await?;
        let (grain, mut bytes) =
            (ExportTable::read(store, at, &json!(ids).to_string()).await?, Vec::new());
        let (extension, kind) = match wanted.format.unwrap_or_default() {
            TableFormat::Csv => {
                grain.write_csv(&mut bytes).map(|()| ("csv", "text/csv; charset=utf-8"))
            }
            TableFormat::Parquet => grain
                .write_parquet(&mut bytes)
                .map(|()| ("parquet", "application/vnd.apache.parquet")),
        }?;
        Ok(file(&format!("{}.{extension}", EXPORT_TABLES[at]), kind, bytes))
    });
    written.await
}
