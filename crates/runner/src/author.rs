//! Having a model write scenarios, personas and profiles, each checked as a file would be.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_agents::{Brief, ModelSettings, Prompts, Writer};
use tourmeet_core::chat::{ChatModel, ChatRequest, Completion};
use tourmeet_core::{Seed, names};
use tourmeet_document::{self as document};
use tourmeet_llm::Meter;
use tourmeet_scenario::ScenarioFile;

use crate::{Config, LoadOptions, Order, Problem, Problems, Scenario, Totals};

const ATTEMPTS: u32 = 6;
/// How many earlier titles a model is shown.
const MOST_TAKEN: usize = 20;

pub struct Author<'a> {
    config: &'a Config,
    model: Arc<dyn ChatModel>,
    meter: Arc<Meter>,
    writer: Writer,
    seed: Seed,
    /// Of its calls so far.
    pub totals: Totals,
}

impl<'a> Author<'a> {
    pub fn new(
        model: &str,
        seed: u64,
        context_length: Option<u32>,
        config: &'a Config,
        meter: Arc<Meter>,
    ) -> Result<Self, Problems> {
        let refuse = |why: String| Problem::of("--model", why);
        let name = config.models.name(model).map_err(|error| refuse(error.0))?;
        config.check_price(&name.to_string(), meter.caps()).map_err(refuse)?;
        let (model, mut settings) = (
            config.models.connect(&name, meter.clone()).map_err(refuse)?,
            ModelSettings::default(),
        );
        settings.max_context_length = context_length.unwrap_or(settings.max_context_length);
        let writer = Writer {
            prompts: Prompts::new(&Default::default()).map_err(refuse)?,
            settings,
            narrowed: model.narrows_schemas(),
        };
        Ok(Self { config, model, meter, writer, seed: Seed(seed), totals: Totals::default() })
    }

    /// A valid tour that is like none of `earlier`, in the keys of a file.
    pub async fn scenario(
        &mut self,
        order: &Order,
        instruction: &str,
        earlier: &[Value],
    ) -> Result<Value, String> {
        let title = |scenario: &Value| scenario["title"].as_str().unwrap_or_default().to_owned();
        let goals = |scenario: &Value| -> BTreeSet<String> {
            let people = scenario["participants"].as_array().into_iter().flatten();
            people
                .map(|person| {
                    names::squash(&format!("{}{}", person["preferences"], person["personal_goals"]))
                })
                .collect()
        };
        let taken: Vec<String> = earlier.iter().rev().take(MOST_TAKEN).map(title).collect();
        let (people, conflict, city) =
            (order.people as usize, order.conflict.name(), order.city.as_deref());
        let (config, mark) = (self.config, self.mark());
        let finish = |mut scenario: Value| {
            (scenario["conflict"], scenario["written_by"]) = (json!(conflict), json!(mark));
            scenario["constraints"] = json!({"time_window_start": "09:00", "time_window_end": "18:00", "budget": "100 USD"});
            scenario["participants"][0]["role"] = json!("facilitator");
            if earlier.iter().any(|other| goals(other) == goals(&scenario)) {
                return Err("Those people are written already. Invent others.".into());
            }
            load(&scenario, Path::new(""), config).map(|_| scenario)
        };
        self.write(
            &Brief::Scenario { people, conflict, city, instruction, taken: &taken },
            earlier.len(),
            finish,
        )
        .await
    }

    /// A participant's keys, from one line about them.
    pub async fn persona(&mut self, line: &str) -> Result<Value, String> {
        let mut persona = self.write(&Brief::Persona { line }, 0, Ok).await?;
        persona["written_by"] = self.mark().into();
        Ok(persona)
    }

    /// The keys of a scenario file, to be given to [`Self::profile`].
    pub fn open(&self, path: &Path) -> Result<Value, Problems> {
        let options = offline();
        let (study, file) =
            (ScenarioFile::load(path, &options, self.config)?, path.display().to_string());
        let keys = document::parse(&file, &document::read_text(path)?)?.to_json();
        match study.scenarios.as_slice() {
            [only] if keys["participants"].is_array() && !vocabulary(only).is_empty() => Ok(keys),
            _ => Err(Problem::of(
                file,
                "must be one scenario with `places` or `issues`, for profiles to speak of",
            )
            .into()),
        }
    }

    /// Drafts a profile for the first person in `keys` who has none; false if there is nobody.
    pub async fn profile(&mut self, keys: &mut Value, folder: &Path) -> Result<bool, String> {
        let (config, mark) = (self.config, self.mark());
        let scenario = load(keys, folder, config)?;
        let Some(at) = scenario.participants.iter().position(|person| person.profile.is_none())
        else {
            return Ok(false);
        };
        let finish = |mut profile: Value| {
            let mut drafted = keys.clone();
            profile["written_by"] = json!(mark);
            drafted["participants"][at]["profile"] = profile;
            load(&drafted, folder, config).map(|_| drafted)
        };
        *keys = self
            .write(
                &Brief::Profile {
                    person: &scenario.participants[at].persona,
                    names: &vocabulary(&scenario),
                },
                at,
                finish,
            )
            .await?;
        Ok(true)
    }

    fn mark(&self) -> String {
        format!("model-written by {}", self.model.name())
    }

    async fn write(
        &mut self,
        brief: &Brief<'_>,
        number: usize,
        finish: impl Fn(Value) -> Result<Value, String>,
    ) -> Result<Value, String> {
        let mut fault = None;
        for attempt in 0..ATTEMPTS {
            let seed = self.seed.derive("writing", number as u64).derive("attempt", attempt);
            let prompt =
                self.writer.prompt(brief, fault.as_deref(), seed).map_err(|error| error.message)?;
            let completion = self.call(prompt, seed).await?;
            match self.writer.read(brief, &completion).and_then(&finish) {
                Ok(written) => return Ok(written),
                Err(why) => fault = Some(why),
            }
        }
        Err(format!(
            "{} gave nothing valid in {ATTEMPTS} tries; the last: {}",
            self.model.name(),
            fault.unwrap_or_default()
        ))
    }

    async fn call(&mut self, prompt: ChatRequest, seed: Seed) -> Result<Completion, String> {
        let mut failures = 0;
        loop {
            let exchange = self.model.chat(prompt.clone()).await;
            if exchange.latency_ms > 0 || exchange.result.is_ok() {
                self.totals += Totals::of_call(exchange.usage, exchange.cost);
            }
            let error = match exchange.result {
                Ok(completion) => return Ok(completion),
                Err(error) => error,
            };
            failures += 1;
            let wait = error
                .retry
                .and_then(|retry| retry.wait(failures, seed.dice().fraction()))
                .ok_or(error.message)?;
            self.meter.unless_stopped(tokio::time::sleep(wait)).await;
        }
    }
}

/// What is written is only checked, so it needs no model and no key.
fn offline() -> LoadOptions {
    let mut options = LoadOptions::default();
    options.offline = true;
    options
}

/// The error is for the model to act on.
fn load(keys: &Value, folder: &Path, config: &Config) -> Result<Arc<Scenario>, String> {
    let options = offline();
    let study = ScenarioFile::parse_in(folder, "reply.json", &keys.to_string(), &options, config);
    let said = |problems: Problems| {
        problems.0.iter().map(|p| format!("{} {}.", p.key, p.message)).collect::<Vec<_>>().join(" ")
    };
    Ok(study.map_err(said)?.scenarios[0].clone())
}

/// The tags of a catalogue, or the options of a decision.
fn vocabulary(scenario: &Scenario) -> Vec<String> {
    let tags = scenario
        .constraints
        .places
        .iter()
        .flat_map(|catalogue| catalogue.places())
        .flat_map(|place| place.tags.clone());
    let options = scenario
        .decision
        .iter()
        .flat_map(|decision| decision.terms().map(|term| decision.label(term)));
    tags.chain(options).collect::<BTreeSet<_>>().into_iter().take(200).collect()
}
