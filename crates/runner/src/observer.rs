//! How a program follows meetings while they run.

use std::time::Duration;

use tourmeet_core::{SeatId, TaskKind};

use crate::{Cue, Door, Event, Record};

/// What a seat has said so far, in a reply that is still being written.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PartialSpeech {
    /// The meeting's id.
    pub meeting_id: String,
    /// Who is speaking.
    pub seat: SeatId,
    /// All the words so far. It is empty once the call has ended, to withdraw them. If the reply is
    /// taken, its event follows.
    pub text: String,
    /// Whether it belongs to an open parallel vote, and so is not for the other seats to hear yet.
    pub is_secret: bool,
}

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

    /// Whether anyone is there for [`Self::speaking`]. It is asked before each call, and a model is
    /// asked to stream its reply only if so.
    fn wants_speech(&self) -> bool {
        false
    }

    /// A model has written more of what it is saying aloud. These words are not an event: they may
    /// yet be refused, and are never stored. This is called from the task that reads the reply, so
    /// it must not block.
    fn speaking(&self, speech: &PartialSpeech) {}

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
