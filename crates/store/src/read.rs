//! Reading meetings back.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::Connection;
use tourmeet_core::{EVENT_FORMAT, Event, Seed, named_enum};

use crate::error::Fault;
use crate::{Store, StoreError};

named_enum! {
    /// A meeting that was interrupted stays `running` until it is run again.
    pub enum Status: "a status" {
        Running = "running",
        Finished = "finished",
        Failed = "failed",
    }
}

/// One meeting in brief.
#[derive(Debug, Clone, Serialize, sqlx::FromRow)]
#[non_exhaustive]
pub struct MeetingRow {
    pub meeting_id: String,
    #[sqlx(try_from = "String")]
    pub status: Status,
    pub end_reason: Option<String>,
    pub turns: u32,
    pub title: String,
    pub seed: i64,
    pub repeat: u32,
    /// The models at the table, with `rules` for rule-based seats.
    pub models: String,
    pub started_at: String,
    pub duration_ms: u64,
    pub error: Option<String>,
    /// The meeting that this is a fork of, and the last turn that they share.
    pub parent_id: Option<String>,
    pub fork_turn: Option<u32>,
    /// Identifies the bundled prompts of the release that began it.
    pub prompt_hash: String,
}

impl TryFrom<String> for Status {
    type Error = tourmeet_core::Unreadable;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

/// One meeting in full.
pub struct StoredMeeting<S, P> {
    pub row: MeetingRow,
    pub setup: S,
    pub root_seed: Seed,
    /// In the order of the log.
    pub events: Vec<Event<P>>,
}

macro_rules! select_meetings {
    ($rest:literal) => {
        concat!(
            "SELECT *, (SELECT group_concat(DISTINCT coalesce(model, agent)) FROM participants p
                        WHERE p.meeting_id = m.meeting_id) AS models
             FROM meetings m ",
            $rest
        )
    };
}

impl Store {
    /// Oldest first.
    pub async fn list(&self) -> Result<Vec<MeetingRow>, StoreError> {
        let query = sqlx::query_as(select_meetings!("ORDER BY rowid"));
        let rows = query.fetch_all(&mut *self.connection.lock().await).await;
        rows.map_err(|error| StoreError::new(&self.path, error))
    }

    pub async fn row(&self, meeting_id: &str) -> Result<Option<MeetingRow>, StoreError> {
        let query = sqlx::query_as(select_meetings!("WHERE meeting_id = ?")).bind(meeting_id);
        let row = query.fetch_optional(&mut *self.connection.lock().await).await;
        row.map_err(|error| StoreError::new(&self.path, error))
    }

    /// The dollars and tokens of a meeting's calls so far.
    pub async fn spent(
        &self,
        meeting_id: &str,
        on_ratings_alone: bool,
    ) -> Result<(f64, u64), StoreError> {
        let query = sqlx::query_as(
            "SELECT total(cost) + total(guessed_cost),
                    coalesce(sum(input_tokens + output_tokens + coalesce(guessed_tokens, 0)), 0)
             FROM model_calls WHERE meeting_id = ? AND (purpose = 'rating' OR NOT ?)",
        );
        let sums = query
            .bind(meeting_id)
            .bind(on_ratings_alone)
            .fetch_one(&mut *self.connection.lock().await)
            .await;
        sums.map_err(|error| StoreError::new(&self.path, error))
    }

    /// The meeting whose id starts with `prefix`, if there is just one.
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
        // One snapshot, in case another process is writing this meeting.
        let mut snapshot = connection.begin().await?;
        let query = select_meetings!("WHERE meeting_id BETWEEN ?1 AND ?1 || 'z' LIMIT 3");
        let mut rows: Vec<MeetingRow> =
            sqlx::query_as(query).bind(prefix).fetch_all(&mut *snapshot).await?;
        if rows.len() > 1 {
            let ids: Vec<&str> = rows.iter().map(|row| row.meeting_id.as_str()).collect();
            return Err(Fault::AmbiguousId(prefix.into(), ids.join(", ")));
        }
        let row = rows.pop().ok_or_else(|| Fault::UnknownId(prefix.into()))?;
        let (setup, root_seed): (String, i64) = sqlx::query_as(
            "SELECT definition, root_seed FROM setups JOIN meetings USING (setup_id) WHERE meeting_id = ?",
        )
        .bind(&row.meeting_id)
        .fetch_one(&mut *snapshot)
        .await?;
        let stored: Vec<(u32, String)> =
            sqlx::query_as("SELECT format, data FROM events WHERE meeting_id = ? ORDER BY seq")
                .bind(&row.meeting_id)
                .fetch_all(&mut *snapshot)
                .await?;
        snapshot.commit().await?;
        let event = |(format, data): &(u32, String)| match *format {
            ..=EVENT_FORMAT => Ok(serde_json::from_str(data)?),
            _ => Err(Fault::Newer),
        };
        let events = stored.iter().map(event).collect::<Result<_, _>>()?;
        let root_seed = Seed(root_seed.cast_unsigned());
        Ok(StoredMeeting { row, setup: serde_json::from_str(&setup)?, root_seed, events })
    }
}
