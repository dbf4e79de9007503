//! How a program follows meetings while they run.

use std::time::Duration;

use tourmeet_core::{SeatId, TaskKind};

use crate::{Cue, Door, Event, Record};

/// Watches meetings as they run. It sees an event only once that is committed.
#[allow(unused_variables)]
pub trait Observer: Send + Sync {
    /// Whether the records that it is given must have every event. If not, a running meeting's
    /// record keeps only its proposals, results, ratings and totals, which saves memory.
    fn wants_transcripts(&self) -> bool {
        true
    }

    /// A meeting is about to run. The record holds whatever was stored before, which may be
    /// nothing, a part of the meeting or all of it.
    fn started(&self, record: &Record) {}

    /// The meeting can now be joined. Keep `door` to advise it, or to play its `human` and `remote`
    /// seats.
    fn opened(&self, record: &Record, door: Door) {}

    /// What the meeting wants of those seats has changed. `cues` lists all that it wants now.
    fn cued(&self, record: &Record, cues: Vec<Cue>) {}

    /// An event has been committed.
    fn event(&self, record: &Record, event: &Event) {}

    /// A seat is being asked for a reply, which may take a model some time.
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
