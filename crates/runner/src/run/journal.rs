//! Stores a meeting's events, and its measures in the same commit as its end.

use std::time::Duration;

use tourmeet_core::{Body, BoxFuture, Journal};
use tourmeet_measures::Profiles;
use tourmeet_store::{MeetingLog, StoreError};

use crate::cpu_permit::CpuPermit;
use crate::{Analysis, Event, Offer};

/// A meeting's log that measures the meeting as it ends, so that no finished meeting is ever stored
/// without its measures.
pub(super) struct MeasuringJournal<'a> {
    log: &'a mut MeetingLog,
    cpu_permit: &'a CpuPermit,
    profiles: Profiles<'a>,
    /// The events that the measures are computed from.
    events: Vec<Event>,
    /// This is set when the meeting ends.
    pub analysis: Option<Analysis>,
}

impl<'a> MeasuringJournal<'a> {
    /// `events` are those that `log` already has.
    pub(super) fn new(
        log: &'a mut MeetingLog,
        cpu_permit: &'a CpuPermit,
        profiles: Profiles<'a>,
        events: Vec<Event>,
    ) -> Self {
        Self { log, cpu_permit, profiles, events, analysis: None }
    }

    /// Measures the meeting as it stands. Returns none if nobody has a profile.
    pub(super) fn analyse(&self) -> Option<Analysis> {
        Analysis::of(&self.profiles, &self.events)
    }
}

impl Journal<Offer> for MeasuringJournal<'_> {
    type Error = StoreError;

    fn commit<'a>(
        &'a mut self,
        events: &'a [Event],
        elapsed: Duration,
    ) -> BoxFuture<'a, Result<(), StoreError>> {
        Box::pin(async move {
            let committed = self.events.len();
            if self.profiles.scenario.has_profiles() {
                self.events
                    .extend(events.iter().filter(|event| !event.body.is_bookkeeping()).cloned());
                if events.iter().any(|event| matches!(event.body, Body::Ended { .. })) {
                    self.analysis =
                        self.cpu_permit.run(|| Analysis::of(&self.profiles, &self.events)).await;
                    self.log.measures =
                        self.analysis.as_ref().map(|analysis| analysis.measures.clone());
                }
            }
            self.cpu_permit.release();
            let outcome = self.log.commit(events, elapsed).await;
            if outcome.is_err() {
                // The driver may offer the same events again.
                self.events.truncate(committed);
            }
            outcome
        })
    }
}
