//! Writing one meeting's log.

use std::sync::Arc;
use std::time::Duration;

use tourmeet_core::{
    AgentKind, Body, BoxFuture, EVENT_FORMAT, Event, Journal, Measures, Role, SeatId, Seed,
};
use tourmeet_subject::{Matter, Offer};

use crate::error::Fault;
use crate::owner::Claim;
use crate::rows::{Rows, row};
use crate::tables::Tables;
use crate::{Store, StoreError, Versions, now};

/// Each waits half a minute for another program to let go of the database.
const TRIES_FOR_A_REPLY: u32 = 60;

/// What is known of a meeting before it begins.
pub struct NewMeeting {
    pub meeting_id: String,
    pub scenario_id: String,
    pub setup_id: String,
    /// The resolved scenario, as JSON.
    pub setup: String,
    pub title: String,
    pub seed: i64,
    pub repeat: u32,
    pub rotation: u32,
    pub root_seed: Seed,
    pub fork: Option<Arc<Fork>>,
    pub versions: Versions,
    pub participants: Vec<NewParticipant>,
    pub matter: Matter,
}

impl NewMeeting {
    /// Unique across meetings, so that a join on it alone is right.
    pub(crate) fn proposal_id(&self, number: u32) -> String {
        format!("{}-{number}", self.meeting_id)
    }

    pub(crate) fn name(&self, seat: SeatId) -> &str {
        let outsider = if seat == SeatId::JUDGE { "(judge)" } else { "(mediator)" };
        self.participants.get(seat.index()).map_or(outsider, |person| &person.name)
    }
}

pub struct NewParticipant {
    pub name: String,
    pub role: Role,
    pub agent: AgentKind,
    pub model: Option<String>,
}

/// Where a meeting branches from another.
pub struct Fork {
    pub parent_id: String,
    pub turn: u32,
    /// The start of its log.
    pub events: Vec<Event<Offer>>,
}

/// The end of one meeting's log, and the sole right to write there. Dropping it gives up that right.
pub struct MeetingLog {
    store: Store,
    meeting: NewMeeting,
    claim: Arc<Claim>,
    pub(crate) length: u32,
    has_recorded_versions: bool,
    /// Stored with the next commit.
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

    /// Lets go of what only registering needs.
    pub(crate) fn claimed(mut self) -> Self {
        self.meeting.setup = String::new();
        self
    }

    /// Whether nothing has been logged.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Lets another process take the meeting up. Dropping the log does that too, and is what happens
    /// if the database cannot be written, but it leaves a void row and a file behind.
    pub async fn release(self) {
        let mut rows = Rows::default();
        row!(rows, Release, self.meeting.meeting_id);
        if self.store.commit(rows.into(), &self.claim).await.is_ok() {
            self.claim.note_that_it_has_no_row();
        }
    }

    /// The rows that begin it.
    pub(crate) fn register(&mut self) -> Result<Rows, Fault> {
        self.length = 0;
        let (meeting, fork) = (&self.meeting, self.meeting.fork.as_ref());
        let inherited = fork.map_or(&[][..], |fork| &fork.events);
        let mut rows = self.rows(inherited, 0)?;
        row!(rows, Setup, meeting.setup_id, meeting.setup);
        row!(
            rows,
            Meeting,
            meeting.meeting_id,
            meeting.scenario_id,
            meeting.setup_id,
            meeting.title,
            meeting.seed,
            meeting.repeat,
            meeting.rotation,
            meeting.root_seed.0.cast_signed(),
            fork.map(|fork| &fork.parent_id),
            fork.map(|fork| fork.turn),
            now(),
            meeting.versions.program,
            meeting.versions.prompts,
        );
        for (seat, NewParticipant { name, role, agent, model }) in (1..).zip(&meeting.participants)
        {
            row!(
                rows,
                Participant,
                meeting.meeting_id,
                seat,
                name,
                role.name(),
                agent.name(),
                model
            );
        }
        self.length = inherited.len() as u32;
        Ok(rows)
    }

    fn rows(&self, events: &[Event<Offer>], elapsed_ms: u64) -> Result<Rows, Fault> {
        let (id, at, mut tables) = (&self.meeting.meeting_id, now(), Tables::new(&self.meeting));
        for (seq, event) in (self.length + 1..).zip(events) {
            let (kind, data) = (event.body.kind(), serde_json::to_string(event)?);
            row!(tables.rows, Event, id, seq, event.turn, kind, at, elapsed_ms, EVENT_FORMAT, data);
            tables.record(seq, event, &at);
            if let (Body::Rated { .. }, Some(hash)) = (&event.body, &self.rating_template_hash) {
                row!(tables.rows, RewordedRating, id, seq, hash);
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
            let Versions { program, engine, checker, rules, prompts } = &self.meeting.versions;
            let id = &self.meeting.meeting_id;
            row!(rows, Versions, id, self.length + 1, program, engine, checker, rules, prompts);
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
