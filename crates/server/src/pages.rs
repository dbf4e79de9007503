//! The pages of the web app.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Query};
use axum::routing::get;
use serde_json::json;

use crate::api::keys::list_keys;
use crate::api::meetings::Search;
use crate::app::{App, Shared};
use crate::failure::Failure;
use crate::reports::{self, Scope};
use crate::templates::{Page, render};

pub(crate) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(dashboard))
        .route("/new", get(async || render("builder.html", json!({}))))
        .route(
            "/keys",
            get(async |app| render("keys.html", json!({"keys": list_keys(app).await.0}))),
        )
        .route("/meetings/{id}", get(meeting))
        .route("/report", get(report))
}

async fn dashboard(app: Shared, Query(search): Query<Search>) -> Page {
    let found = search.run(&app).await?;
    let experiments = app.reader.experiments().await?;
    let live = app.running.ids();
    render(
        "dashboard.html",
        json!({"query": search, "found": found, "experiments": experiments, "live": live}),
    )
}

async fn meeting(app: Shared, id: Path<String>) -> Page {
    let row = app.reader.row(&id).await?.ok_or_else(|| Failure::unknown("meeting", &id))?;
    render("room.html", json!({"meeting": row}))
}

async fn report(app: Shared, Query(scope): Query<Scope>) -> Page {
    render("report.html", reports::page_values(&app, &scope).await?)
}
