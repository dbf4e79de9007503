//! Tries models, endpoints and search providers before a run depends on them.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;
use tourmeet_agents::{ModelSettings, check_model};
use tourmeet_core::chat::Exchange;
use tourmeet_core::names;

use crate::{Config, Study};

/// The result of trying one model, endpoint or search provider.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Checkup {
    /// What was tried.
    pub name: String,
    /// Whether it worked.
    pub ok: bool,
    /// What was found, or what to do about the failure.
    pub detail: String,
}

/// Tries `models`, and the models and search providers of `study`. Given neither, it tries
/// every endpoint that is set up and the models that the config lists. Each model gets one
/// short call, which is not stored.
pub async fn doctor(
    config: &Config,
    models: &[String],
    study: Option<&Study>,
    mut report: impl FnMut(Checkup),
) {
    let mut report = |name: &str, found: Result<String, String>| {
        report(Checkup {
            name: name.into(),
            ok: found.is_ok(),
            detail: found.unwrap_or_else(|why| why),
        });
    };
    let scenarios = study.map_or(&[][..], Study::scenarios);
    let defaults = ModelSettings::default();
    let seated = scenarios.iter().flat_map(|scenario| &scenario.participants).flat_map(|person| {
        let helpers = person.helpers.values().map(|model| (model, &defaults));
        person.model.iter().map(|model| (model, &person.model_settings)).chain(helpers)
    });
    let mut wanted: Vec<_> = seated.collect();
    let is_new =
        |model: &&String| !scenarios.iter().flat_map(|s| s.models()).any(|seated| seated == *model);
    wanted.extend(models.iter().filter(is_new).map(|model| (model, &defaults)));
    if models.is_empty() && study.is_none() {
        wanted.extend(config.listed.iter().map(|model| (model, &defaults)));
        for endpoint in config.models.configured() {
            report(endpoint, try_endpoint(config, endpoint).await);
        }
    }
    let mut tried = BTreeSet::new();
    for (model, settings) in wanted {
        if tried.insert((model, settings.temperature.is_some(), settings.reasoning_effort)) {
            report(model, try_model(config, model, settings).await);
        }
    }
    for provider in scenarios.iter().filter_map(|s| s.web_provider()).collect::<BTreeSet<_>>() {
        report(provider, try_search(config, provider).await);
    }
}

async fn try_endpoint(config: &Config, name: &str) -> Result<String, String> {
    let (address, models) = config.models.list(name).await?;
    let some = names::shorten(&models.join(", "), 120).into_owned();
    Ok(format!("{address} lists {}: {some}", names::count(models.len(), "model"))
        .trim_end_matches([':', ' '])
        .into())
}

async fn try_model(
    config: &Config,
    typed: &str,
    settings: &ModelSettings,
) -> Result<String, String> {
    let name = config.models.name(typed).map_err(|error| error.0)?;
    let exchange = check_model(&*config.models.connect(&name, Arc::default())?, settings).await?;
    let Exchange { usage, latency_ms, .. } = exchange;
    let spending = match (exchange.unreported, exchange.cost) {
        (Some(_), _) => "the server does not count tokens, so caps rest on a guess".into(),
        (None, cost) => {
            let cost = cost.map_or("no price".into(), |cost| format!("${cost}"));
            format!("{} tokens in, {} out; {cost}", usage.input, usage.output)
        }
    };
    let found = format!("valid JSON in {latency_ms} ms; {spending}");
    Ok(with_caveat(found, temperature_caveat(config, typed, settings)))
}

async fn try_search(config: &Config, name: &str) -> Result<String, String> {
    let findings = config.searches.connect(name)?.search("Lisbon").await;
    let found = format!("{} for \"Lisbon\"", names::count(findings.results.len(), "result"));
    findings.outage.map_or(Ok(with_caveat(found, config.searches.caveat(name))), Err)
}

fn temperature_caveat(config: &Config, model: &str, settings: &ModelSettings) -> Option<String> {
    settings.temperature.and(config.models.temperature_caveat(&model.parse().ok()?))
}

fn with_caveat(found: String, caveat: Option<String>) -> String {
    match caveat {
        Some(caveat) => format!("{found}; {caveat}"),
        None => found,
    }
}
