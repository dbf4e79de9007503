//! Which meetings belong to which experiment.

use sqlx::Connection;

use crate::{Store, StoreError, now};

#[derive(Debug, Clone)]
pub struct Experiment {
    pub name: String,
    pub title: String,
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Clone)]
pub struct Condition {
    /// Each factor's name and value.
    pub factors: Vec<(String, String)>,
    pub meeting_ids: Vec<String>,
}

impl Condition {
    /// As "conflict=mixed, people=3".
    pub fn label(&self) -> String {
        let parts: Vec<String> =
            self.factors.iter().map(|(name, value)| format!("{name}={value}")).collect();
        if parts.is_empty() { "all".into() } else { parts.join(", ") }
    }
}

impl Store {
    /// Replaces what was planned for these conditions before. The experiment's other conditions
    /// stay if they have the same factors, so that a study can be run a model at a time.
    pub async fn enrol(&self, experiment: &Experiment) -> Result<(), StoreError> {
        self.try_enrol(experiment).await.map_err(|error| StoreError::new(&self.path, error))
    }

    async fn try_enrol(
        &self,
        Experiment { name, title, conditions }: &Experiment,
    ) -> Result<(), sqlx::Error> {
        let mut connection = self.connection.lock().await;
        let mut db = connection.begin_with("BEGIN IMMEDIATE").await?;
        let upsert = "INSERT INTO experiments VALUES (?, ?, ?)
                      ON CONFLICT DO UPDATE SET title = excluded.title, planned_at = excluded.planned_at";
        sqlx::query(upsert).bind(name).bind(title).bind(now()).execute(&mut *db).await?;
        let stored: Vec<String> = sqlx::query_scalar(
            "SELECT DISTINCT name FROM factors WHERE experiment = ? ORDER BY name",
        )
        .bind(name)
        .fetch_all(&mut *db)
        .await?;
        let mut planned: Vec<&String> = conditions
            .iter()
            .take(1)
            .flat_map(|first| &first.factors)
            .map(|(name, _)| name)
            .collect();
        planned.sort();
        if !stored.iter().eq(planned) {
            for delete in [
                "DELETE FROM factors WHERE experiment = ?",
                "DELETE FROM experiment_meetings WHERE experiment = ?",
            ] {
                sqlx::query(delete).bind(name).execute(&mut *db).await?;
            }
        }
        for condition in conditions {
            let label = condition.label();
            let about = |sql| sqlx::query(sql).bind(name).bind(&label);
            about("DELETE FROM experiment_meetings WHERE experiment = ? AND condition = ?")
                .execute(&mut *db)
                .await?;
            let ids = serde_json::json!(condition.meeting_ids).to_string();
            about("INSERT OR IGNORE INTO experiment_meetings SELECT ?, ?, value FROM json_each(?)")
                .bind(ids)
                .execute(&mut *db)
                .await?;
            for (factor, value) in &condition.factors {
                about("INSERT OR IGNORE INTO factors VALUES (?, ?, ?, ?)")
                    .bind(factor)
                    .bind(value)
                    .execute(&mut *db)
                    .await?;
            }
        }
        db.commit().await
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
