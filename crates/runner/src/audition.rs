//! Puts a model into situations with known right answers, through the prompts of a real meeting.

mod stored_calls;

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use tourmeet_audition::{Part, Scene, Situation};
use tourmeet_core::chat::ModelError;
use tourmeet_core::{AgentKind, Outcome, Phase, Reply, Request, Seed, Task, wilson_interval};
use tourmeet_engine::{Meeting, Need, Protocol};
use tourmeet_llm::Meter;
use tourmeet_measures::Profiles;
use tourmeet_scenario::ScenarioFile;
use tourmeet_store::{AuditionPlace, Store, StoreError};

use crate::driver::take;
use crate::{Config, LoadOptions, Offer, Problem, Problems, Scenario, Totals, seating};
use stored_calls::{CallLog, StoredCalls};

/// Why an audition could not go on.
#[derive(Debug)]
pub enum AuditionError {
    /// A flag was bad.
    Input(Problems),
    /// The database could not be used.
    Store(StoreError),
    /// The model could not be reached, or the run was stopped.
    Model(ModelError),
}

impl From<Problems> for AuditionError {
    fn from(problems: Problems) -> Self {
        Self::Input(problems.placeless())
    }
}

/// How a model did in one part.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Mark {
    /// The share of right answers.
    pub rate: f64,
    /// The low end of its 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// The number of situations.
    pub n: u64,
}

/// Whether each situation of a part was answered rightly, in order.
#[derive(Debug, Clone, Default)]
pub struct Marks(pub Vec<bool>);

impl Marks {
    /// The rate and its interval, or none if no situation has been answered.
    pub fn mark(&self) -> Option<Mark> {
        let n = Some(self.0.len() as u64).filter(|n| *n > 0)?;
        let right = self.0.iter().filter(|is_right| **is_right).count() as u64;
        let (low, high) = wilson_interval(right, n);
        Some(Mark { rate: right as f64 / n as f64, low, high, n })
    }
}

/// One model's audition.
pub struct Audition<'a> {
    options: LoadOptions,
    seed: i64,
    config: &'a Config,
    meter: Arc<Meter>,
}

impl<'a> Audition<'a> {
    /// `options` names the model, and any keys to set in every situation.
    pub fn new(options: LoadOptions, seed: i64, config: &'a Config, meter: Arc<Meter>) -> Self {
        Self { options, seed, config, meter }
    }

    /// Checks the flags against a part's first situation, without calling the model.
    pub fn check(&self, part: Part) -> Result<(), AuditionError> {
        let scenario = self.scenario(&Situation::draw(part, self.seed.cast_unsigned(), 0))?;
        let priced = scenario
            .models()
            .try_for_each(|model| self.config.check_price(model, self.meter.caps()));
        Ok(priced.map_err(|why| Problems::from(Problem::of("--model", why)))?)
    }

    /// Whether the model is right in one situation. The cost of its calls is added to `totals`, even
    /// if they were made by an earlier run and are only read from `store`.
    pub async fn try_situation(
        &self,
        part: Part,
        number: u32,
        store: &Store,
        totals: &mut Totals,
    ) -> Result<bool, AuditionError> {
        let situation = Situation::draw(part, self.seed.cast_unsigned(), number);
        let scenario = self.scenario(&situation)?;
        let place = AuditionPlace { part: part.name(), seed: self.seed, situation: number };
        let log = Arc::new(CallLog::new(store.clone(), place, situation.seat, self.meter.clone()));
        let mut replies = Vec::new();
        for scene in &situation.scenes {
            let seed = Seed(self.seed.cast_unsigned()).derive(part.name(), number);
            let reply = self.play(scene, &situation, &scenario, seed, &log).await;
            *totals += log.take_totals().map_err(AuditionError::Store)?;
            replies.push(reply?);
        }
        Ok(situation.is_right(&replies, &scenario.matter()))
    }

    /// The situation's scenario with the user's changes. The script depends on the protocol, so that
    /// is always the default one, and the model's seat must end its turn at once.
    fn scenario(&self, situation: &Situation) -> Result<Scenario, Problems> {
        let refuse = |flag, why| Err(Problem::of(flag, why).into());
        let changes_situation = |change: &String| {
            let key = change.split(['.', '=']).next().unwrap_or_default();
            key.trim() != "settings" && change != "places="
        };
        if self.options.set.iter().any(changes_situation) {
            return refuse(
                "--set",
                "each situation has its own people, limits and catalogue; set only `settings.` \
                 keys, or `places=` to leave the catalogue out",
            );
        }
        let text = situation.keys.to_string();
        let mut options = self.options.clone();
        // A decision has no stops, and refuses the keys that are about them.
        if situation.keys["places"].is_null() {
            options.set.retain(|change| {
                !["places", "settings.arrivals"].iter().any(|key| change.starts_with(key))
            });
        }
        let file = ScenarioFile::parse("audition.json", &text, &options, self.config)?;
        let mut scenario = Scenario::clone(&file.scenarios[0]);
        if scenario.participants.iter().any(|person| person.agent != AgentKind::Llm) {
            return refuse(
                "--model",
                "an audition is of a model alone; name one like ollama/qwen3:8b",
            );
        }
        scenario.protocol = Protocol::default();
        for (position, person) in scenario.participants.iter_mut().enumerate() {
            person.max_steps = if position == situation.seat.index() { 1 } else { 5 };
        }
        Ok(scenario)
    }

    /// The model's first reply after the scene's script.
    async fn play(
        &self,
        scene: &Scene,
        situation: &Situation,
        scenario: &Scenario,
        seed: Seed,
        log: &Arc<CallLog>,
    ) -> Result<Reply<Offer>, AuditionError> {
        let unusable = |why: String| Problems::from(Problem::of("--set", why));
        let connect = |name: &_| {
            let model = self.config.models.connect(name, self.meter.clone())?;
            Ok(Arc::new(StoredCalls { model, log: log.clone() }) as _)
        };
        let mut seated =
            seating::seat(&Profiles::new(scenario, seed), None, &connect).map_err(unusable)?;
        let meeting = &mut seated.meeting;
        let request = follow_script(meeting, scene, situation)
            .filter(|request| request.seat == situation.seat);
        let request = request.ok_or_else(|| {
            unusable("changes the situations too much; set only a seat's keys".into())
        })?;
        loop {
            let response =
                seated.seats[request.seat.index()].respond(&request, &meeting.view(&request)).await;
            match response.outcome {
                Outcome::Reply(reply) => return Ok(reply),
                Outcome::Error(error) => return Err(AuditionError::Model(error)),
                Outcome::Note(_) => drop(take(meeting, &request, response)),
            }
        }
    }
}

/// Plays the other seats, and returns what is then asked of the model.
fn follow_script(
    meeting: &mut Meeting<Offer>,
    scene: &Scene,
    situation: &Situation,
) -> Option<Request> {
    let next_request = |meeting: &mut Meeting<Offer>| {
        meeting.advance(Duration::ZERO);
        let Need::Reply(request) = meeting.needs().into_iter().next()? else { return None };
        Some(request)
    };
    for reply in &scene.script {
        let request = next_request(meeting)?;
        if let Reply::Propose(offer) = reply {
            // The plan was laid out from a catalogue that the user may have left out of the scenario.
            let body = meeting.open_vote(request.seat, 1, offer.clone());
            meeting.apply(&tourmeet_core::Event { turn: request.turn, body });
        } else {
            meeting.submit(&request, reply.clone()).ok()?;
        }
    }
    let request = next_request(meeting)?;
    let rating = Request {
        seat: situation.seat,
        phase: Phase::Conversation,
        task: Task::Rate,
        ..request.clone()
    };
    Some(if scene.is_rating { rating } else { request })
}
