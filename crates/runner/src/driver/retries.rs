//! Tracks the failed calls of one meeting: which to make again and when, and when to give up.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant;
use tourmeet_core::chat::{ErrorKind, ModelError};
use tourmeet_core::{Outcome, Seed};

use crate::logging;

#[derive(Default)]
pub(super) struct RetryState {
    /// For each turn, how many of its calls have failed in a row.
    failures_in_a_row: BTreeMap<u32, u32>,
    /// For each turn that is waiting, when its call may be made again.
    due: BTreeMap<u32, Instant>,
    /// The errors and waits that the observer has not been told of.
    announcements: Vec<(String, Duration)>,
    /// The first error that no retry will mend. It halts the meeting.
    pub failure: Option<ModelError>,
}

impl RetryState {
    /// Takes the outcome of a turn's call. `running_time` only serves to spread the retries out.
    pub(super) fn note<P>(&mut self, turn: u32, outcome: &Outcome<P>, running_time: Duration) {
        let failures = 1 + self.failures_in_a_row.remove(&turn).unwrap_or(0);
        let Outcome::Error(error) = outcome else { return };
        let jitter = Seed(running_time.as_nanos() as u64).dice().fraction();
        if let Some(wait) = error.retry.and_then(|retry| retry.wait(failures, jitter)) {
            logging::retrying(error, failures, wait);
            self.failures_in_a_row.insert(turn, failures);
            self.due.insert(turn, Instant::now() + wait);
            self.announcements.push((error.message.clone(), wait));
        } else if error.kind != ErrorKind::Stopped {
            let tries =
                if failures > 1 { format!(" (tried {failures} times)") } else { String::new() };
            self.failure.get_or_insert(ModelError::new(error.kind, format!("{error}{tries}")));
        }
    }

    pub(super) fn take_announcements(&mut self) -> Vec<(String, Duration)> {
        std::mem::take(&mut self.announcements)
    }

    pub(super) fn end_waits_that_are_over(&mut self) {
        self.due.retain(|_, due| *due > Instant::now());
    }

    pub(super) fn is_waiting(&self, turn: u32) -> bool {
        self.due.contains_key(&turn)
    }

    pub(super) fn next_due(&self) -> Option<Instant> {
        self.due.values().min().copied()
    }
}
