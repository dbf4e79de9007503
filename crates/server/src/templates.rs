//! The templates of the pages, which are inside the binary.

use std::sync::LazyLock;

use axum::response::Html;
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::Value;
use tourmeet_runner::names::without_controls;

use crate::failure::Result;

macro_rules! templates {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../templates/", $name)))),*] };
}

/// The extension `.html` makes MiniJinja escape every value.
static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut environment = Environment::new();
    let all = templates![
        "builder.html",
        "dashboard.html",
        "failure.html",
        "frame.html",
        "keys.html",
        "report.html",
        "room.html",
        "trip.html"
    ];
    for (name, source) in all {
        environment.add_template(name, source).expect("the bundled templates are valid");
    }
    environment
});

pub(crate) type Page = Result<Html<String>>;

pub(crate) fn render(name: &str, values: Value) -> Page {
    Ok(Html(without_controls(&TEMPLATES.get_template(name)?.render(Serde(values))?)))
}
