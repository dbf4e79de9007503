//! Asks a recommender for its plan. The driver treats it as one more seat, which is asked once.

mod program;

use std::sync::{Arc, LazyLock};

use serde_json::Value;
use tokio::sync::Semaphore;
use tourmeet_config::OwnRecommender;
use tourmeet_core::chat::{ErrorKind, ModelError};
use tourmeet_core::{BoxFuture, Cause, Fault, Reply, Request, Response, Seat, Seed, View, names};
use tourmeet_scenario::Recommender;

use crate::{Config, Offer, Problems, Scenario};

const LONGEST_ERROR: usize = 1_000;

/// A recommender keeps a core busy, and an experiment would otherwise start a hundred at once.
static CORES: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)));

#[derive(Clone)]
pub(crate) struct RecommenderSeat {
    pub recommender: Recommender,
    pub scenario: Arc<Scenario>,
    pub config: Arc<Config>,
    pub seed: Seed,
}

impl RecommenderSeat {
    /// A plan that is unreadable is the recommender's own fault, and counts against it. The error
    /// is for one that could not be run, which fails the meeting so that it can be resumed.
    fn recommend(&self) -> Result<Reply<Offer>, String> {
        let seed = self.seed.derive("recommender", 0_u8);
        let plan = match &self.recommender {
            Recommender::Baseline(baseline) => self
                .scenario
                .baseline_plan(*baseline, seed)
                .ok_or_else(|| Fault::new(Cause::Declined, "It found no valid plan.")),
            Recommender::Plan(keys) => self.read(keys),
            Recommender::Own(name) => {
                let failure = |why: String| {
                    let why = self.config.without_keys(&why);
                    format!(
                        "the recommender `{name}` failed: {}",
                        names::shorten(&names::inert(&why), LONGEST_ERROR)
                    )
                };
                self.ask_own(name, seed).map_err(failure)?.and_then(|keys| self.read(&keys))
            }
        };
        Ok(plan.map_or_else(Reply::Invalid, Reply::Propose))
    }

    fn ask_own(&self, name: &str, seed: Seed) -> Result<Result<Value, Fault>, String> {
        let input = self.scenario.for_recommender(seed);
        match self.config.recommenders().get(name) {
            Some(OwnRecommender::Function(function)) => function(&input).map(Ok),
            Some(OwnRecommender::Program(program)) => {
                let printed = self.config.without_keys(&program::run(program, &input)?);
                Ok(serde_json::from_str(&printed).map_err(|error| {
                    Fault::new(Cause::Malformed, format!("What it printed is not JSON: {error}."))
                }))
            }
            None => Err("it is not known here; add it under [recommenders] in your config".into()),
        }
    }

    fn read(&self, keys: &Value) -> Result<Offer, Fault> {
        let unreadable = |problems: Problems| {
            let each = problems.0.iter().map(|one| match &*one.key {
                "" => format!("The reply {}.", one.message),
                key => format!("{key}: {}.", one.message),
            });
            let all = each.collect::<Vec<_>>().join(" ");
            Fault::new(Cause::Malformed, names::shorten(&all, LONGEST_ERROR))
        };
        self.scenario.read_recommendation(keys).map_err(unreadable)
    }
}

impl Seat<Offer> for RecommenderSeat {
    fn respond<'a>(&'a self, _: &'a Request, _: &'a View<Offer>) -> BoxFuture<'a, Response<Offer>> {
        Box::pin(async move {
            let _core = CORES.acquire().await;
            let seat = self.clone();
            let recommended = tokio::task::spawn_blocking(move || seat.recommend()).await;
            match recommended
                .unwrap_or_else(|error| Err(format!("the recommender failed: {error}")))
            {
                Ok(reply) => reply.into(),
                Err(why) => ModelError::new(ErrorKind::Rule, why).into(),
            }
        })
    }
}
