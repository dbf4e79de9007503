//! Writing one meeting's log.

use std::sync::Arc;
use std::time::Duration;

use sqlx::Connection;
use tourmeet_core::{AgentKind, BoxFuture, EVENT_FORMAT, Event, Journal, Role};
use tourmeet_itinerary::{Constraints, Itinerary};

use crate::error::Fault;
use crate::tables::Tables;
use crate::{Store, StoreError, now};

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
    pub version: &'static str,
    pub prompt_hash: String,
    pub participants: Vec<NewParticipant>,
    pub constraints: Arc<Constraints>,
}

pub struct NewParticipant {
    pub name: String,
    pub role: Role,
    pub agent: AgentKind,
    pub model: Option<String>,
}

/// The end of one meeting's log.
pub struct MeetingLog {
    store: Store,
    meeting: NewMeeting,
    length: u32,
}

impl Store {
    /// Registers a meeting, or marks a stored one of `length` events as running again.
    pub async fn begin(&self, meeting: NewMeeting, length: u32) -> Result<MeetingLog, StoreError> {
        self.register(&meeting).await.map_err(|fault| StoreError::new(&self.path, fault))?;
        Ok(MeetingLog { store: self.clone(), meeting, length })
    }

    async fn register(&self, meeting: &NewMeeting) -> Result<(), Fault> {
        let mut connection = self.connection.lock().await;
        let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
        sqlx::query("INSERT OR IGNORE INTO setups VALUES (?, ?)")
            .bind(&meeting.setup_id)
            .bind(&*meeting.setup)
            .execute(&mut *transaction)
            .await?;
        sqlx::query(
            "INSERT INTO meetings (meeting_id, scenario_id, setup_id, title, seed, repeat,
                                   started_at, version, prompt_hash)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET status = 'running', error = NULL WHERE status = 'failed'",
        )
        .bind(&meeting.meeting_id)
        .bind(&meeting.scenario_id)
        .bind(&meeting.setup_id)
        .bind(&meeting.title)
        .bind(meeting.seed)
        .bind(meeting.repeat)
        .bind(now())
        .bind(meeting.version)
        .bind(&meeting.prompt_hash)
        .execute(&mut *transaction)
        .await?;
        for (seat, participant) in (1..).zip(&meeting.participants) {
            sqlx::query(
                "INSERT OR IGNORE INTO participants (meeting_id, seat, name, role, agent, model)
                 VALUES (?, ?, ?, ?, ?, ?)",
            )
            .bind(&meeting.meeting_id)
            .bind(seat)
            .bind(&participant.name)
            .bind(participant.role.name())
            .bind(participant.agent.name())
            .bind(&participant.model)
            .execute(&mut *transaction)
            .await?;
        }
        Ok(transaction.commit().await?)
    }
}

impl MeetingLog {
    async fn append(
        &mut self,
        events: &[Event<Itinerary>],
        elapsed: Duration,
    ) -> Result<(), Fault> {
        let (at, elapsed_ms) = (now(), elapsed.as_millis() as i64);
        let mut connection = self.store.connection.lock().await;
        let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
        for (seq, event) in (self.length + 1..).zip(events) {
            sqlx::query("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
                .bind(&self.meeting.meeting_id)
                .bind(seq)
                .bind(event.turn)
                .bind(event.body.kind())
                .bind(&at)
                .bind(elapsed_ms)
                .bind(EVENT_FORMAT)
                .bind(serde_json::to_string(event)?)
                .execute(&mut *transaction)
                .await?;
            let (meeting, turn) = (&self.meeting, event.turn);
            Tables { db: &mut transaction, meeting, seq, turn }.record(&event.body, &at).await?;
        }
        sqlx::query("UPDATE meetings SET duration_ms = ? WHERE meeting_id = ?")
            .bind(elapsed_ms)
            .bind(&self.meeting.meeting_id)
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
        self.length += events.len() as u32;
        Ok(())
    }
}

impl Journal<Itinerary> for MeetingLog {
    type Error = StoreError;

    fn commit<'a>(
        &'a mut self,
        events: &'a [Event<Itinerary>],
        elapsed: Duration,
    ) -> BoxFuture<'a, Result<(), StoreError>> {
        Box::pin(async move {
            let appended = self.append(events, elapsed).await;
            appended.map_err(|fault| StoreError::new(&self.store.path, fault))
        })
    }
}
