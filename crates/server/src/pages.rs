//! The pages of the web app.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::extract::{Path, Query};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};
use tourmeet_analytics::EXPORT_TABLES;
use tourmeet_runner::names::without_controls;

use crate::api::keys::list_keys;
use crate::api::meetings::Search;
use crate::api::reports::Scope;
use crate::app::{App, Shared};
use crate::failure::{Failure, Result};

macro_rules! templates {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../templates/", $name)))),*] };
}

/// Their extension makes them escape every value.
static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut environment = Environment::new();
    let all = templates![
        "builder.html",
        "dashboard.html",
        "failure.html",
        "frame.html",
        "keys.html",
        "report.html",
        "room.html"
    ];
    for (name, source) in all {
        environment.add_template(name, source).expect("the bundled templates are valid");
    }
    environment
});

type Page = Result<Html<String>>;

pub(crate) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(dashboard))
        .route("/new", get(async || page("builder.html", json!({}))))
        .route("/keys", get(async |app| page("keys.html", json!({"keys": list_keys(app).await.0}))))
        .route("/meetings/{id}", get(room))
        .route("/report", get(report))
}

fn page(name: &str, values: Value) -> Page {
    Ok(Html(without_controls(&TEMPLATES.get_template(name)?.render(Serde(values))?)))
}

pub(crate) fn failure(failure: &Failure) -> Response {
    let values = json!({"status": failure.status.canonical_reason(), "error": failure.error});
    page("failure.html", values).into_response()
}

async fn dashboard(app: Shared, Query(search): Query<Search>) -> Page {
    let (found, experiments) = (search.run(&app).await?, app.reader.experiments().await?);
    let live = app.rooms.ids();
    page(
        "dashboard.html",
        json!({"query": search, "found": found, "experiments": experiments, "live": live}),
    )
}

async fn room(app: Shared, id: Path<String>) -> Page {
    let row = app.reader.row(&id).await?.ok_or_else(|| Failure::unknown("meeting", &id))?;
    page("room.html", json!({"meeting": row}))
}

async fn report(app: Shared, Query(scope): Query<Scope>) -> Page {
    let experiments = app.reader.experiments().await?;
    let mut values =
        json!({"scope": scope, "experiments": experiments, "grains": EXPORT_TABLES.to_vec()});
    if app.reader.search("", "", 0..0).await?.1 > 0 {
        let report = scope.report(&app).await?;
        values["report"] = json!({
            "title": report.title,
            "factors": report.factors,
            "caveats": report.caveats(),
            "tables": report.tables(),
            "figures": report.figures(),
        });
    }
    page("report.html", values)
}
