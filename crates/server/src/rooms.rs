//! The meetings that this server is running. A meeting only ever updates its scene, and each
//! watcher reads that at its own pace, so none can hold it up or miss an event.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use axum::http::StatusCode;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tourmeet_runner::{
    Cue, Door, Event, Meter, Observer, Plan, Record, RunError, RunOptions, RunSummary, SeatId,
    StopReason, TaskKind,
};

use crate::app::App;
use crate::failure::{Failure, Result};
use crate::scene::{Activity, LiveState};

const MOST_ROOMS: usize = 500;

#[derive(Default)]
pub(crate) struct Rooms {
    list: Mutex<List>,
    closing: CancellationToken,
}

#[derive(Default)]
struct List {
    open: BTreeMap<String, Arc<Room>>,
    /// Why a meeting stopped, where its log does not say.
    last_words: BTreeMap<String, String>,
}

pub(crate) struct Room {
    meter: Arc<Meter>,
    door: OnceLock<Door>,
    /// None until it has begun, and once it has stopped.
    scene: watch::Sender<Option<LiveState>>,
    begun: CancellationToken,
    closed: CancellationToken,
}

impl Rooms {
    fn list(&self) -> MutexGuard<'_, List> {
        self.list.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn all(&self) -> Vec<Arc<Room>> {
        self.list().open.values().cloned().collect()
    }

    pub(crate) fn get(&self, id: &str) -> Option<Arc<Room>> {
        self.list().open.get(id).cloned()
    }

    pub(crate) fn ids(&self) -> Vec<String> {
        self.list().open.keys().cloned().collect()
    }

    pub(crate) fn last_word(&self, id: &str) -> Option<String> {
        self.list().last_words.get(id).cloned()
    }

    /// For good. Returns the number of calls in flight.
    pub(crate) fn pause_all(&self) -> usize {
        self.closing.cancel();
        self.all().iter().inspect(|room| room.pause()).map(|room| room.meter.in_flight()).sum()
    }

    pub(crate) async fn closed(&self) {
        self.closing.cancelled().await;
        for room in self.all() {
            room.closed().await;
        }
    }

    fn reserve(&self, id: &str, meter: Arc<Meter>) -> Result<Arc<Room>> {
        let mut list = self.list();
        if self.closing.is_cancelled() {
            return Err(Failure::conflict("the server is shutting down"));
        }
        if list.open.contains_key(id) {
            return Err(Failure::conflict("the meeting is running already"));
        }
        if list.open.len() >= MOST_ROOMS {
            let why = format!("{MOST_ROOMS} meetings are running; pause one first");
            return Err(Failure::new(StatusCode::TOO_MANY_REQUESTS, why));
        }
        let (door, scene, begun, closed) = Default::default();
        let room = Arc::new(Room { meter, door, scene, begun, closed });
        list.last_words.remove(id);
        list.open.insert(id.into(), room.clone());
        Ok(room)
    }

    fn vacate(&self, id: &str, last_word: Option<String>) {
        let mut list = self.list();
        list.last_words.extend(last_word.map(|word| (id.to_owned(), word)));
        if let Some(room) = list.open.remove(id) {
            room.scene.send_replace(None);
            room.closed.cancel();
        }
    }
}

impl App {
    /// Of a meeting that this server is running.
    pub(crate) async fn room(&self, id: &str) -> Result<Arc<Room>> {
        let Some(room) = self.rooms.get(id) else {
            self.record(id).await?;
            return Err(Failure::conflict(
                "the meeting is paused, has ended, or is run by another process",
            ));
        };
        Ok(room)
    }

    /// Begins or carries on the one meeting of `plan`, and returns its id once it is under way.
    pub(crate) async fn hold(self: &Arc<Self>, plan: Plan, pace: Duration) -> Result<String> {
        let (config, mut options) = (self.config(), RunOptions::default());
        (options.meter, options.pace) = (Arc::new(Meter::new(self.caps)), pace);
        plan.check(&config, self.caps)?;
        let id = plan.meeting_ids().next().unwrap_or_default();
        let room = self.rooms.reserve(&id, options.meter.clone())?;
        let (app, observer, held) = (self.clone(), room.clone(), id.clone());
        let run = async move { plan.run(&app.writer, config, &options, observer).await };
        let app = self.clone();
        let ending = tokio::spawn(async move {
            let ending = tokio::spawn(run).await.map_err(Failure::from).and_then(shortfall);
            app.rooms.vacate(&held, ending.as_ref().err().map(|failure| failure.error.clone()));
            ending
        });
        tokio::select! {
            biased;
            () = room.begun.cancelled() => {}
            ending = ending => ending??,
        }
        Ok(id)
    }
}

/// Whatever, other than a pause, left the meeting unfinished.
fn shortfall(run: Result<RunSummary, RunError>) -> Result<()> {
    let summary = run?;
    let why = match (summary.stopped, summary.errors.first()) {
        (_, Some(error)) => error,
        (Some(StopReason::CostCap), _) => "the server's --max-cost is reached",
        (Some(StopReason::TokenCap), _) => "the server's --max-tokens is reached",
        _ if !summary.taken.is_empty() => "another process is running the meeting",
        _ => return Ok(()),
    };
    Err(Failure::conflict(why))
}

impl Room {
    pub(crate) fn door(&self) -> Result<Door> {
        self.door.get().cloned().ok_or_else(|| Failure::conflict("the meeting has not begun"))
    }

    pub(crate) fn look<T>(&self, at: impl FnOnce(&LiveState) -> T) -> Option<T> {
        self.scene.borrow().as_ref().map(at)
    }

    pub(crate) fn changes(&self) -> watch::Receiver<Option<LiveState>> {
        self.scene.subscribe()
    }

    pub(crate) fn pause(&self) {
        self.meter.stop(StopReason::Interrupted);
        self.change(|scene| scene.activity = Activity::Pausing);
    }

    pub(crate) async fn closed(&self) {
        self.closed.cancelled().await;
    }

    fn change(&self, change: impl FnOnce(&mut LiveState)) {
        self.scene.send_modify(|scene| _ = scene.as_mut().map(change));
    }
}

impl Observer for Room {
    fn opened(&self, record: &Record, door: Door) {
        self.door.get_or_init(|| door);
        self.scene.send_replace(Some(LiveState::new(record.clone(), Activity::Running)));
        self.begun.cancel();
    }

    fn cued(&self, _: &Record, cues: Vec<Cue>) {
        self.change(|scene| scene.cues = cues);
    }

    fn event(&self, _: &Record, event: &Event) {
        self.change(|scene| scene.push(event));
    }

    fn asking(&self, _: &Record, seat: SeatId, task: TaskKind) {
        self.change(|scene| _ = scene.thinking.insert(seat, task));
    }

    fn retrying(&self, _: &Record, error: &str, wait: Duration) {
        let notice = format!("Trying again in {:.0} s, since {error}", wait.as_secs_f64());
        self.change(|scene| scene.notice = Some(notice));
    }
}
