//! The pages of the web app.

use std::sync::Arc;

use axum::extract::{Path, Query};
use axum::routing::get;
use axum::{Extension, Router};
use serde_json::json;

use crate::api::keys::list_keys;
use crate::app::{App, Shared};
use crate::failure::Failure;
use crate::meeting_list::Search;
use crate::reports::{self, Behind, Scope, TablePage};
use crate::seat_links::SeatLink;
use crate::templates::{Page, render};

/// With more conditions than this, the list offers no choice of them.
const MOST_CONDITIONS_OFFERED: usize = 200;

pub(crate) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(dashboard))
        .route("/new", get(async || render("builder.html", json!({}))))
        .route("/trip", get(async || render("trip.html", json!({}))))
        .route(
            "/keys",
            get(async |app| render("keys.html", json!({"keys": list_keys(app).await.0}))),
        )
        .route("/meetings/{id}", get(meeting))
        .route("/report", get(report))
}

async fn dashboard(
    app: Shared,
    Query(search): Query<Search>,
    Query(scope): Query<Scope>,
    Query(behind): Query<Behind>,
) -> Page {
    let among = match behind.figure.is_empty() {
        true => None,
        false => Some(reports::meetings_behind(&app, &scope, &behind).await?),
    };
    let entries = app.list.entries(&app.reader).await?;
    let begun = |ids: &Arc<std::collections::BTreeSet<String>>| {
        entries.iter().filter(|entry| ids.contains(&entry.meeting.meeting_id)).count()
    };
    let values = json!({
        "query": search,
        "found": search.run(&app, among.as_deref()).await?,
        "has_any": !entries.is_empty(),
        "experiments": app.reader.experiments().await?,
        "conditions": Some(search.conditions(&entries)).filter(|all| all.len() <= MOST_CONDITIONS_OFFERED),
        "scope": scope,
        "behind": among.as_ref().map(|_| behind),
        "not_begun": among.as_ref().map(|ids| ids.len() - begun(ids)),
    });
    render("dashboard.html", values)
}

async fn meeting(app: Shared, id: Path<String>, link: Option<Extension<SeatLink>>) -> Page {
    let row = app.reader.row(&id).await?.ok_or_else(|| Failure::unknown("meeting", &id))?;
    let invited = link.map(|link| link.seat.0);
    let siblings = if invited.is_some() { Vec::new() } else { app.reader.siblings(&id).await? };
    render("room.html", json!({"meeting": row, "invited": invited, "siblings": siblings}))
}

async fn report(
    app: Shared,
    Query(part): Query<TablePage>,
    Query(parameters): Query<Vec<(String, String)>>,
) -> Page {
    let mut scope = Scope::of_form(&parameters);
    // The form sends its old reference with a new grouping, which may lack that factor.
    let by = scope.by.clone().unwrap_or_default();
    let is_grouped_by =
        |factor: &str| by.is_empty() || by.split(',').any(|one| one == factor || one == "label");
    scope
        .reference
        .take_if(|level| level.split_once('=').is_some_and(|(factor, _)| !is_grouped_by(factor)));
    render("report.html", reports::page_values(&app, &scope, &part).await?)
}
