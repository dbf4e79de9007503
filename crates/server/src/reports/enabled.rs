//! Reports and tables, from the analytics crate.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tourmeet_analytics::{EXPORT_TABLES, ExportTable, Report, Selection};
use tourmeet_runner::Store;

use super::requests::{Format, ReportWanted, Scope, TableFormat, TableWanted};
use crate::app::App;
use crate::attachment::file;
use crate::failure::{Failure, Result};

pub(crate) async fn download_report(
    app: &App,
    scope: &Scope,
    wanted: &ReportWanted,
) -> Result<Response> {
    let report = report(app, scope).await?;
    Ok(match wanted.format {
        None | Some(Format::Json) => Json(report).into_response(),
        Some(Format::Html) => file("report.html", "text/html; charset=utf-8", report.html()),
        Some(Format::Markdown) => {
            file("report.md", "text/markdown; charset=utf-8", report.markdown())
        }
        Some(Format::Latex) => file("report.tex", "application/x-tex", report.latex()),
    })
}

pub(crate) async fn download_table(app: &App, name: &str, wanted: TableWanted) -> Result<Response> {
    let index = EXPORT_TABLES.iter().position(|known| *known == name);
    let index = index.ok_or_else(|| Failure::unknown("table", name))?;
    let named = match &wanted.meeting {
        Some(id) => vec![app.record(id).await?.row.meeting_id],
        None => Vec::new(),
    };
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
        Ok(file(&format!("{}.{extension}", EXPORT_TABLES[index]), content_type, bytes))
    });
    written.await
}

/// The values for `report.html`. They have no `report` if the database has no meetings.
pub(crate) async fn page_values(app: &App, scope: &Scope) -> Result<Value> {
    let experiments = app.reader.experiments().await?;
    let mut values = json!({"scope": scope, "experiments": experiments, "export_tables": EXPORT_TABLES.to_vec()});
    let (_, meetings) = app.reader.search("", "", 0..0).await?;
    if meetings > 0 {
        let report = report(app, scope).await?;
        values["report"] = json!({
            "title": report.title,
            "factors": report.factors,
            "findings": report.findings,
            "methods": report.methods,
            "lead": report.tables_before_charts(),
            "caveats": report.caveats(),
            "tables": report.tables(),
            "figures": report.figures(),
        });
    }
    Ok(values)
}

async fn report(app: &App, scope: &Scope) -> Result<Report> {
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
    with_own_connection(app, async move |store| Ok(Report::of(store, &selection).await?)).await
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
