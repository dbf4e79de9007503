//! Labels, questions and observations, which a researcher may change after the meetings have been held.

use serde_json::Value;
use sqlx::Connection;

use crate::sql::sql;
use crate::{Store, StoreError};

sql! {
    LIST_CHANGED = "CREATE TEMP TABLE annotated AS
        SELECT setup_id, value -> 1 AS labels, value -> 2 AS questions
        FROM json_each(?) JOIN setups ON setup_id = value ->> 0
        WHERE coalesce(definition -> '$.labels', '{}') != value -> 1
           OR coalesce(definition -> '$.questions', '[]') != value -> 2";
    UPDATE_SETUPS = "UPDATE setups
        SET definition = json_set(definition, '$.labels', json(labels), '$.questions', json(questions))
        FROM annotated WHERE setups.setup_id = annotated.setup_id";
    UPDATE_LABELS = "UPDATE participants SET label = (SELECT value FROM json_each(labels) WHERE key = name)
        FROM annotated JOIN meetings USING (setup_id) WHERE participants.meeting_id = meetings.meeting_id";
    DELETE_OUTCOMES = "DELETE FROM observed_outcomes WHERE setup_id IN (SELECT value ->> 'setup_id' FROM json_each(?))";
    DELETE_SATISFACTION = "DELETE FROM observed_satisfaction WHERE setup_id IN (SELECT value ->> 'setup_id' FROM json_each(?))";
    INSERT_OUTCOMES = "INSERT OR REPLACE INTO observed_outcomes
        SELECT value ->> 'setup_id', value ->> 'source', value ->> 'agreed', value ->> 'choices', value ->> 'same_choice',
               value ->> 'welfare', value ->> 'welfare_ratio', value ->> 'pareto_optimal' FROM json_each(?)";
    INSERT_SATISFACTION = "INSERT OR REPLACE INTO observed_satisfaction
        SELECT r.value ->> 'setup_id', r.value ->> 'source', s.key, s.value
        FROM json_each(?) r, json_each(r.value, '$.satisfaction') s";
}

impl Store {
    /// Replaces the observations of some setups. Each of `rows` has the columns of `observed_outcomes`, and
    /// a table of `satisfaction` by name.
    #[doc(hidden)]
    pub async fn observe(&self, rows: Vec<Value>) -> Result<(), StoreError> {
        if rows.is_empty() {
            return Ok(());
        }
        self.try_observe(&Value::from(rows).to_string())
            .await
            .map_err(|error| StoreError::new(&self.path, error))
    }

    async fn try_observe(&self, rows: &str) -> Result<(), sqlx::Error> {
        let mut connection = self.connection.lock().await;
        let mut db = connection.begin_with("BEGIN IMMEDIATE").await?;
        for statement in
            [DELETE_OUTCOMES, DELETE_SATISFACTION, INSERT_OUTCOMES, INSERT_SATISFACTION]
        {
            sqlx::query(statement).bind(rows).execute(&mut *db).await?;
        }
        db.commit().await
    }

    /// Gives stored setups, and their meetings, the labels and the questions that their file has
    /// now. Each of `setups` is a list of a setup's id, its labels and its questions.
    #[doc(hidden)]
    pub async fn annotate(&self, setups: Vec<Value>) -> Result<(), StoreError> {
        if setups.is_empty() {
            return Ok(());
        }
        self.try_annotate(setups.into()).await.map_err(|error| StoreError::new(&self.path, error))
    }

    async fn try_annotate(&self, setups: Value) -> Result<(), sqlx::Error> {
        let mut connection = self.connection.lock().await;
        let mut db = connection.begin_with("BEGIN IMMEDIATE").await?;
        sqlx::query(LIST_CHANGED).bind(setups.to_string()).execute(&mut *db).await?;
        for statement in [UPDATE_SETUPS, UPDATE_LABELS, "DROP TABLE annotated"] {
            sqlx::query(statement).execute(&mut *db).await?;
        }
        db.commit().await
    }
}
