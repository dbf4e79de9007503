//! One short call that shows whether a model can take a seat.

use tourmeet_core::chat::{ChatModel, Exchange, Finish};
use tourmeet_core::{Seed, names};

use super::call::one_off;
use super::extract::object_with;
use super::schema::{object, one_of};
use super::settings::ModelSettings;

/// Asks a model for a tiny JSON object, to check that it can be reached and follows a schema. An
/// error says what is wrong.
pub async fn check_model(
    model: &dyn ChatModel,
    settings: &ModelSettings,
) -> Result<Exchange, String> {
    let question = "Reply with one JSON object with the key \"status\", whose value is \"ready\".";
    let system = "You are being checked before a meeting.";
    let schema = object(vec![("status", one_of(["ready"]))]);
    let request = one_off(system.into(), question.into(), schema, settings.sampling(Seed(0)));
    let exchange = model.chat(request).await;
    let reply = exchange.result.clone().map_err(|error| error.message)?;
    if reply.finish != Finish::Complete || object_with(&reply, "status").is_err() {
        return Err(format!(
            "it answers, but not with the JSON asked for: \"{}\"",
            names::shorten(&reply.text, 120)
        ));
    }
    Ok(exchange)
}
