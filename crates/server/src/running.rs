//! The meetings that this server is running. A meeting only updates its [`LiveState`], and each
//! watcher reads that at its own pace, so no watcher can delay the meeting or miss an event.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use axum::http::StatusCode;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tourmeet_runner::{
    Cue, Door, Event, Meter, Observer, PartialSpeech, Record, SeatId, StopReason, TaskKind,
};

use crate::failure::{Failure, Result};
use crate::live_state::{Activity, LiveState};

const MOST_RUNNING: usize = 500;

#[derive(Default)]
pub(crate) struct RunningMeetings {
    list: Mutex<List>,
    shutting_down: CancellationToken,
}

#[derive(Default)]
struct List {
    by_id: BTreeMap<String, Arc<RunningMeeting>>,
    /// Why each meeting stopped, for the reasons that its log does not record, such as a cap.
    stop_reasons: BTreeMap<String, String>,
}

pub(crate) struct RunningMeeting {
    meter: Arc<Meter>,
    door: OnceLock<Door>,
    /// None until it has begun, and once it has stopped.
    state: watch::Sender<Option<LiveState>>,
    /// These two tokens are used as signals: each is cancelled when that has happened.
    begun: CancellationToken,
    stopped: CancellationToken,
}

impl RunningMeetings {
    fn list(&self) -> MutexGuard<'_, List> {
        self.list.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn all(&self) -> Vec<Arc<RunningMeeting>> {
        self.list().by_id.values().cloned().collect()
    }

    pub(crate) fn get(&self, id: &str) -> Option<Arc<RunningMeeting>> {
        self.list().by_id.get(id).cloned()
    }

    pub(crate) fn ids(&self) -> Vec<String> {
        self.list().by_id.keys().cloned().collect()
    }

    pub(crate) fn stop_reason(&self, id: &str) -> Option<String> {
        self.list().stop_reasons.get(id).cloned()
    }

    /// Pauses every meeting, and refuses new ones from now on. Returns the number of model calls in
    /// flight.
    pub(crate) fn pause_all(&self) -> usize {
        self.shutting_down.cancel();
        self.all()
            .iter()
            .inspect(|meeting| meeting.pause())
            .map(|meeting| meeting.meter.in_flight())
            .sum()
    }

    /// Waits until [`Self::pause_all`] has been called and every meeting has stopped.
    pub(crate) async fn all_stopped(&self) {
        self.shutting_down.cancelled().await;
        for meeting in self.all() {
            meeting.stopped().await;
        }
    }

    pub(crate) fn add(&self, id: &str, meter: Arc<Meter>) -> Result<Arc<RunningMeeting>> {
        let mut list = self.list();
        if self.shutting_down.is_cancelled() {
            return Err(Failure::conflict("the server is shutting down"));
        }
        if list.by_id.contains_key(id) {
            return Err(Failure::conflict("the meeting is running already"));
        }
        if list.by_id.len() >= MOST_RUNNING {
            let why = format!("{MOST_RUNNING} meetings are running; pause one first");
            return Err(Failure::new(StatusCode::TOO_MANY_REQUESTS, why));
        }
        let meeting = Arc::new(RunningMeeting {
            meter,
            door: OnceLock::new(),
            state: watch::Sender::default(),
            begun: CancellationToken::new(),
            stopped: CancellationToken::new(),
        });
        list.stop_reasons.remove(id);
        list.by_id.insert(id.into(), meeting.clone());
        Ok(meeting)
    }

    pub(crate) fn remove(&self, id: &str, stop_reason: Option<String>) {
        let mut list = self.list();
        list.stop_reasons.extend(stop_reason.map(|reason| (id.to_owned(), reason)));
        if let Some(meeting) = list.by_id.remove(id) {
            meeting.state.send_replace(None);
            meeting.stopped.cancel();
        }
    }
}

impl RunningMeeting {
    pub(crate) fn door(&self) -> Result<Door> {
        self.door.get().cloned().ok_or_else(|| Failure::conflict("the meeting has not begun"))
    }

    pub(crate) fn read_state<T>(&self, read: impl FnOnce(&LiveState) -> T) -> Option<T> {
        self.state.borrow().as_ref().map(read)
    }

    pub(crate) fn changes(&self) -> watch::Receiver<Option<LiveState>> {
        self.state.subscribe()
    }

    pub(crate) fn pause(&self) {
        self.meter.stop(StopReason::Interrupted);
        self.change(|state| state.activity = Activity::Pausing);
    }

    pub(crate) async fn begun(&self) {
        self.begun.cancelled().await;
    }

    pub(crate) async fn stopped(&self) {
        self.stopped.cancelled().await;
    }

    fn change(&self, change: impl FnOnce(&mut LiveState)) {
        self.state.send_modify(|state| _ = state.as_mut().map(change));
    }
}

impl Observer for RunningMeeting {
    fn opened(&self, record: &Record, door: Door) {
        self.door.get_or_init(|| door);
        self.state.send_replace(Some(LiveState::new(record.clone(), Activity::Running)));
        self.begun.cancel();
    }

    fn cued(&self, _: &Record, cues: Vec<Cue>) {
        self.change(|state| state.cues = cues);
    }

    fn event(&self, _: &Record, event: &Event) {
        self.change(|state| state.push(event));
    }

    fn asking(&self, _: &Record, seat: SeatId, task: TaskKind) {
        self.change(|state| _ = state.thinking.insert(seat, task));
    }

    fn wants_speech(&self) -> bool {
        self.state.receiver_count() > 0
    }

    fn speaking(&self, speech: &PartialSpeech) {
        self.change(|state| _ = state.speeches.insert(speech.seat, speech.clone()));
    }

    fn retrying(&self, _: &Record, error: &str, wait: Duration) {
        let notice = format!("Trying again in {:.0} s, since {error}", wait.as_secs_f64());
        self.change(|state| state.notice = Some(notice));
    }
}
