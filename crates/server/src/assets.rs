//! The scripts and styles, which are inside the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;

macro_rules! assets {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../assets/", $name)))),*] };
}

const ASSETS: &[(&str, &str)] = assets![
    "about.js",
    "api.js",
    "assistant.js",
    "base.css",
    "builder.js",
    "chat.js",
    "composer.js",
    "controls.js",
    "desk.js",
    "dialog.js",
    "dom.js",
    "draft-form.js",
    "draft.js",
    "editor.js",
    "faults.js",
    "fields.js",
    "forms.css",
    "history.js",
    "icon.svg",
    "issues-form.js",
    "keys.js",
    "people-form.js",
    "plan.css",
    "plan.js",
    "ratings.js",
    "renaming.js",
    "room.css",
    "room.js",
    "rows.js",
    "scenario-form.js",
    "seat-choice.js",
    "seats.js",
    "shelf.js",
    "sketch-map.js",
    "specs.js",
    "standing.js",
    "starting.js",
    "stream.js",
    "table.js",
    "tour-form.js",
    "trip-scenario.js",
    "trip.js",
    "uploads.js",
    "utilities.js",
];

pub(crate) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    ASSETS.iter().fold(Router::new(), |routes, (name, text)| {
        let kind = match name.rsplit('.').next() {
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            _ => "image/svg+xml",
        };
        routes.route(&format!("/assets/{name}"), get(([(header::CONTENT_TYPE, kind)], *text)))
    })
}
