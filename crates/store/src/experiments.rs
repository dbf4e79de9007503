//! Which meetings belong to which experiment.

use serde_json::json;
use sqlx::{AssertSqlSafe, Connection};

use crate::{Store, StoreError, now};

const ENROLLED_AT_ONCE: usize = 5_000;

#[derive(Debug, Clone)]
pub struct Experiment {
    pub name: String,
    pub title: String,
    /// Identifies all that it was planned from.
    pub design: String,
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Clone)]
pub struct Condition {
    /// Each factor's name and value.
    pub factors: Vec<(String, String)>,
}

impl Condition {
    fn model(&self) -> &str {
        self.factors.iter().find(|(name, _)| name == "model").map_or("", |(_, value)| value)
    }

    /// As "conflict=mixed, people=3".
    pub fn label(&self) -> String {
        let parts: Vec<String> =
            self.factors.iter().map(|(name, value)| format!("{name}={value}")).collect();
        if parts.is_empty() { "all".into() } else { parts.join(", ") }
    }
}

/// One experiment in brief.
#[derive(Debug, Clone, serde::Serialize, sqlx::FromRow)]
#[non_exhaustive]
pub struct ExperimentRow {
    pub experiment: String,
    pub title: String,
    pub conditions: u32,
    pub meetings: u32,
    pub finished: u32,
}

impl Store {
    /// Replaces what was planned before, but for the conditions of other models, so that a study
    /// can be run a model at a time. Returns how many begun meetings have left the experiment.
    /// `meetings` gives, for a condition's position, each meeting's id and unit.
    #[doc(hidden)]
    pub async fn enrol<I: Iterator<Item = (String, String)>>(
        &self,
        experiment: &Experiment,
        meetings: impl Fn(usize) -> I,
    ) -> Result<u64, StoreError> {
        self.try_enrol(experiment, meetings)
            .await
            .map_err(|error| StoreError::new(&self.path, error))
    }

    async fn try_enrol<I: Iterator<Item = (String, String)>>(
        &self,
        Experiment { name, title, design, conditions }: &Experiment,
        meetings: impl Fn(usize) -> I,
    ) -> Result<u64, sqlx::Error> {
        let mut connection = self.connection.lock().await;
        let mut db = connection.begin_with("BEGIN IMMEDIATE").await?;
        let upsert = "INSERT INTO experiments VALUES (?, ?, ?)
                      ON CONFLICT DO UPDATE SET title = excluded.title, planned_at = excluded.planned_at";
        sqlx::query(upsert).bind(name).bind(title).bind(now()).execute(&mut *db).await?;
        let models: Vec<&str> = conditions.iter().map(Condition::model).collect();
        let replaced = "FROM experiment_meetings AS e WHERE experiment = ?1 AND coalesce(
                 (SELECT value FROM factors WHERE experiment = ?1 AND condition = e.condition AND name = 'model'), ''
             ) IN (SELECT value FROM json_each(?2))";
        for what in ["CREATE TEMP TABLE replaced AS SELECT meeting_id", "DELETE"] {
            let query = sqlx::query(AssertSqlSafe(format!("{what} {replaced}")));
            query.bind(name).bind(json!(models).to_string()).execute(&mut *db).await?;
        }
        let unused = "DELETE FROM factors WHERE experiment = ?1 AND condition NOT IN
                      (SELECT condition FROM experiment_meetings WHERE experiment = ?1)";
        sqlx::query(unused).bind(name).execute(&mut *db).await?;
        for (position, condition) in conditions.iter().enumerate() {
            let (label, mut meetings) = (condition.label(), meetings(position).peekable());
            let about = |sql| sqlx::query(sql).bind(name).bind(&label);
            while meetings.peek().is_some() {
                let some = json!(meetings.by_ref().take(ENROLLED_AT_ONCE).collect::<Vec<_>>());
                let insert = "INSERT OR IGNORE INTO experiment_meetings
                              SELECT ?, ?, value ->> 0, value ->> 1, ? FROM json_each(?)";
                about(insert).bind(design).bind(some.to_string()).execute(&mut *db).await?;
            }
            for (factor, value) in &condition.factors {
                about("INSERT OR IGNORE INTO factors VALUES (?, ?, ?, ?)")
                    .bind(factor)
                    .bind(value)
                    .execute(&mut *db)
                    .await?;
            }
        }
        let gone = sqlx::query_scalar(
            "SELECT count(*) FROM meetings WHERE meeting_id IN replaced
               AND meeting_id NOT IN (SELECT meeting_id FROM experiment_meetings WHERE experiment = ?1)",
        );
        let gone = gone.bind(name).fetch_one(&mut *db).await?;
        sqlx::query("DROP TABLE replaced").execute(&mut *db).await?;
        db.commit().await.map(|()| gone)
    }

    /// The one that was run last comes first.
    pub async fn experiments(&self) -> Result<Vec<ExperimentRow>, StoreError> {
        let query = sqlx::query_as(
            "SELECT experiment, e.title, count(DISTINCT condition) AS conditions,
                    count(DISTINCT meeting_id) AS meetings,
                    count(DISTINCT meeting_id) FILTER (WHERE status = 'finished') AS finished
             FROM experiments e JOIN experiment_meetings USING (experiment) LEFT JOIN meetings USING (meeting_id)
             GROUP BY experiment ORDER BY planned_at DESC",
        );
        let rows = query.fetch_all(&mut *self.connection.lock().await).await;
        rows.map_err(|error| StoreError::new(&self.path, error))
    }

    /// Of one experiment or of all, oldest first.
    pub async fn meeting_ids(
        &self,
        experiment: Option<&str>,
        only_finished: bool,
    ) -> Result<Vec<String>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT meeting_id FROM meetings WHERE (status = 'finished' OR NOT ?2) AND (?1 ISNULL OR meeting_id IN
                 (SELECT meeting_id FROM experiment_meetings WHERE experiment = ?1)) ORDER BY rowid",
        );
        let ids = query
            .bind(experiment)
            .bind(only_finished)
            .fetch_all(&mut *self.connection.lock().await)
            .await;
        ids.map_err(|error| StoreError::new(&self.path, error))
    }
}
