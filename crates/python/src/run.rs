//! Holding a list of meetings, on threads of its own.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};
use tourmeet_runner::{
    AgentKind, Caps, Config, Decimal, Meter, Move, Plan, Refusal, RunOptions, RunSummary, SeatId,
    StopReason, Store, StoreError,
};

use crate::bad_input;
use crate::job::Job;
use crate::relay::{Relay, Wants};

/// Python sees Ctrl-C only between waits, so each one is short.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

#[derive(Deserialize)]
struct Settings {
    concurrency: Option<u16>,
    max_cost: Option<Decimal>,
    max_tokens: Option<u64>,
    wants: Wants,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Reply {
    action: String,
    message: String,
    query: String,
    target: String,
    score: u32,
    proposal: u32,
    plan: Value,
}

impl Reply {
    fn read(json: &str) -> serde_json::Result<Move> {
        // Going by way of a value keeps line numbers, in text that the user never wrote, out of
        // the error.
        let reply: Self = serde_json::from_value(serde_json::from_str(json)?)?;
        let mut the_move = Move::default();
        the_move.action = reply.action;
        the_move.message = reply.message;
        the_move.query = reply.query;
        the_move.target = reply.target;
        the_move.score = reply.score;
        the_move.proposal = reply.proposal;
        the_move.plan = reply.plan;
        Ok(the_move)
    }
}

#[pyclass(frozen)]
pub(crate) struct Run {
    relay: Arc<Relay>,
    meter: Arc<Meter>,
    messages: Mutex<mpsc::Receiver<Value>>,
    runtime: tokio::runtime::Handle,
    thread: JoinHandle<()>,
}

#[pymethods]
impl Run {
    #[new]
    fn new(job: &Job, settings: &str) -> PyResult<Self> {
        let settings: Settings = serde_json::from_str(settings).map_err(bad_input)?;
        if job.plan.has_seat(AgentKind::Human) {
            return Err(bad_input(
                "a `human` seat is played at the command line or in the web app",
            ));
        }
        let mut caps = Caps::default();
        caps.cost = settings.max_cost;
        caps.tokens = settings.max_tokens;
        let mut options = RunOptions::default();
        options.concurrency = settings.concurrency.unwrap_or(job.plan.usual_concurrency()).into();
        options.meter = Arc::new(Meter::new(caps));
        let config = crate::recommenders::load_config(job.config.as_deref()).map_err(bad_input)?;
        job.plan.check(&config, caps).map_err(bad_input)?;
        let (sender, messages) = mpsc::channel();
        let meter = options.meter.clone();
        let relay = Arc::new(Relay::new(settings.wants, sender));
        let work = hold(job.plan.clone(), job.db.clone(), config, options, relay.clone());
        let runtime = tokio::runtime::Runtime::new()?;
        let handle = runtime.handle().clone();
        let thread = std::thread::spawn(move || runtime.block_on(work));
        Ok(Self { relay, meter, messages: Mutex::new(messages), runtime: handle, thread })
    }

    /// A JSON list of what has happened since the last call. None once there can be no more.
    fn news(&self, py: Python) -> Option<String> {
        py.detach(|| {
            let messages = self.messages.lock().unwrap_or_else(PoisonError::into_inner);
            let is_over = self.thread.is_finished();
            let first = messages.recv_timeout(if is_over { Duration::ZERO } else { LONGEST_WAIT });
            let news: Vec<Value> = first.into_iter().chain(messages.try_iter()).collect();
            (!is_over || !news.is_empty()).then(|| Value::from(news).to_string())
        })
    }

    /// Stops the run. The calls that are in flight are still awaited and stored.
    fn stop(&self) {
        self.meter.stop(StopReason::Interrupted);
        self.relay.proceed(true);
    }

    /// Sends a seat's move without waiting. The news then says why it was refused, if it was.
    /// Waiting here would keep an adviser from being asked about the turn that the move leads to.
    fn play(&self, seat: u32, cue: String, reply: &str) {
        let relay = self.relay.clone();
        let reply = Reply::read(reply);
        self.runtime.spawn(async move {
            let refusal = match (reply, relay.door()) {
                (Ok(the_move), Some(door)) => {
                    door.play(SeatId(seat), &cue, &the_move).await.err().map(|why| why.to_string())
                }
                (reply, _) => reply.err().map(|why| why.to_string()),
            };
            relay.send("played", (seat, refusal));
        });
    }

    fn advise(&self, name: &str, message: &str) -> PyResult<()> {
        match self.relay.door().map(|door| door.leave_advice(name, message)) {
            Some(Err(Refusal::Invalid(problems))) => Err(bad_input(problems)),
            _ => Ok(()),
        }
    }

    fn proceed(&self) {
        self.relay.proceed(false);
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.stop();
    }
}

async fn hold(
    plan: Arc<Plan>,
    db: PathBuf,
    config: Config,
    options: RunOptions,
    relay: Arc<Relay>,
) {
    let held = async {
        let store = Store::open(&db).await?;
        let summary = plan.run(&store, config.into(), &options, relay.clone()).await;
        store.close().await?;
        Ok::<_, StoreError>(summary)
    };
    match held.await {
        Ok(Ok(summary)) => relay.send("end", ending(summary)),
        Ok(Err(error)) => relay.send("broken", error.to_string()),
        Err(error) => relay.send("broken", error.to_string()),
    }
}

fn ending(summary: RunSummary) -> Value {
    let cap = match summary.stopped {
        Some(StopReason::CostCap) => Some("max_cost"),
        Some(StopReason::TokenCap) => Some("max_tokens"),
        Some(_) | None => None,
    };
    let taken = summary.taken.iter().take(3).map(|id| format!("another run has meeting {id}"));
    json!({"cap": cap, "errors": summary.errors.into_iter().chain(taken).collect::<Value>()})
}
