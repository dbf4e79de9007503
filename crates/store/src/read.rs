//! Reading meetings back.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{Connection, SqliteConnection};
use tourmeet_core::{EVENT_FORMAT, Event, Seed, named_enum};

use crate::error::Fault;
use crate::owner::Owner;
use crate::queue::Job;
use crate::sql::sql;
use crate::{Store, StoreError, Stretch, versions};

named_enum! {
    /// A meeting that was interrupted stays `running` until it is run again.
    pub enum Status: "a status" {
        /// It has begun and has not ended. It may be under way, paused or interrupted.
        Running = "running",
        /// It has ended, with or without a plan.
        Finished = "finished",
        /// A provider's error stopped it. It can be resumed.
        Failed = "failed",
    }
}

/// One meeting in brief.
#[derive(Debug, Clone, Serialize, sqlx::FromRow)]
#[non_exhaustive]
pub struct MeetingRow {
    /// The meeting's whole id.
    pub meeting_id: String,
    /// Whether it has finished.
    #[sqlx(try_from = "String")]
    pub status: Status,
    /// Why it ended, such as `consensus` or `max_turns`, if it has ended.
    pub end_reason: Option<String>,
    /// The number of the last turn that began.
    pub turns: u32,
    /// The scenario's title.
    pub title: String,
    /// The seed that the user gave.
    pub seed: i64,
    /// Which repeat of the scenario this is, from 0.
    pub repeat: u32,
    /// The models at the table, with `rules` for rule-based seats and `(hybrid)` after a hybrid's.
    pub models: String,
    /// When it began, in UTC and in the format of RFC 3339.
    pub started_at: String,
    /// How long it has run, without pauses and without the ratings after its end.
    pub duration_ms: u64,
    /// Why it failed, if its status is `failed`.
    pub error: Option<String>,
    /// The meeting that this is a fork of.
    pub parent_id: Option<String>,
    /// The last turn that a fork shares with its parent.
    pub fork_turn: Option<u32>,
    /// The version of the bundled prompts with which it began.
    pub prompt_hash: String,
}

impl MeetingRow {
    /// How it ended, or else `failed` or `unfinished`. It never says `running`, since a meeting
    /// with that status may have been interrupted long ago.
    pub fn outcome(&self) -> &str {
        let otherwise = if self.status == Status::Failed { "failed" } else { "unfinished" };
        self.end_reason.as_deref().unwrap_or(otherwise)
    }
}

impl TryFrom<String> for Status {
    type Error = tourmeet_core::Unreadable;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

/// One meeting in full. The caller chooses the types of its setup (`S`) and proposals (`P`).
pub struct StoredMeeting<S, P> {
    /// The meeting in brief.
    pub row: MeetingRow,
    /// The scenario as it was run.
    pub setup: S,
    /// The seed from which every seat's seeds are derived.
    pub root_seed: Seed,
    /// The whole log, in order.
    pub events: Vec<Event<P>>,
    /// The versions that wrote each part of the log.
    pub stretches: Vec<Stretch>,
}

/// The columns of a [`MeetingRow`], followed by the rest of a query.
macro_rules! select_meetings {
    ($rest:literal) => {
        concat!(
            "
            SELECT meeting_id, status, end_reason, turns, title, seed, repeat, started_at, duration_ms,
                   error, parent_id, fork_turn, prompt_hash,
                   (SELECT group_concat(DISTINCT coalesce(model, agent) || iif(agent = 'hybrid', ' (hybrid)', ''))
                    FROM participants p WHERE p.meeting_id = m.meeting_id) AS models
            FROM meetings m ",
            $rest
        )
    };
}

sql! {
    MEETING_BY_ID = select_meetings!("WHERE meeting_id = ?");
    ALL_MEETINGS = select_meetings!("ORDER BY rowid");
    MEETINGS_BY_PREFIX = select_meetings!("WHERE meeting_id BETWEEN ?1 AND ?1 || 'z' LIMIT 3");
    LENGTH_AND_OWNER = "SELECT coalesce(max(seq), 0), (SELECT owner FROM claims WHERE meeting_id = ?1)
        FROM events WHERE meeting_id = ?1";
    PAGE_OF_EVENTS = "SELECT format, data FROM events WHERE meeting_id = ? AND seq > ? ORDER BY seq LIMIT ?";
    SETUP_AND_SEED = "SELECT definition, root_seed FROM setups JOIN meetings USING (setup_id) WHERE meeting_id = ?";
    ALL_EVENTS = "SELECT format, data FROM events WHERE meeting_id = ? ORDER BY seq";
}

/// A request for the row of the meeting with this id.
pub(crate) struct Lookup(String);

impl Job for Lookup {
    type Output = Option<MeetingRow>;

    async fn do_all(all: &[Self], db: &mut SqliteConnection) -> Vec<Result<Self::Output, Fault>> {
        let mut rows = Vec::new();
        for Self(id) in all {
            let query = sqlx::query_as(MEETING_BY_ID).bind(id);
            rows.push(query.fetch_optional(&mut *db).await.map_err(Fault::from));
        }
        rows
    }
}

impl Store {
    /// Lists every meeting, oldest first.
    pub async fn list(&self) -> Result<Vec<MeetingRow>, StoreError> {
        let query = sqlx::query_as(ALL_MEETINGS);
        let rows = query.fetch_all(&mut *self.connection.lock().await).await;
        rows.map_err(|error| StoreError::new(&self.path, error))
    }

    /// The length of a meeting's log, and whether some process is running it now.
    #[doc(hidden)]
    pub async fn pulse(&self, meeting_id: &str) -> Result<(usize, bool), StoreError> {
        let query = sqlx::query_as(LENGTH_AND_OWNER);
        let found = query.bind(meeting_id).fetch_one(&mut *self.connection.lock().await).await;
        let (length, owner): (u32, Option<String>) =
            found.map_err(|error| StoreError::new(&self.path, error))?;
        let is_running = owner.is_some_and(|name| Owner::is_running(&self.path, &name, meeting_id));
        Ok((length as usize, is_running))
    }

    /// The meeting with this whole id, if there is one.
    pub async fn row(&self, meeting_id: &str) -> Result<Option<MeetingRow>, StoreError> {
        let row = self.lookups.join(Lookup(meeting_id.into()), Duration::ZERO, self).await;
        row.map_err(|error| StoreError::new(&self.path, error))
    }

    /// Up to `limit` events of a meeting, which follow the first `skipped`.
    #[doc(hidden)]
    pub async fn events<P: DeserializeOwned>(
        &self,
        meeting_id: &str,
        skipped: usize,
        limit: usize,
    ) -> Result<Vec<Event<P>>, StoreError> {
        let query = sqlx::query_as(PAGE_OF_EVENTS);
        let query = query.bind(meeting_id).bind(skipped as i64).bind(limit as i64);
        let stored = query.fetch_all(&mut *self.connection.lock().await).await;
        let events = stored.map_err(Fault::from).and_then(|stored| parse_events(&stored));
        events.map_err(|fault| StoreError::new(&self.path, fault))
    }

    /// The meeting whose id starts with `prefix`, if there is just one.
    #[doc(hidden)]
    pub async fn load<S: DeserializeOwned, P: DeserializeOwned>(
        &self,
        prefix: &str,
    ) -> Result<StoredMeeting<S, P>, StoreError> {
        let meeting = self.read(&prefix.trim().to_lowercase()).await;
        meeting.map_err(|fault| StoreError::new(&self.path, fault))
    }

    async fn read<S: DeserializeOwned, P: DeserializeOwned>(
        &self,
        prefix: &str,
    ) -> Result<StoredMeeting<S, P>, Fault> {
        let mut connection = self.connection.lock().await;
        // The reads share one snapshot, because another process may be writing this meeting.
        let mut snapshot = connection.begin().await?;
        let mut rows: Vec<MeetingRow> =
            sqlx::query_as(MEETINGS_BY_PREFIX).bind(prefix).fetch_all(&mut *snapshot).await?;
        if rows.len() > 1 {
            let ids: Vec<&str> = rows.iter().map(|row| row.meeting_id.as_str()).collect();
            return Err(Fault::AmbiguousId(prefix.into(), ids.join(", ")));
        }
        let row = rows.pop().ok_or_else(|| Fault::UnknownId(prefix.into()))?;
        let (setup, root_seed): (String, i64) =
            sqlx::query_as(SETUP_AND_SEED).bind(&row.meeting_id).fetch_one(&mut *snapshot).await?;
        let stored: Vec<(u32, String)> =
            sqlx::query_as(ALL_EVENTS).bind(&row.meeting_id).fetch_all(&mut *snapshot).await?;
        let stretches = versions::stretches(&row.meeting_id, &mut snapshot).await?;
        snapshot.commit().await?;
        let events = parse_events(&stored)?;
        let root_seed = Seed(root_seed.cast_unsigned());
        Ok(StoredMeeting {
            row,
            setup: serde_json::from_str(&setup)?,
            root_seed,
            events,
            stretches,
        })
    }
}

/// Takes each event's `format` and `data`.
fn parse_events<P: DeserializeOwned>(stored: &[(u32, String)]) -> Result<Vec<Event<P>>, Fault> {
    let event = |(format, data): &(u32, String)| match *format {
        ..=EVENT_FORMAT => Ok(serde_json::from_str(data)?),
        _ => Err(Fault::Newer),
    };
    stored.iter().map(event).collect()
}
