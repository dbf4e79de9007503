//! Reads one table of `[endpoints]`.

use std::time::Duration;

use tourmeet_core::{Unreadable, names, parse_decimal, parse_seconds};
use tourmeet_document::Field;
use tourmeet_llm::{EndpointSettings, provider_names};

use crate::extras;

/// Reads the endpoint called `name`. `typed_body` gives its `extra_body` with the file's own types.
pub(crate) fn read(
    name: &str,
    field: &Field,
    typed_body: impl FnOnce() -> Option<serde_json::Value>,
) -> EndpointSettings {
    let table = field.table("in an endpoint");
    let providers = provider_names();
    let mut settings = EndpointSettings::default();
    table.set("provider", &mut settings.provider, |field| {
        field.read(|typed| {
            names::choose(typed, &providers, "a provider").map(|at| Some(providers[at].into()))
        })
    });
    settings.url = table.get_any(&["url", "base_url"]).and_then(|url| url.text()).map(String::from);
    // A wrong value here is probably the key itself, so the fault never quotes it.
    table.set("key_variable", &mut settings.key_variable, |field| {
        let is_name = |text: &&str| {
            text.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_')
        };
        let variable = field.text().filter(is_name);
        if variable.is_none() {
            field.fault(
                "must be the name of an environment variable, in capitals, and not the key itself",
            );
        }
        Some(variable.map(String::from))
    });
    table.set("json", &mut settings.json, Field::parse);
    table.set("max_concurrency", &mut settings.max_concurrency, |f| f.whole(1..=100_000).map(Some));
    table.set("timeout", &mut settings.timeout, |field| field.read(duration));
    table.set("max_retries", &mut settings.max_retries, |field| field.whole(0..=1_000));
    table.set("retry_wait", &mut settings.retry_wait, |field| field.read(duration));
    table.set("stream", &mut settings.may_stream, |field| field.flag());
    settings.extras = extras::read(&table, typed_body);
    let is_provider = providers.contains(&name);
    if !is_provider && (table.get("provider").is_none() || settings.url.is_none()) {
        field.fault(format!("needs a `url`, and a `provider` from: {}", providers.join(", ")));
    }
    if is_provider && settings.provider.as_ref().is_some_and(|other| other != name) {
        field.fault("has another provider's name; give it one of its own");
    }
    settings
}

/// Reads a duration. A bare number is in seconds, and may have a fraction.
pub(crate) fn duration(typed: &str) -> Result<Duration, Unreadable> {
    let bare =
        parse_decimal(typed.trim_end_matches(['s', ' '])).ok().and_then(|n| f64::try_from(n).ok());
    let seconds = bare.map_or_else(|| parse_seconds(typed).map(f64::from), Ok)?;
    let usable = seconds > 0.0 && seconds <= 86_400.0;
    usable
        .then(|| Duration::from_secs_f64(seconds))
        .ok_or_else(|| Unreadable::new(typed, "is not above 0 and at most a day"))
}
