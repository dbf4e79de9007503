//! Writing one meeting's log.

use std::sync::Arc;
use std::time::Duration;

use sqlx::{Connection, SqliteConnection};
use tourmeet_core::{AgentKind, Body, BoxFuture, EVENT_FORMAT, Event, Journal, Role, SeatId, Seed};
use tourmeet_subject::{Matter, Offer};

use crate::error::Fault;
use crate::owner::Owner;
use crate::tables::Tables;
use crate::{Measures, Store, StoreError, now};

/// Each waits half a minute for another program to let go of the database.
const TRIES_FOR_A_REPLY: u32 = 60;

/// What is known of a meeting before it begins.
pub struct NewMeeting {
    pub meeting_id: String,
    pub scenario_id: String,
    pub setup_id: String,
    /// The resolved scenario, as JSON.
    pub setup: Arc<str>,
    pub title: String,
    pub seed: i64,
    pub repeat: u32,
    pub rotation: u32,
    pub root_seed: Seed,
    pub fork: Option<Arc<Fork>>,
    pub version: &'static str,
    pub prompt_hash: String,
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

/// The end of one meeting's log, and the sole right to write there.
pub struct MeetingLog {
    store: Store,
    meeting: NewMeeting,
    length: u32,
    /// Stored with the next commit.
    pub measures: Option<Measures>,
}

impl Store {
    /// Registers a meeting, or takes up a stored one. None if it is being run already.
    pub async fn claim(&self, meeting: NewMeeting) -> Result<Option<MeetingLog>, StoreError> {
        self.try_claim(meeting).await.map_err(|fault| StoreError::new(&self.path, fault))
    }

    async fn try_claim(&self, meeting: NewMeeting) -> Result<Option<MeetingLog>, Fault> {
        let mut connection = self.connection.lock().await;
        let mut db = connection.begin_with("BEGIN IMMEDIATE").await?;
        let stored: Option<(Option<String>, u32)> = sqlx::query_as(
            "SELECT owner, (SELECT coalesce(max(seq), 0) FROM events WHERE meeting_id = ?1)
             FROM meetings LEFT JOIN claims USING (meeting_id) WHERE meeting_id = ?1",
        )
        .bind(&meeting.meeting_id)
        .fetch_optional(&mut *db)
        .await?;
        let claimant = stored.as_ref().and_then(|(owner, _)| owner.as_deref());
        let Some(owner) = self.take(&meeting.meeting_id, claimant)? else {
            return Ok(None);
        };
        let length = stored.as_ref().map_or(0, |(.., length)| *length);
        let mut log = MeetingLog { store: self.clone(), meeting, length, measures: None };
        if stored.is_none() {
            log.length = log.register(&mut db).await?;
        }
        let id = &log.meeting.meeting_id;
        sqlx::query("UPDATE meetings SET status = 'running', error = NULL WHERE meeting_id = ? AND status = 'failed'")
            .bind(id)
            .execute(&mut *db)
            .await?;
        sqlx::query("REPLACE INTO claims VALUES (?, ?)")
            .bind(id)
            .bind(owner)
            .execute(&mut *db)
            .await?;
        db.commit().await?;
        Ok(Some(log))
    }

    /// This process's name as an owner, unless it or a living `claimant` is running the meeting.
    fn take(&self, meeting_id: &str, claimant: Option<&str>) -> Result<Option<String>, Fault> {
        let mut owner = self.owner();
        let owner = match &mut *owner {
            Some(owner) => owner,
            none => none.insert(Owner::new(&self.path).map_err(Fault::NoLock)?),
        };
        let is_elsewhere =
            claimant.is_some_and(|other| other != owner.name && owner.is_alive(other));
        Ok((!is_elsewhere && owner.running.insert(meeting_id.into())).then(|| owner.name.clone()))
    }
}

impl MeetingLog {
    /// Lets another process take the meeting up.
    pub async fn release(self) -> Result<(), StoreError> {
        let query =
            sqlx::query("DELETE FROM claims WHERE meeting_id = ?").bind(&self.meeting.meeting_id);
        let deleted = query.execute(&mut *self.store.connection.lock().await).await;
        deleted.map(drop).map_err(|error| StoreError::new(&self.store.path, error))
    }

    /// Returns the length of the new log.
    async fn register(&self, db: &mut SqliteConnection) -> Result<u32, Fault> {
        let (meeting, fork) = (&self.meeting, self.meeting.fork.as_ref());
        sqlx::query("INSERT OR IGNORE INTO setups VALUES (?, ?)")
            .bind(&meeting.setup_id)
            .bind(&*meeting.setup)
            .execute(&mut *db)
            .await?;
        sqlx::query(
            "INSERT INTO meetings (meeting_id, scenario_id, setup_id, title, seed, repeat, rotation,
                                   root_seed,
                                   parent_id, fork_turn, started_at, version, prompt_hash)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )
        .bind(&meeting.meeting_id)
        .bind(&meeting.scenario_id)
        .bind(&meeting.setup_id)
        .bind(&meeting.title)
        .bind(meeting.seed)
        .bind(meeting.repeat)
        .bind(meeting.rotation)
        .bind(meeting.root_seed.0.cast_signed())
        .bind(fork.map(|fork| &fork.parent_id))
        .bind(fork.map(|fork| fork.turn))
        .bind(now())
        .bind(meeting.version)
        .bind(&meeting.prompt_hash)
        .execute(&mut *db)
        .await?;
        for (seat, participant) in (1..).zip(&meeting.participants) {
            sqlx::query(
                "INSERT INTO participants (meeting_id, seat, name, role, agent, model)
                 VALUES (?, ?, ?, ?, ?, ?)",
            )
            .bind(&meeting.meeting_id)
            .bind(seat)
            .bind(&participant.name)
            .bind(participant.role.name())
            .bind(participant.agent.name())
            .bind(&participant.model)
            .execute(&mut *db)
            .await?;
        }
        self.write(db, fork.map_or(&[], |fork| &fork.events), 0).await
    }

    /// Returns the length that the log will have once this is committed.
    async fn write(
        &self,
        db: &mut SqliteConnection,
        events: &[Event<Offer>],
        elapsed_ms: i64,
    ) -> Result<u32, Fault> {
        let (meeting, at) = (&self.meeting, now());
        for (seq, event) in (self.length + 1..).zip(events) {
            sqlx::query("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
                .bind(&meeting.meeting_id)
                .bind(seq)
                .bind(event.turn)
                .bind(event.body.kind())
                .bind(&at)
                .bind(elapsed_ms)
                .bind(EVENT_FORMAT)
                .bind(serde_json::to_string(event)?)
                .execute(&mut *db)
                .await?;
            Tables { db, meeting, seq, turn: event.turn }.record(&event.body, &at).await?;
        }
        Ok(self.length + events.len() as u32)
    }

    async fn append(&mut self, events: &[Event<Offer>], elapsed: Duration) -> Result<(), Fault> {
        let elapsed_ms = elapsed.as_millis() as i64;
        let mut connection = self.store.connection.lock().await;
        let mut db = connection.begin_with("BEGIN IMMEDIATE").await?;
        // Ratings come after the end, and are no part of the running time.
        sqlx::query("UPDATE meetings SET duration_ms = ? WHERE meeting_id = ? AND ended_at ISNULL")
            .bind(elapsed_ms)
            .bind(&self.meeting.meeting_id)
            .execute(&mut *db)
            .await?;
        let length = self.write(&mut db, events, elapsed_ms).await?;
        if let Some(measures) = &self.measures {
            measures.write(&mut db, &self.meeting).await?;
        }
        db.commit().await?;
        (self.length, self.measures) = (length, None);
        Ok(())
    }
}

impl Drop for MeetingLog {
    fn drop(&mut self) {
        if let Some(owner) = &mut *self.store.owner() {
            owner.running.remove(&self.meeting.meeting_id);
        }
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
            let is_paid_for = events.iter().any(|event| matches!(event.body, Body::Called { .. }));
            let mut appended = self.append(events, elapsed).await;
            for _ in 1..if is_paid_for { TRIES_FOR_A_REPLY } else { 1 } {
                if matches!(appended, Err(Fault::Locked)) {
                    appended = self.append(events, elapsed).await;
                }
            }
            appended.map_err(|fault| StoreError::new(&self.store.path, fault))
        })
    }
}
