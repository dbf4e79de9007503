//! Which meetings belong to which experiment.

use serde_json::json;
use sqlx::Connection;

use crate::sql::sql;
use crate::{Store, StoreError, now};

/// The rows of experiment `?1` whose condition has one of the models in the JSON list `?2`.
macro_rules! rows_of_these_models {
    () => {
        " FROM experiment_meetings AS e WHERE experiment = ?1 AND coalesce(
              (SELECT value FROM factors WHERE experiment = ?1 AND condition = e.condition AND name = 'model'), ''
          ) IN (SELECT value FROM json_each(?2))"
    };
}

sql! {
    UPSERT_EXPERIMENT = "INSERT INTO experiments (experiment, title, planned_at, file_name, file_text, flags)
        VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET title = excluded.title, planned_at = excluded.planned_at,
            file_name = excluded.file_name, file_text = excluded.file_text, flags = excluded.flags";
    LIST_FILES = "SELECT experiment, file_name, file_text, flags FROM experiments WHERE file_text NOTNULL ORDER BY 1";
    REMEMBER_REPLACED =
        concat!("CREATE TEMP TABLE replaced AS SELECT meeting_id", rows_of_these_models!());
    DELETE_REPLACED = concat!("DELETE", rows_of_these_models!());
    DELETE_UNUSED_FACTORS = "DELETE FROM factors WHERE experiment = ?1 AND condition NOT IN
        (SELECT condition FROM experiment_meetings WHERE experiment = ?1)";
    INSERT_MEETINGS = "INSERT OR IGNORE INTO experiment_meetings (experiment, condition, meeting_id, unit, planned, design)
        SELECT ?, ?, value ->> 0, value ->> 1, value ->> 2, ? FROM json_each(?)";
    INSERT_FACTOR =
        "INSERT OR IGNORE INTO factors (experiment, condition, name, value) VALUES (?, ?, ?, ?)";
    COUNT_DROPPED = "SELECT count(*) FROM meetings WHERE meeting_id IN replaced
        AND meeting_id NOT IN (SELECT meeting_id FROM experiment_meetings WHERE experiment = ?1)";
    LIST_EXPERIMENTS = "SELECT experiment, e.title, count(DISTINCT condition) AS conditions,
               count(DISTINCT meeting_id) AS meetings,
               count(DISTINCT meeting_id) FILTER (WHERE status = 'finished') AS finished
        FROM experiments e JOIN experiment_meetings USING (experiment) LEFT JOIN meetings USING (meeting_id)
        GROUP BY experiment ORDER BY planned_at DESC";
    MEETING_IDS = "SELECT meeting_id FROM meetings WHERE (status = 'finished' OR NOT ?2) AND (?1 ISNULL OR meeting_id IN
        (SELECT meeting_id FROM experiment_meetings WHERE experiment = ?1)) ORDER BY rowid";
}

const ENROLLED_AT_ONCE: usize = 5_000;

/// An experiment that is about to be run.
#[derive(Debug, Clone)]
pub struct Experiment {
    /// Its key in the database.
    pub name: String,
    /// The heading of its report.
    pub title: String,
    /// A digest of the file, flags and seed that it was planned from.
    pub design: String,
    /// Every combination of its factors' values.
    pub conditions: Vec<Condition>,
    /// What it is run from.
    pub file: ExperimentFile,
}

/// The file that an experiment was run from, as a bundle gives it to a reviewer.
#[derive(Debug, Clone)]
pub struct ExperimentFile {
    /// Its name, without its folder.
    pub name: String,
    /// Its text.
    pub text: String,
    /// The flags that changed it, as they would be typed.
    pub flags: Vec<String>,
}

/// One combination of the values of an experiment's factors.
#[derive(Debug, Clone)]
pub struct Condition {
    /// Each factor's name and value.
    pub factors: Vec<(String, String)>,
}

impl Condition {
    fn model(&self) -> &str {
        self.factors.iter().find(|(name, _)| name == "model").map_or("", |(_, value)| value)
    }

    /// The condition's name in the database, such as "conflict=mixed, people=3".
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
    /// Its name, as `--experiment` takes it.
    pub experiment: String,
    /// The heading of its report.
    pub title: String,
    /// How many conditions it has.
    pub conditions: u32,
    /// How many meetings it lists, whether or not they have begun.
    pub meetings: u32,
    /// How many of those have finished.
    pub finished: u32,
}

impl Store {
    /// Replaces the experiment's list of meetings. The conditions of other models are kept, so that
    /// a study can be run one model at a time. Given a condition's position, `meetings` yields each
    /// meeting's id, the unit by which it is paired, and the JSON for `planned`. Returns how many meetings that had begun
    /// are no longer in the experiment.
    #[doc(hidden)]
    pub async fn enrol<I: Iterator<Item = [String; 3]>>(
        &self,
        experiment: &Experiment,
        meetings: impl Fn(usize) -> I,
    ) -> Result<u64, StoreError> {
        self.try_enrol(experiment, meetings)
            .await
            .map_err(|error| StoreError::new(&self.path, error))
    }

    async fn try_enrol<I: Iterator<Item = [String; 3]>>(
        &self,
        Experiment { name, title, design, conditions, file }: &Experiment,
        meetings: impl Fn(usize) -> I,
    ) -> Result<u64, sqlx::Error> {
        let mut connection = self.connection.lock().await;
        let mut db = connection.begin_with("BEGIN IMMEDIATE").await?;
        let upsert = sqlx::query(UPSERT_EXPERIMENT).bind(name).bind(title).bind(now());
        upsert
            .bind(&file.name)
            .bind(&file.text)
            .bind(json!(file.flags).to_string())
            .execute(&mut *db)
            .await?;
        let models: Vec<&str> = conditions.iter().map(Condition::model).collect();
        for statement in [REMEMBER_REPLACED, DELETE_REPLACED] {
            sqlx::query(statement)
                .bind(name)
                .bind(json!(models).to_string())
                .execute(&mut *db)
                .await?;
        }
        sqlx::query(DELETE_UNUSED_FACTORS).bind(name).execute(&mut *db).await?;
        for (position, condition) in conditions.iter().enumerate() {
            let label = condition.label();
            let mut meetings = meetings(position).peekable();
            let for_condition = |sql| sqlx::query(sql).bind(name).bind(&label);
            while meetings.peek().is_some() {
                let batch = json!(meetings.by_ref().take(ENROLLED_AT_ONCE).collect::<Vec<_>>());
                for_condition(INSERT_MEETINGS)
                    .bind(design)
                    .bind(batch.to_string())
                    .execute(&mut *db)
                    .await?;
            }
            for (factor, value) in &condition.factors {
                for_condition(INSERT_FACTOR).bind(factor).bind(value).execute(&mut *db).await?;
            }
        }
        let gone = sqlx::query_scalar(COUNT_DROPPED);
        let gone = gone.bind(name).fetch_one(&mut *db).await?;
        sqlx::query("DROP TABLE replaced").execute(&mut *db).await?;
        db.commit().await.map(|()| gone)
    }

    /// Lists the experiments, starting with the one that was run last.
    pub async fn experiments(&self) -> Result<Vec<ExperimentRow>, StoreError> {
        let query = sqlx::query_as(LIST_EXPERIMENTS);
        let rows = query.fetch_all(&mut *self.connection.lock().await).await;
        rows.map_err(|error| StoreError::new(&self.path, error))
    }

    /// Each experiment's name and file. One that only the first release ran has none.
    #[doc(hidden)]
    pub async fn experiment_files(&self) -> Result<Vec<(String, ExperimentFile)>, StoreError> {
        let rows = sqlx::query_as(LIST_FILES).fetch_all(&mut *self.connection.lock().await).await;
        let rows: Vec<(String, String, String, String)> =
            rows.map_err(|error| StoreError::new(&self.path, error))?;
        let file = |(experiment, name, text, flags): (String, String, String, String)| {
            (
                experiment,
                ExperimentFile {
                    name,
                    text,
                    flags: serde_json::from_str(&flags).unwrap_or_default(),
                },
            )
        };
        Ok(rows.into_iter().map(file).collect())
    }

    /// The ids of one experiment's stored meetings, or of all meetings, oldest first.
    pub async fn meeting_ids(
        &self,
        experiment: Option<&str>,
        only_finished: bool,
    ) -> Result<Vec<String>, StoreError> {
        let query = sqlx::query_scalar(MEETING_IDS);
        let ids = query
            .bind(experiment)
            .bind(only_finished)
            .fetch_all(&mut *self.connection.lock().await)
            .await;
        ids.map_err(|error| StoreError::new(&self.path, error))
    }
}
