//! Having a model write a scenario, a persona or a profile. Each comes back in the keys of a file.

use serde_json::{Map, Value, json};
use tourmeet_core::chat::{ChatRequest, Completion, ModelError};
use tourmeet_core::{Persona, Seed, names};

use super::extract::{Object, field, object_with, text_of};
use super::schema::{object, one_of, score, text};
use super::{ModelSettings, Prompts, finished, one_off};

const PERSONA_KEYS: [&str; 6] =
    ["name", "background", "personality", "preferences", "personal_goals", "speaking_style"];
const LIKINGS: [(&str, f64); 3] = [("dislikes", -0.5), ("likes", 0.3), ("loves", 0.6)];
const TRAITS: [&str; 3] = ["economy", "comfort", "risk_aversion"];

/// What to write.
pub enum Brief<'a> {
    Scenario {
        people: usize,
        conflict: &'a str,
        city: Option<&'a str>,
        instruction: &'a str,
        taken: &'a [String],
    },
    Persona {
        line: &'a str,
    },
    /// `names` are the tags and options that a profile may speak of.
    Profile {
        person: &'a Persona,
        names: &'a [String],
    },
}

pub struct Writer {
    pub prompts: Prompts,
    pub settings: ModelSettings,
    pub narrowed: bool,
}

impl Writer {
    pub fn prompt(
        &self,
        brief: &Brief,
        fault: Option<&str>,
        seed: Seed,
    ) -> Result<ChatRequest, ModelError> {
        let list = |items: Value, least: usize, most: usize| match self.narrowed {
            true => json!({"type": "array", "items": items, "minItems": least, "maxItems": most}),
            false => json!({"type": "array", "items": items}),
        };
        let persona = || {
            object(
                PERSONA_KEYS
                    .map(|key| (key, text(if key == "name" { 40 } else { 160 }, self.narrowed)))
                    .into(),
            )
        };
        let (template, mut values, schema) = match brief {
            Brief::Scenario { people, conflict, city, instruction, taken } => {
                let values = json!({"people": people, "conflict": conflict, "city": city, "instruction": instruction, "taken": taken});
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

    /// The error is for the model to act on.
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
                let scenario = json!({"title": text_of(&reply, "title"), "global_goals": text_of(&reply, "global_goals"), "participants": personas});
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
    (profile["likes"], profile["vetoes"]) = (likes.into(), json!(vetoes));
    Ok(profile)
}
