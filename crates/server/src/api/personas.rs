//! Drafts a stand-in for an absent friend, from a sentence about them.

use std::path::Path;
use std::sync::Arc;

use axum::Json;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tourmeet_runner::{Author, Meter, Scenario};
use utoipa::ToSchema;

use crate::app::Shared;
use crate::failure::{Failure, Result};

const LONGEST_SENTENCE: usize = 1_000;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Description {
    model: String,
    name: String,
    /// What they are like.
    sentence: String,
    /// A bundled city or the text of a catalogue, whose tags the profile speaks of.
    #[schema(example = "lisbon")]
    places: String,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Drafted {
    /// A participant in the keys of a scenario file, with a persona and a profile.
    #[schema(value_type = Object)]
    participant: Value,
}

/// Have a model write a participant from a sentence about them
///
/// It takes two calls or more, which are not logged.
#[utoipa::path(post, path = "/api/personas", responses((status = 200, body = Drafted)))]
pub(super) async fn draft_persona(
    app: Shared,
    Json(wanted): Json<Description>,
) -> Result<Json<Drafted>> {
    let Description { model, name, sentence, places } = wanted;
    if !(1..=LONGEST_SENTENCE).contains(&sentence.trim().chars().count()) {
        return Err(Failure::invalid(
            "sentence",
            format!("needs from 1 to {LONGEST_SENTENCE} characters"),
        ));
    }
    let config = app.config();
    // A scenario needs two people. Importing it first refuses a `places` that names a file.
    let other = json!({"name": if name == "Host" { "Guest" } else { "Host" }, "profile": {}});
    let mut keys = json!({"places": places, "participants": [{"name": name}, other]});
    Scenario::import("scenario.json", &keys.to_string(), &config)
        .map_err(|problems| problems.placeless())?;
    let mut author = Author::new(&model, 0, None, &config, Arc::new(Meter::new(app.caps)))?;
    let persona =
        author.persona(&format!("{name}: {sentence}")).await.map_err(Failure::of_model)?;
    keys["participants"][0] = renamed(persona, &name);
    author.profile(&mut keys, Path::new("")).await.map_err(Failure::of_model)?;
    Ok(Json(Drafted { participant: keys["participants"][0].take() }))
}

/// A model may make up a name of its own, and use it throughout the persona.
fn renamed(mut persona: Value, name: &str) -> Value {
    let made_up = persona["name"].as_str().unwrap_or_default().to_owned();
    let first_name = made_up.split_whitespace().next().filter(|first| !name.contains(first));
    for value in persona.as_object_mut().into_iter().flat_map(|keys| keys.values_mut()) {
        if let (Value::String(text), Some(first_name)) = (value, first_name) {
            *text = text.replace(&made_up, first_name).replace(first_name, name);
        }
    }
    persona["name"] = name.into();
    persona
}
