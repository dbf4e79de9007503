//! A copy of a database that has only some of its meetings.

use std::path::Path;

use serde_json::json;
use sqlx::{AssertSqlSafe, SqliteConnection};

use crate::sql::sql;
use crate::{JournalMode, Store, StoreError};

sql! {
    LIST_KEPT = "CREATE TEMP TABLE kept AS SELECT value AS meeting_id FROM json_each(?)";
    TABLES_OF_MEETINGS = "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND c.name = 'meeting_id' AND t.name != 'experiment_meetings'";
    /// An experiment's list also has the meetings that have not begun, which its report counts.
    DELETE_FROM_EXPERIMENTS = "DELETE FROM experiment_meetings WHERE iif(?1 NOTNULL, experiment != ?1,
        meeting_id NOT IN kept AND EXISTS (SELECT 1 FROM meetings WHERE meeting_id NOT IN kept))";
    DELETE_UNUSED_FACTORS = "DELETE FROM factors WHERE (experiment, condition) NOT IN
        (SELECT experiment, condition FROM experiment_meetings)";
    DELETE_UNUSED_EXPERIMENTS =
        "DELETE FROM experiments WHERE experiment NOT IN (SELECT experiment FROM experiment_meetings)";
    DELETE_UNUSED_SETUPS = "DELETE FROM setups WHERE setup_id NOT IN (SELECT setup_id FROM meetings)";
    DELETE_UNUSED_KEYS = "DELETE FROM setup_keys WHERE setup_id NOT IN (SELECT setup_id FROM setups)";
    DELETE_UNUSED_OUTCOMES = "DELETE FROM observed_outcomes WHERE setup_id NOT IN (SELECT setup_id FROM setups)";
    DELETE_UNUSED_SATISFACTION = "DELETE FROM observed_satisfaction WHERE setup_id NOT IN (SELECT setup_id FROM setups)";
    /// These are about the machine that held the meetings, or about no meeting.
    DELETE_LOCAL = "DELETE FROM claims; DELETE FROM template_folders; DELETE FROM audition_calls";
}

impl Store {
    /// Writes a new database at `path`, with these meetings and nothing of any other. With
    /// `experiment`, it has no other experiment either.
    #[doc(hidden)]
    pub async fn copy_to(
        &self,
        path: &Path,
        ids: &[String],
        experiment: Option<&str>,
    ) -> Result<(), StoreError> {
        self.select("VACUUM INTO ?", &[&path.to_string_lossy()]).await?;
        let copy = Self::open_in(path, Some(JournalMode::Delete)).await?;
        let pruned = prune(&mut *copy.connection.lock().await, ids, experiment).await;
        pruned.map_err(|error| StoreError::new(path, error))?;
        copy.close().await
    }
}

async fn prune(
    db: &mut SqliteConnection,
    ids: &[String],
    experiment: Option<&str>,
) -> Result<(), sqlx::Error> {
    sqlx::raw_sql("PRAGMA foreign_keys = OFF; BEGIN").execute(&mut *db).await?;
    sqlx::query(LIST_KEPT).bind(json!(ids).to_string()).execute(&mut *db).await?;
    sqlx::query(DELETE_FROM_EXPERIMENTS).bind(experiment).execute(&mut *db).await?;
    let tables: Vec<String> = sqlx::query_scalar(TABLES_OF_MEETINGS).fetch_all(&mut *db).await?;
    for table in tables {
        let delete = format!("DELETE FROM main.{table} WHERE meeting_id NOT IN kept");
        sqlx::raw_sql(AssertSqlSafe(delete)).execute(&mut *db).await?;
    }
    let unused = [
        DELETE_UNUSED_FACTORS,
        DELETE_UNUSED_EXPERIMENTS,
        DELETE_UNUSED_SETUPS,
        DELETE_UNUSED_KEYS,
        DELETE_UNUSED_OUTCOMES,
        DELETE_UNUSED_SATISFACTION,
    ];
    // Rebuilding the file leaves nothing of the deleted rows in its free pages.
    for statement in unused.into_iter().chain([DELETE_LOCAL, "COMMIT", "VACUUM"]) {
        sqlx::raw_sql(statement).execute(&mut *db).await?;
    }
    Ok(())
}
