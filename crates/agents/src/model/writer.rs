//! Having a model write a scenario, a persona or a profile. Each is returned as JSON with the keys
//! of a scenario file.

use serde_json::{Map, Value, json};
use tourmeet_core::chat::{ChatRequest, Completion, ModelError};
use tourmeet_core::{Persona, Seed, names};

use super::call::one_off;
use super::extract::{Object, field, object_with, text_of};
use super::prompts::Prompts;
use super::reply::finished;
use super::schema::{object, one_of, score, text};
use super::settings::ModelSettings;

const PERSONA_KEYS: [&str; 6] =
    ["name", "background", "personality", "preferences", "personal_goals", "speaking_style"];
const LIKINGS: [(&str, f64); 3] = [("dislikes", -0.5), ("likes", 0.3), ("loves", 0.6)];
const TRAITS: [&str; 3] = ["economy", "comfort", "risk_aversion"];

/// What a [`Writer`] is asked to write.
pub enum Brief<'a> {
    /// A title, a goal and the participants of a meeting.
    Scenario {
        /// The number of participants.
        people: usize,
        /// The number of days in the tour.
        days: u32,
        /// The name of the level of conflict between their wishes.
        conflict: &'a str,
        /// The city, if the user has chosen one.
        city: Option<&'a str>,
        /// The user's own further instructions.
        instruction: &'a str,
        /// The titles of the scenarios written so far, which the model should not repeat.
        taken: &'a [String],
    },
    /// A whole persona, from a short description.
    Persona {
        /// The description.
        line: &'a str,
    },
    /// A profile that matches a persona.
    Profile {
        /// The persona to match.
        person: &'a Persona,
        /// The tags and options that the profile may name.
        names: &'a [String],
    },
}

/// Writes the prompt for a [`Brief`] and reads the reply. The caller makes the model call.
pub struct Writer {
    /// The prompt templates.
    pub prompts: Prompts,
    /// How the model is run.
    pub settings: ModelSettings,
    /// Whether the server enforces bounds on lengths and lists, so that schemas may have them.
    pub narrowed: bool,
}

impl Writer {
    /// The request for a brief. `fault` says what was wrong with the previous reply, if this is a
    /// retry.
    pub fn prompt(
        &self,
        brief: &Brief,
        fault: Option<&str>,
        seed: Seed,
    ) -> Result<ChatRequest, ModelError> {
        let list = |items: Value, least: usize, most: usize| {
            if self.narrowed {
                json!({"type": "array", "items": items, "minItems": least, "maxItems": most})
            } else {
                json!({"type": "array", "items": items})
            }
        };
        let persona = || {
            object(
                PERSONA_KEYS
                    .map(|key| (key, text(if key == "name" { 40 } else { 160 }, self.narrowed)))
                    .into(),
            )
        };
        let (template, mut values, schema) = match brief {
            Brief::Scenario { people, days, conflict, city, instruction, taken } => {
                let values = json!({
                    "people": people,
                    "days": days,
                    "conflict": conflict,
                    "city": city,
                    "instruction": instruction,
                    "taken": taken,
                });
                let prose = [
                    ("title", text(60, self.narrowed)),
                    ("global_goals", text(160, self.narrowed)),
                ];
                (
                    "write_scenario.j2",
                    values,
                    object(
                        prose
                            .into_iter()
                            .chain([("participants", list(persona(), *people, *people))])
                            .collect(),
                    ),
                )
            }
            Brief::Persona { line } => ("write_persona.j2", json!({"line": line}), persona()),
            Brief::Profile { person, names } => {
                let lists = ["loves", "likes", "dislikes", "vetoes"]
                    .map(|key| (key, list(one_of(names.iter().cloned()), 0, 4)));
                let schema =
                    object(TRAITS.map(|key| (key, score())).into_iter().chain(lists).collect());
                ("write_profile.j2", json!({"person": person, "names": names}), schema)
            }
        };
        values["fault"] = json!(fault);
        let system = "You write fictional people for simulated meetings.".into();
        Ok(one_off(
            system,
            self.prompts.render(template, &values)?,
            schema,
            self.settings.sampling(seed),
        ))
    }

    /// Reads the reply to a brief. An error is worded for the model, to be passed as the next
    /// `fault`.
    pub fn read(&self, brief: &Brief, completion: &Completion) -> Result<Value, String> {
        let reply = |key| {
            finished(completion, &self.settings)
                .and_then(|text| object_with(text, key))
                .map_err(|fault| fault.message)
        };
        match brief {
            Brief::Scenario { people, .. } => {
                let reply = reply("participants")?;
                let listed =
                    field(&reply, "participants").and_then(Value::as_array).into_iter().flatten();
                let personas: Vec<Value> =
                    listed.filter_map(Value::as_object).map(persona).collect::<Result<_, _>>()?;
                let scenario = json!({
                    "title": text_of(&reply, "title"),
                    "global_goals": text_of(&reply, "global_goals"),
                    "participants": personas,
                });
                (personas.len() == *people)
                    .then_some(scenario)
                    .ok_or(format!("Give exactly {people} participants."))
            }
            Brief::Persona { .. } => persona(&reply("name")?),
            Brief::Profile { names, .. } => profile(&reply("economy")?, names),
        }
    }
}

fn persona(reply: &Object) -> Result<Value, String> {
    let filled = |key: &str| {
        Some(text_of(reply, key))
            .filter(|text| !text.is_empty())
            .ok_or(format!("Give each person a \"{key}\"."))
    };
    PERSONA_KEYS.iter().map(|key| Ok((*key, filled(key)?))).collect()
}

fn profile(reply: &Object, known: &[String]) -> Result<Value, String> {
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    let named = |key| -> Result<Vec<&str>, String> {
        let typed = field(reply, key)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        typed
            .map(|name| {
                names::choose(name, &known, "one of the names")
                    .map(|at| known[at])
                    .map_err(|error| error.0)
            })
            .collect()
    };
    let mut profile = json!({});
    for key in TRAITS {
        let score = text_of(reply, key).parse::<u8>().ok().filter(|score| (1..=10).contains(score));
        profile[key] = json!(
            f64::from(score.ok_or(format!("Give \"{key}\" as a whole number from 1 to 10."))?)
                / 10.0
        );
    }
    let mut likes = Map::new();
    for (key, liking) in LIKINGS {
        likes.extend(named(key)?.into_iter().map(|name| (name.to_owned(), json!(liking))));
    }
    let mut vetoes = named("vetoes")?;
    vetoes.retain(|veto| likes.get(*veto).and_then(Value::as_f64) <= Some(0.0));
    vetoes.dedup();
    profile["likes"] = likes.into();
    profile["vetoes"] = json!(vetoes);
    Ok(profile)
}
