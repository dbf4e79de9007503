//! How a program follows meetings while they run.

use std::time::Duration;

use tourmeet_core::{SeatId, TaskKind};

use crate::{Cue, Door, Event, Record};

/// Watches meetings as they run. It sees an event only once that is committed.
#[allow(unused_variables)]
pub trait Observer: Send + Sync {
    /// If not, a running meeting's record keeps only its proposals, results, ratings and totals, which
    /// saves memory.
    fn wants_transcripts(&self) -> bool {
        true
    }

    /// The record holds whatever was stored before: nothing, a part, or the whole meeting.
    fn started(&self, record: &Record) {}

    /// Keep `door` to advise the meeting, or to play its `human` and `remote` seats.
    fn opened(&self, record: &Record, door: Door) {}

    /// All that the meeting now wants of those seats.
    fn cued(&self, record: &Record, cues: Vec<Cue>) {}

    fn event(&self, record: &Record, event: &Event) {}

    fn asking(&self, record: &Record, seat: SeatId, task: TaskKind) {}

    /// A call has failed, and will be made again after `wait`.
    fn retrying(&self, record: &Record, error: &str, wait: Duration) {}

    /// The meeting has finished, failed or been left unfinished.
    fn stopped(&self, record: &Record) {}
}

/// Watches nothing.
impl Observer for () {
    fn wants_transcripts(&self) -> bool {
        false
    }
}
