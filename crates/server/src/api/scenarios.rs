//! Scenarios before they are run: examples, checks, files and generated ones.

use std::sync::Arc;

use axum::Json;
use axum::extract::Path;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tourmeet_runner::{
    Author, Config, Example, Kind, LoadOptions, Meter, Order, Problems, Scenario, Study,
};
use utoipa::ToSchema;

use crate::app::Shared;
use crate::attachment::{file, prefix};
use crate::failure::{Failure, Fault, Result};

const EXAMPLES: [(&str, Example); 6] = [
    ("lisbon", Example::Lisbon),
    ("tokyo", Example::Tokyo),
    ("trip", Example::Trip),
    ("holiday", Example::FamilyTrip),
    ("car", Example::Car),
    ("flat", Example::Flat),
];

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Keys {
    /// In the keys of a scenario file.
    #[schema(value_type = Object)]
    scenario: Value,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Verdict {
    /// Empty if it can be run.
    problems: Vec<Fault>,
    /// What is allowed, but will not do what it seems to.
    notices: Vec<Fault>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Upload {
    /// Its extension gives the format. Nothing is read from it.
    #[schema(example = "tour.toml")]
    name: String,
    text: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Commission {
    /// `tour` or `decision`.
    kind: Option<String>,
    /// `aligned`, `mixed` or `conflicting`.
    conflict: Option<String>,
    #[schema(minimum = 2, maximum = 20)]
    people: Option<u32>,
    city: Option<String>,
    #[serde(default)]
    seed: u32,
    /// Writes a tour. With none, the scenario is drawn from the seed.
    model: Option<String>,
    /// For the model.
    #[serde(default)]
    instruction: String,
}

pub(super) fn read_scenario(keys: &Value, config: &Config) -> Result<Study, Problems> {
    let mut options = LoadOptions::default();
    options.sealed = true;
    Study::parse("scenario.json", &keys.to_string(), &options, config).map_err(Problems::placeless)
}

/// The names that each key takes, and what a key left out comes to
#[utoipa::path(get, path = "/api/vocabulary", responses((status = 200, body = Object)))]
pub(super) async fn vocabulary(app: Shared) -> Json<Value> {
    Json(tourmeet_runner::form_vocabulary(&app.config()))
}

/// A bundled scenario: `lisbon`, `tokyo`, `trip`, `holiday`, `car` or `flat`
#[utoipa::path(get, path = "/api/examples/{name}", params(("name" = String, Path, example = "lisbon")), responses((status = 200, body = Keys)))]
pub(super) async fn example(app: Shared, name: Path<String>) -> Result<Json<Keys>> {
    let found = EXAMPLES.iter().find(|(known, _)| *known == *name);
    let (_, example) = found.ok_or_else(|| Failure::unknown("example", &name))?;
    Ok(Json(Keys { scenario: Scenario::import("example.toml", example.text(), &app.config())? }))
}

/// Every fault that would keep a scenario from running; no model is called
#[utoipa::path(post, path = "/api/scenarios/check", responses((status = 200, body = Verdict)))]
pub(super) async fn check_scenario(app: Shared, Json(keys): Json<Keys>) -> Result<Json<Verdict>> {
    let caps = app.caps;
    let verdict = app.compute(move |config| {
        let notices = read_scenario(&keys.scenario, config).and_then(|study| {
            study.plan(None, None).check(config, caps)?;
            Ok(study.notices().iter().map(Fault::from).collect())
        });
        let problems = notices.as_ref().err().into_iter().flat_map(|problems| &problems.0);
        let problems = problems.map(Fault::from).collect();
        Ok(Json(Verdict { problems, notices: notices.unwrap_or_default() }))
    });
    verdict.await
}

/// Read the text of a TOML, JSON or YAML scenario file
#[utoipa::path(post, path = "/api/scenarios/import", responses((status = 200, body = Keys)))]
pub(super) async fn import(
    app: Shared,
    Json(Upload { name, text }): Json<Upload>,
) -> Result<Json<Keys>> {
    app.compute(move |config| Ok(Json(Keys { scenario: Scenario::import(&name, &text, config)? })))
        .await
}

/// Write a scenario as a TOML file, whether or not it is valid
#[utoipa::path(post, path = "/api/scenarios/export", responses((status = 200, content_type = "application/toml", body = String)))]
pub(super) async fn export(Json(keys): Json<Keys>) -> Result<Response> {
    let name = prefix(keys.scenario["title"].as_str().unwrap_or_default()) + "scenario.toml";
    Ok(file(&name, "application/toml", Scenario::write_toml(keys.scenario)?))
}

/// Make a scenario, from a seed or with a model
#[utoipa::path(post, path = "/api/scenarios/generate", responses((status = 200, body = Keys)))]
pub(super) async fn generate(app: Shared, Json(wanted): Json<Commission>) -> Result<Json<Keys>> {
    let order = wanted.order()?;
    let seed = wanted.seed.into();
    let config = app.config();
    let keys = match &wanted.model {
        None if wanted.instruction.is_empty() => {
            let draw =
                move |_: &Config| order.draw(seed, 1).map_err(|why| Failure::invalid("city", why));
            app.compute(draw).await?.remove(0)
        }
        None => return Err(Failure::invalid("instruction", "needs a model; name one")),
        Some(_) if order.kind != Kind::Tour => {
            return Err(Failure::invalid("model", "writes only tours; leave it out"));
        }
        Some(model) => {
            let mut author =
                Author::new(model, seed, None, &config, Arc::new(Meter::new(app.caps)))?;
            author.scenario(&order, &wanted.instruction, &[]).await.map_err(Failure::of_model)?
        }
    };
    Ok(Json(Keys { scenario: Scenario::import("generated.json", &keys.to_string(), &config)? }))
}

impl Commission {
    fn order(&self) -> Result<Order> {
        fn named<T: std::str::FromStr<Err: ToString> + Default>(
            key: &str,
            typed: &Option<String>,
        ) -> Result<T> {
            let parsed = typed.as_deref().map(str::parse).transpose();
            Ok(parsed.map_err(|error| Failure::invalid(key, error))?.unwrap_or_default())
        }
        let mut order = Order::default();
        order.kind = named("kind", &self.kind)?;
        order.conflict = named("conflict", &self.conflict)?;
        order.people = self.people.unwrap_or(order.people);
        order.city = self.city.clone();
        let (least, most) = Order::PEOPLE.into_inner();
        (Order::PEOPLE.contains(&order.people).then_some(order))
            .ok_or_else(|| Failure::invalid("people", format!("is from {least} to {most}")))
    }
}
