//! A meeting at one moment: its log, and what is going on that no log holds.

use std::collections::BTreeMap;

use serde::Serialize;
use tourmeet_runner::{Body, Cue, Event, Record, SeatId, Status, TaskKind};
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

pub(crate) struct Scene {
    pub record: Record,
    pub activity: Activity,
    pub thinking: BTreeMap<SeatId, TaskKind>,
    pub cues: Vec<Cue>,
    pub satisfied: Vec<SeatId>,
    /// Why it is waiting, or why it stopped.
    pub notice: Option<String>,
}

impl Scene {
    pub(crate) fn new(record: Record, activity: Activity) -> Self {
        let (thinking, cues, notice) = Default::default();
        Self { satisfied: record.satisfied(), record, activity, thinking, cues, notice }
    }

    pub(crate) fn stored(record: Record, is_held: bool, last_word: Option<String>) -> Self {
        let activity = match record.row.status {
            _ if is_held => Activity::Elsewhere,
            Status::Finished => Activity::Finished,
            Status::Failed => Activity::Failed,
            _ => Activity::Paused,
        };
        Self { notice: record.row.error.clone().or(last_word), ..Self::new(record, activity) }
    }

    pub(crate) fn push(&mut self, event: &Event) {
        self.record.events.push(event.clone());
        self.record.row.turns = self.record.row.turns.max(event.turn);
        self.notice = None;
        self.thinking.retain(|seat, _| Some(*seat) != event.body.actor());
        match &event.body {
            Body::Ended { reason } => self.record.row.end_reason = Some(reason.to_string()),
            Body::Acted { .. } | Body::Failed { .. } | Body::VoteClosed { .. } => {
                self.satisfied = self.record.satisfied();
            }
            _ => {}
        }
    }
}
