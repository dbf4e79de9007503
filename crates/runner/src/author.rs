//! Has a model write scenarios, personas and profiles. Each is checked as a file would be.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_agents::{Brief, ModelSettings, Prompts, Writer};
use tourmeet_core::chat::{ChatModel, ChatRequest, Completion};
use tourmeet_core::{Seed, names};
use tourmeet_document as document;
use tourmeet_llm::Meter;
use tourmeet_scenario::ScenarioFile;
use tracing::Instrument;

use crate::logging;
use crate::{Config, LoadOptions, Matter, Order, Problem, Problems, Scenario, Totals};

const ATTEMPTS: u32 = 6;
/// How many earlier titles a model is shown, so that it does not repeat them.
const MOST_TITLES_SHOWN: usize = 20;

/// A model that writes for `tourmeet generate`. It is asked again while its reply is invalid.
pub struct Author<'a> {
    config: &'a Config,
    model: Arc<dyn ChatModel>,
    meter: Arc<Meter>,
    writer: Writer,
    seed: Seed,
    /// The tokens and the cost of its calls so far.
    pub totals: Totals,
}

impl<'a> Author<'a> {
    /// Checks that `model` has its key and, under a cost cap, its price. No request is made.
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
        let model = config.models.connect(&name, meter.clone()).map_err(refuse)?;
        let mut settings = ModelSettings::default();
        settings.max_context_length = context_length.unwrap_or(settings.max_context_length);
        let writer = Writer {
            prompts: Prompts::new(&Default::default()).map_err(refuse)?,
            settings,
            narrowed: model.narrows_schemas(),
        };
        Ok(Self { config, model, meter, writer, seed: Seed(seed), totals: Totals::default() })
    }

    /// Writes a valid tour, in the keys of a file, whose people differ from those in `earlier`.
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
        let taken: Vec<String> = earlier.iter().rev().take(MOST_TITLES_SHOWN).map(title).collect();
        let people = order.people as usize;
        let conflict = order.conflict.name();
        let city = order.city.as_deref();
        let config = self.config;
        let credit = self.credit();
        let finish = |mut scenario: Value| {
            scenario["conflict"] = json!(conflict);
            scenario["written_by"] = json!(credit);
            scenario["constraints"] = json!({"time_window_start": "09:00", "time_window_end": "18:00", "budget": format!("{} USD", 100 * order.days)});
            if order.days > 1 {
                scenario["constraints"]["days"] = order.days.into();
            }
            scenario["participants"][0]["role"] = json!("facilitator");
            if earlier.iter().any(|other| goals(other) == goals(&scenario)) {
                return Err("Those people are written already. Invent others.".into());
            }
            load(&scenario, Path::new(""), config).map(|_| scenario)
        };
        self.write(
            &Brief::Scenario {
                people,
                days: order.days,
                conflict,
                city,
                instruction,
                taken: &taken,
            },
            earlier.len(),
            finish,
        )
        .await
    }

    /// Writes a participant's keys from one line about them.
    pub async fn persona(&mut self, line: &str) -> Result<Value, String> {
        let mut persona = self.write(&Brief::Persona { line }, 0, Ok).await?;
        persona["written_by"] = self.credit().into();
        Ok(persona)
    }

    /// Reads the keys of a scenario file, to be given to [`Self::profile`].
    pub fn open(&self, path: &Path) -> Result<Value, Problems> {
        let options = offline();
        let study = ScenarioFile::load(path, &options, self.config)?;
        let file = path.display().to_string();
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

    /// Drafts a profile for the first person in `keys` who has none. Returns false if everyone has
    /// one.
    pub async fn profile(&mut self, keys: &mut Value, folder: &Path) -> Result<bool, String> {
        let config = self.config;
        let credit = self.credit();
        let scenario = load(keys, folder, config)?;
        let Some(at) = scenario.participants.iter().position(|person| person.profile.is_none())
        else {
            return Ok(false);
        };
        let finish = |mut profile: Value| {
            let mut drafted = keys.clone();
            profile["written_by"] = json!(credit);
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

    fn credit(&self) -> String {
        format!("model-written by {}", self.model.name())
    }

    /// Asks until `finish` accepts a reply. `number` gives each thing that is written its own seed.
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
            let completion = self.call(prompt, seed, attempt + 1).await?;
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

    async fn call(
        &mut self,
        prompt: ChatRequest,
        seed: Seed,
        attempt: u32,
    ) -> Result<Completion, String> {
        let mut failures = 0;
        loop {
            let span = tracing::debug_span!("call", model = self.model.name(), attempt);
            let exchange = self.model.chat(prompt.clone()).instrument(span.clone()).await;
            if exchange.latency_ms > 0 || exchange.result.is_ok() {
                self.totals += Totals::of_call(exchange.usage, exchange.cost);
            }
            let error = match exchange.result {
                Ok(completion) => return Ok(completion),
                Err(error) => error,
            };
            failures += 1;
            let wait = error.retry.and_then(|retry| retry.wait(failures, seed.dice().fraction()));
            let Some(wait) = wait else { return Err(error.message) };
            span.in_scope(|| logging::retrying(&error, failures, wait));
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

/// Loads what the model wrote. The error is worded for the model, which is asked to mend it.
fn load(keys: &Value, folder: &Path, config: &Config) -> Result<Arc<Scenario>, String> {
    let options = offline();
    let study = ScenarioFile::parse_in(folder, "reply.json", &keys.to_string(), &options, config);
    let describe = |problems: Problems| {
        problems.0.iter().map(|p| format!("{} {}.", p.key, p.message)).collect::<Vec<_>>().join(" ")
    };
    Ok(study.map_err(describe)?.scenarios[0].clone())
}

/// The tags of a catalogue, or the options of a decision.
fn vocabulary(scenario: &Scenario) -> Vec<String> {
    let names: BTreeSet<String> = match scenario.matter() {
        Matter::Tour(constraints) => {
            let places = constraints.places.iter().flat_map(|catalogue| catalogue.places());
            places.flat_map(|place| place.tags.clone()).collect()
        }
        Matter::Decision(decision) => decision.terms().map(|term| decision.label(term)).collect(),
    };
    names.into_iter().take(200).collect()
}
