//! A meeting at one moment: its log, and what is going on in it that the log does not record.

use std::collections::BTreeMap;

use serde::Serialize;
use tourmeet_runner::{
    Body, Cue, Event, PartialSpeech, Record, RunningSummary, SeatId, Status, TaskKind,
};
use utoipa::ToSchema;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Activity {
    Running,
    /// Waiting to store the calls in flight.
    Pausing,
    Paused,
    /// Another process is running it.
    Elsewhere,
    Failed,
    Finished,
}

pub(crate) struct LiveState {
    pub record: Record,
    pub activity: Activity,
    pub thinking: BTreeMap<SeatId, TaskKind>,
    /// What each seat has said so far in the reply that it is writing.
    pub speeches: BTreeMap<SeatId, PartialSpeech>,
    pub cues: Vec<Cue>,
    pub summary: RunningSummary,
    /// Why it is waiting, or why it stopped.
    pub notice: Option<String>,
}

impl LiveState {
    pub(crate) fn new(record: Record, activity: Activity) -> Self {
        Self {
            summary: RunningSummary::of(&record),
            record,
            activity,
            thinking: BTreeMap::new(),
            speeches: BTreeMap::new(),
            cues: Vec::new(),
            notice: None,
        }
    }

    /// The state of a meeting that this server is not running. `is_running` says whether another
    /// process is.
    pub(crate) fn stored(record: Record, is_running: bool, stop_reason: Option<String>) -> Self {
        let activity = match record.row.status {
            _ if is_running => Activity::Elsewhere,
            Status::Finished => Activity::Finished,
            Status::Failed => Activity::Failed,
            Status::Running => Activity::Paused,
            _ => unreachable!(),
        };
        Self { notice: record.row.error.clone().or(stop_reason), ..Self::new(record, activity) }
    }

    pub(crate) fn push(&mut self, event: &Event) {
        self.record.events.push(event.clone());
        self.record.row.turns = self.record.row.turns.max(event.turn);
        self.notice = None;
        self.thinking.retain(|seat, _| Some(*seat) != event.body.actor());
        self.summary.add(event);
        if let Body::Ended { reason } = &event.body {
            self.record.row.end_reason = Some(reason.to_string());
        }
    }
}
