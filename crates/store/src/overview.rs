//! What the web app lists of every meeting, and how meetings of one experiment belong together.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::sql::sql;
use crate::{Store, StoreError};

sql! {
    OVERVIEWS = "SELECT meeting_id, setup_id, title, status, end_reason,
               group_concat(name, char(10) ORDER BY seat) AS people,
               group_concat(DISTINCT coalesce(model, agent)) AS players,
               avg(satisfaction) AS satisfaction, min(satisfaction) AS least_satisfaction
        FROM meetings m LEFT JOIN participants USING (meeting_id) GROUP BY m.rowid ORDER BY m.rowid DESC";
    CONDITIONS = "SELECT meeting_id, experiment, condition FROM experiment_meetings";
    RULES = "SELECT setup_id, (definition ->> '$.protocol.voting_rule.name') || ' ' ||
                              (definition ->> '$.protocol.turn_rule.name')
        FROM setups WHERE setup_id IN (SELECT value FROM json_each(?))";
    SIBLINGS = "SELECT other.experiment, other.condition, other.meeting_id,
               max((other.meeting_id = ?1) * 4 + (m.repeat = own_row.repeat) * 2 + (m.rotation = own_row.rotation))
        FROM experiment_meetings own CROSS JOIN meetings own_row ON own_row.meeting_id = own.meeting_id
             CROSS JOIN experiment_meetings other ON other.experiment = own.experiment AND other.unit = own.unit
             CROSS JOIN meetings m ON m.meeting_id = other.meeting_id
        WHERE own.meeting_id = ?1 GROUP BY other.experiment, other.condition";
    DATA_VERSION = "PRAGMA data_version";
}

/// What a list of meetings is searched, filtered and sorted by.
#[derive(Debug, sqlx::FromRow)]
#[doc(hidden)]
pub struct Overview {
    pub meeting_id: String,
    pub setup_id: String,
    pub title: String,
    pub status: String,
    pub end_reason: Option<String>,
    /// The participants' names, each on its own line.
    pub people: String,
    /// The models and the other kinds of seat, with commas between them.
    pub players: String,
    /// The mean of the participants' latest ratings.
    pub satisfaction: Option<f64>,
    pub least_satisfaction: Option<u8>,
    /// Each experiment that it is in, with its condition there.
    #[sqlx(skip)]
    pub conditions: Vec<(String, String)>,
}

/// A meeting of some scenario under one condition of an experiment.
#[derive(Debug, Serialize, sqlx::FromRow)]
#[doc(hidden)]
pub struct Sibling {
    pub experiment: String,
    pub condition: String,
    pub meeting_id: String,
}

impl Store {
    /// Every meeting, newest first.
    #[doc(hidden)]
    pub async fn overviews(&self) -> Result<Vec<Overview>, StoreError> {
        let read = async {
            let mut db = self.connection.lock().await;
            let mut all: Vec<Overview> = sqlx::query_as(OVERVIEWS).fetch_all(&mut *db).await?;
            let planned: Vec<(String, String, String)> =
                sqlx::query_as(CONDITIONS).fetch_all(&mut *db).await?;
            let mut by_id: BTreeMap<String, Vec<_>> = BTreeMap::new();
            for (id, experiment, condition) in planned {
                by_id.entry(id).or_default().push((experiment, condition));
            }
            for one in &mut all {
                one.conditions = by_id.remove(&one.meeting_id).unwrap_or_default();
            }
            Ok::<_, sqlx::Error>(all)
        };
        read.await.map_err(|error| StoreError::new(&self.path, error))
    }

    /// The id of each of these setups, with the names of its voting rule and its turn rule.
    #[doc(hidden)]
    pub async fn rules_of(&self, setup_ids: &[&str]) -> Result<Vec<(String, String)>, StoreError> {
        let query = sqlx::query_as(RULES).bind(serde_json::json!(setup_ids).to_string());
        let rows = query.fetch_all(&mut *self.connection.lock().await).await;
        rows.map_err(|error| StoreError::new(&self.path, error))
    }

    /// A meeting's scenario under each condition of the experiments that it is in, itself included.
    /// The query's `CROSS JOIN`s fix the order of its loops, which could otherwise be quadratic.
    /// Where a condition has several, the one with the same repeat and rotation is given.
    #[doc(hidden)]
    pub async fn siblings(&self, meeting_id: &str) -> Result<Vec<Sibling>, StoreError> {
        let query = sqlx::query_as(SIBLINGS).bind(meeting_id);
        let rows = query.fetch_all(&mut *self.connection.lock().await).await;
        rows.map_err(|error| StoreError::new(&self.path, error))
    }

    /// A number that changes whenever another connection has written to the database.
    #[doc(hidden)]
    pub async fn data_version(&self) -> Result<i64, StoreError> {
        let version =
            sqlx::query_scalar(DATA_VERSION).fetch_one(&mut *self.connection.lock().await).await;
        version.map_err(|error| StoreError::new(&self.path, error))
    }
}
