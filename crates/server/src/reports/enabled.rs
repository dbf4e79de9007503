//! Reports and tables, from the analytics crate.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;
use tourmeet_analytics::{EXPORT_TABLES, ExportTable, Origin, Report, Selection};
use tourmeet_runner::Store;

use super::page::MadeReport;
use super::requests::{Behind, Format, ReportWanted, Scope, TableFormat, TableWanted};
use crate::app::App;
use crate::attachment::{file, prefix};
use crate::cache::Cache;
use crate::failure::{Failure, Result};

#[derive(Default)]
pub(crate) struct ReportCache {
    reports: Cache<MadeReport>,
    meetings_behind: Cache<BTreeSet<String>>,
}

/// So that the files of different studies have different names.
fn prefix_of(experiment: &Option<String>, meeting: &Option<String>) -> String {
    [experiment, meeting].into_iter().flatten().map(|name| prefix(name)).collect()
}

pub(crate) async fn download_report(
    app: &App,
    scope: &Scope,
    wanted: &ReportWanted,
) -> Result<Response> {
    let report = &report(app, scope).await?.report;
    let name =
        |extension| format!("{}report.{extension}", prefix_of(&scope.experiment, &scope.meeting));
    Ok(match wanted.format {
        None | Some(Format::Json) => Json(report).into_response(),
        Some(Format::Html) => file(&name("html"), "text/html; charset=utf-8", report.html()),
        Some(Format::Markdown) => {
            file(&name("md"), "text/markdown; charset=utf-8", report.markdown())
        }
        Some(Format::Latex) => file(&name("tex"), "application/x-tex", report.latex()),
    })
}

pub(crate) async fn download_table(app: &App, name: &str, wanted: TableWanted) -> Result<Response> {
    let index = EXPORT_TABLES.iter().position(|known| *known == name);
    let index = index.ok_or_else(|| Failure::unknown("table", name))?;
    let named = match &wanted.meeting {
        Some(id) => vec![app.record(id).await?.row.meeting_id],
        None => Vec::new(),
    };
    let prefix = prefix_of(&wanted.experiment, &wanted.meeting);
    let written = with_own_connection(app, async move |store| {
        let ids = ExportTable::meetings(store, named, wanted.experiment.as_deref()).await?;
        let table = ExportTable::read(store, index, &json!(ids).to_string()).await?;
        let mut bytes = Vec::new();
        let (extension, content_type) = match wanted.format.unwrap_or_default() {
            TableFormat::Csv => {
                table.write_csv(&mut bytes)?;
                ("csv", "text/csv; charset=utf-8")
            }
            TableFormat::Parquet => {
                table.write_parquet(&mut bytes)?;
                ("parquet", "application/vnd.apache.parquet")
            }
        };
        Ok(file(&format!("{prefix}{}.{extension}", EXPORT_TABLES[index]), content_type, bytes))
    });
    written.await
}

pub(super) async fn report(app: &App, scope: &Scope) -> Result<Arc<MadeReport>> {
    let make = async {
        let report = Report::of(&app.reader, &selection(app, scope).await?).await?;
        Ok(tokio::task::spawn_blocking(|| MadeReport::of(report)).await?)
    };
    app.reports.reports.get(&app.reader, json!(scope).to_string(), make).await
}

pub(crate) async fn meetings_behind(
    app: &App,
    scope: &Scope,
    behind: &Behind,
) -> Result<Arc<BTreeSet<String>>> {
    let Behind { table, figure, value, of } = behind;
    let origin =
        Origin { table: table.into(), figure: figure.into(), value: value.into(), of: of.into() };
    let find = async {
        Ok(Report::meetings_behind(&app.reader, &selection(app, scope).await?, &origin).await?)
    };
    app.reports.meetings_behind.get(&app.reader, json!((scope, behind)).to_string(), find).await
}

async fn selection(app: &App, scope: &Scope) -> Result<Selection> {
    // A form sends its empty fields too.
    let given = |value: &Option<String>| value.clone().filter(|value| !value.is_empty());
    let mut selection = Selection::default();
    selection.experiment = given(&scope.experiment);
    selection.meeting = given(&scope.meeting);
    selection.rated_by = given(&scope.rated_by);
    selection.reference = given(&scope.reference).into_iter().collect();
    selection.all = selection.experiment.is_none();
    selection.by = given(&scope.by).iter().flat_map(|by| by.split(',')).map(Into::into).collect();
    if let Some(id) = &selection.meeting {
        app.record(id).await?;
    }
    Ok(selection)
}

/// Runs slow work on a thread and a connection of its own, so that it delays no other request.
async fn with_own_connection<T: Send + 'static>(
    app: &App,
    work: impl AsyncFnOnce(&Store) -> Result<T> + Send + 'static,
) -> Result<T> {
    let path = app.reader.path().to_owned();
    let runtime = tokio::runtime::Handle::current();
    let task = async move || {
        let store = Store::open_existing(&path).await?;
        let result = work(&store).await;
        store.close().await?;
        result
    };
    tokio::task::spawn_blocking(move || runtime.block_on(task())).await?
}

impl From<tourmeet_analytics::Error> for Failure {
    fn from(error: tourmeet_analytics::Error) -> Self {
        if let tourmeet_analytics::Error::Selection(why) = error {
            Self::new(StatusCode::UNPROCESSABLE_ENTITY, why)
        } else {
            Self::internal(error)
        }
    }
}
