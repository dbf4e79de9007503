//! Where events are kept.

use std::time::Duration;

use crate::{BoxFuture, Event};

/// The durable log of one meeting.
pub trait Journal<P>: Send {
    /// Why a commit failed.
    type Error;

    /// Keeps all of `events` or none. `elapsed` is the meeting's running time so far.
    fn commit<'a>(
        &'a mut self,
        events: &'a [Event<P>],
        elapsed: Duration,
    ) -> BoxFuture<'a, Result<(), Self::Error>>;
}
