//! Writing one meeting's log.

use std::sync::Arc;
use std::time::Duration;

use tourmeet_core::{Body, BoxFuture, EVENT_FORMAT, Event, Journal, Measures};
use tourmeet_subject::Offer;

use crate::error::Fault;
use crate::new_meeting::{NewMeeting, NewParticipant};
use crate::owner::Claim;
use crate::rows::{Rows, row};
use crate::tables::Tables;
use crate::{Store, StoreError, now};

/// How often to try to store a reply that was paid for. Each try waits half a minute for another
/// program to unlock the database.
const TRIES_FOR_A_REPLY: u32 = 60;

/// Appends events to one meeting's log, and holds the sole right to do so. Dropping it gives up
/// that right.
pub struct MeetingLog {
    store: Store,
    meeting: NewMeeting,
    claim: Arc<Claim>,
    pub(crate) length: u32,
    has_recorded_versions: bool,
    /// Measures to store with the next commit.
    pub measures: Option<Measures>,
    /// Identifies the templates that ratings are asked for with, if they are not the setup's own.
    pub rating_template_hash: Option<String>,
}

impl MeetingLog {
    pub(crate) fn new(store: Store, meeting: NewMeeting, claim: Arc<Claim>) -> Self {
        Self {
            store,
            meeting,
            claim,
            length: 0,
            has_recorded_versions: false,
            measures: None,
            rating_template_hash: None,
        }
    }

    /// Frees the text of the setup, which only registering needs.
    pub(crate) fn claimed(mut self) -> Self {
        self.meeting.setup = String::new();
        self
    }

    /// Whether nothing has been logged.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Lets another process claim the meeting. Dropping the log does that too, even if the database
    /// cannot be written, but it leaves a stale row in `claims` and a file that says so.
    pub async fn release(self) {
        let mut rows = Rows::default();
        row!(rows, Release { meeting_id: self.meeting.meeting_id });
        if self.store.commit(rows.into(), &self.claim).await.is_ok() {
            self.claim.mark_row_absent();
        }
    }

    /// Returns the rows that register the meeting, with any events that it inherits as a fork.
    pub(crate) fn register(&mut self) -> Result<Rows, Fault> {
        self.length = 0;
        let meeting = &self.meeting;
        let fork = self.meeting.fork.as_ref();
        let inherited = fork.map_or(&[][..], |fork| &fork.events);
        let mut rows = self.rows(inherited, 0)?;
        row!(rows, Setup { setup_id: meeting.setup_id, definition: meeting.setup });
        let crate::SetupKeys { pairing_id, seen_id } = &meeting.keys;
        row!(
            rows,
            SetupKeys { setup_id: meeting.setup_id, pairing_id: pairing_id, seen_id: seen_id }
        );
        row!(
            rows,
            Meeting {
                meeting_id: meeting.meeting_id,
                scenario_id: meeting.scenario_id,
                setup_id: meeting.setup_id,
                title: meeting.title,
                seed: meeting.seed,
                repeat: meeting.repeat,
                rotation: meeting.rotation,
                root_seed: meeting.root_seed.0.cast_signed(),
                parent_id: fork.map(|fork| &fork.parent_id),
                fork_turn: fork.map(|fork| fork.turn),
                started_at: now(),
                version: meeting.versions.program,
                prompt_hash: meeting.versions.prompts
            }
        );
        for (seat, NewParticipant { name, role, agent, model, label }) in
            (1..).zip(&meeting.participants)
        {
            row!(
                rows,
                Participant {
                    meeting_id: meeting.meeting_id,
                    seat: seat,
                    name: name,
                    role: role.name(),
                    agent: agent.name(),
                    model: model,
                    label: label
                }
            );
        }
        self.length = inherited.len() as u32;
        Ok(rows)
    }

    fn rows(&self, events: &[Event<Offer>], elapsed_ms: u64) -> Result<Rows, Fault> {
        let id = &self.meeting.meeting_id;
        let at = now();
        let mut tables = Tables::new(&self.meeting);
        for (seq, event) in (self.length + 1..).zip(events) {
            row!(
                tables.rows,
                Event {
                    meeting_id: id,
                    seq: seq,
                    turn: event.turn,
                    kind: event.body.kind(),
                    at: at,
                    elapsed_ms: elapsed_ms,
                    format: EVENT_FORMAT,
                    data: serde_json::to_string(event)?
                }
            );
            tables.record(seq, event, &at);
            if let (Body::Rated { .. }, Some(hash)) = (&event.body, &self.rating_template_hash) {
                row!(
                    tables.rows,
                    RewordedRating { meeting_id: id, event_seq: seq, template_hash: hash }
                );
            }
        }
        Ok(tables.finish(elapsed_ms))
    }

    async fn append(&mut self, events: &[Event<Offer>], elapsed: Duration) -> Result<(), Fault> {
        let mut rows = self.rows(events, elapsed.as_millis() as u64)?;
        if let Some(measures) = &self.measures {
            crate::measures::write(measures, &mut rows, &self.meeting);
        }
        if !self.has_recorded_versions {
            let versions = &self.meeting.versions;
            row!(
                rows,
                Versions {
                    meeting_id: self.meeting.meeting_id,
                    first_seq: self.length + 1,
                    program: versions.program,
                    engine: versions.engine,
                    checker: versions.checker,
                    rules: versions.rules,
                    prompts: versions.prompts
                }
            );
        }
        let rows = Arc::new(rows);
        let is_paid_for = events
            .iter()
            .any(|event| matches!(event.body, Body::Called { .. } | Body::Searched { .. }));
        let mut tries = if is_paid_for { TRIES_FOR_A_REPLY } else { 1 };
        loop {
            match self.store.commit(rows.clone(), &self.claim).await {
                Ok(()) => break,
                Err(Fault::Locked) if tries > 1 => tries -= 1,
                // Nothing has changed, so the same events can be offered again.
                Err(fault) => return Err(fault),
            }
        }
        self.length += events.len() as u32;
        self.measures = None;
        self.has_recorded_versions = true;
        Ok(())
    }
}

impl Journal<Offer> for MeetingLog {
    type Error = StoreError;

    fn commit<'a>(
        &'a mut self,
        events: &'a [Event<Offer>],
        elapsed: Duration,
    ) -> BoxFuture<'a, Result<(), StoreError>> {
        Box::pin(async move {
            let appended = self.append(events, elapsed).await;
            appended.map_err(|fault| StoreError::new(&self.store.path, fault))
        })
    }
}
