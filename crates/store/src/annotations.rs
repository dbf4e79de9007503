//! Labels and questions, which a researcher may change after the meetings have been held.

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
}

impl Store {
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
