//! Joining shards into one database.

use std::path::{Path, PathBuf};

use serde::Serialize;
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};

use crate::error::Fault;
use crate::shards::refuse_if_taken;
use crate::sql::sql;
use crate::{JournalMode, Store, StoreError};

/// The tables whose rows are only ever added, so a merge takes their union. Every other table with
/// a `meeting_id` is derived from the log, so a meeting's rows there are replaced as a whole.
const APPEND_ONLY_TABLES: [&str; 10] = [
    "observed_outcomes",
    "observed_satisfaction",
    "setups",
    "setup_keys",
    "shards",
    "experiments",
    "factors",
    "experiment_meetings",
    "human_ratings",
    "template_folders",
];

sql! {
    READ_ORIGIN = "SELECT plan, experiment,
            (SELECT design FROM experiment_meetings m WHERE m.experiment = e.experiment) AS design
        FROM shards LEFT JOIN experiments e";
    /// Deletes nothing, but takes the write lock on the target alone.
    LOCK_TARGET = "DELETE FROM main.shards WHERE 0";
    FIND_DIVERGED = "SELECT meeting_id FROM shard.meetings CROSS JOIN main.meetings USING (meeting_id)
        CROSS JOIN shard.events s USING (meeting_id) CROSS JOIN main.events m USING (meeting_id, seq)
        WHERE s.data != m.data LIMIT 1";
    /// Lists the meetings that the target lacks, or of which it has a shorter log.
    LIST_NEWER = "CREATE TEMP TABLE newer AS SELECT meeting_id FROM shard.meetings s
        WHERE NOT EXISTS (SELECT 1 FROM main.meetings WHERE meeting_id = s.meeting_id)
           OR (SELECT max(seq) FROM shard.events WHERE meeting_id = s.meeting_id)
              > (SELECT coalesce(max(seq), 0) FROM main.events WHERE meeting_id = s.meeting_id)";
    LIST_COLUMNS = r#"SELECT t.name, group_concat('"' || c.name || '"', ', '), max(c.name = 'meeting_id')
        FROM main.sqlite_schema t, pragma_table_info(t.name, 'main') c
        WHERE t.type = 'table' AND t.name != 'claims' GROUP BY t.rowid ORDER BY t.rowid"#;
    COUNT_MERGED = "SELECT (SELECT sum(meetings) FROM shard.shards) AS meetings,
            (SELECT count(*) FROM newer) AS copied, count(*) AS finished
        FROM shard.meetings CROSS JOIN main.meetings m USING (meeting_id)
        WHERE m.status = 'finished' AND m.parent_id ISNULL";
}

/// What one file gave to a merge.
#[derive(Debug, Clone, Serialize, sqlx::FromRow)]
#[non_exhaustive]
pub struct Merged {
    /// How many meetings the shard was to run.
    pub meetings: u64,
    /// How many of them have finished.
    pub finished: u64,
    /// How many were copied, because the target lacked them or had a shorter log.
    pub copied: u64,
}

impl Store {
    /// Opens `path`, and copies into it whatever it lacks of each shard. Nothing is written unless
    /// all the shards belong to one plan.
    pub async fn merge(
        shards: &[PathBuf],
        path: &Path,
        mode: Option<JournalMode>,
    ) -> Result<(Self, Vec<Merged>), StoreError> {
        let origins = origins(shards, path).await?;
        let store = Self::open_in(path, mode).await?;
        // An empty shard does not know its design.
        let Some(origin) = origins.iter().max_by_key(|origin| origin.design.is_some()) else {
            return Ok((store, Vec::new()));
        };
        let mut merged = Vec::new();
        for shard in shards {
            let counts = attach_and_copy(&mut *store.connection.lock().await, shard, origin).await;
            merged.push(counts.map_err(|fault| StoreError::new(path, fault))?);
        }
        Ok((store, merged))
    }
}

/// The plan and the experiment that a shard is a part of.
#[derive(sqlx::FromRow)]
struct Origin {
    plan: String,
    experiment: Option<String>,
    design: Option<String>,
}

/// Reads and checks each shard's origin. Opening a shard also migrates it to this release's schema.
async fn origins(shards: &[PathBuf], target: &Path) -> Result<Vec<Origin>, StoreError> {
    let mut origins: Vec<Origin> = Vec::new();
    for path in shards {
        let store = Store::open_existing(path).await?;
        let own = sqlx::query_as::<_, Origin>(READ_ORIGIN);
        let own = own.fetch_optional(&mut *store.connection.lock().await).await;
        store.close().await?;
        let fault = match own {
            _ if path.canonicalize().ok() == target.canonicalize().ok() => Fault::MergesItself,
            Err(error) => error.into(),
            Ok(None) => Fault::NoShard,
            Ok(Some(own)) if origins.first().is_none_or(|first| first.plan == own.plan) => {
                origins.push(own);
                continue;
            }
            Ok(Some(_)) => Fault::OtherPlan(shards[0].display().to_string()),
        };
        return Err(StoreError::new(path, fault));
    }
    Ok(origins)
}

async fn attach_and_copy(
    connection: &mut SqliteConnection,
    shard: &Path,
    origin: &Origin,
) -> Result<Merged, Fault> {
    // The path is made absolute, so that SQLite cannot read it as a URI.
    let file = std::path::absolute(shard).map_err(|_| Fault::Missing)?;
    let attach = sqlx::query("ATTACH ? AS shard").bind(file.to_string_lossy());
    attach.execute(&mut *connection).await?;
    let merged = copy(connection, shard, origin).await?;
    sqlx::raw_sql("DROP TABLE newer; DETACH shard").execute(connection).await?;
    Ok(merged)
}

async fn copy(
    connection: &mut SqliteConnection,
    shard: &Path,
    origin: &Origin,
) -> Result<Merged, Fault> {
    // `BEGIN IMMEDIATE` would also lock the shard, whose task may still be running.
    let mut db = connection.begin().await?;
    sqlx::raw_sql("PRAGMA defer_foreign_keys = ON").execute(&mut *db).await?;
    sqlx::raw_sql(LOCK_TARGET).execute(&mut *db).await?;
    let experiment = origin.experiment.as_deref().map(|name| (name, origin.design.as_deref()));
    refuse_if_taken(&mut db, &origin.plan, experiment).await?;
    if let Some(id) = sqlx::query_scalar(FIND_DIVERGED).fetch_optional(&mut *db).await? {
        return Err(Fault::Diverged(id, shard.display().to_string()));
    }
    sqlx::raw_sql(LIST_NEWER).execute(&mut *db).await?;
    let script = copying_statements(&mut db).await?.join(";");
    sqlx::raw_sql(AssertSqlSafe(script)).execute(&mut *db).await?;
    let merged = sqlx::query_as(COUNT_MERGED).fetch_one(&mut *db).await?;
    db.commit().await?;
    Ok(merged)
}

/// The statements that copy the attached shard. They are built from the schema, so that a new table
/// or column is merged too. They name the columns, so the two files may order them differently.
pub(crate) async fn copying_statements(db: &mut SqliteConnection) -> Result<Vec<String>, Fault> {
    let tables: Vec<(String, String, bool)> = sqlx::query_as(LIST_COLUMNS).fetch_all(db).await?;
    let mut statements = Vec::new();
    for (table, columns, has_meeting_id) in tables {
        let rows = format!("({columns}) SELECT {columns} FROM shard.{table}");
        if APPEND_ONLY_TABLES.contains(&table.as_str()) {
            statements.push(format!("INSERT OR IGNORE INTO main.{table} {rows}"));
        } else if has_meeting_id {
            statements.push(format!("DELETE FROM main.{table} WHERE meeting_id IN newer"));
            statements.push(format!("INSERT INTO main.{table} {rows} WHERE meeting_id IN newer"));
        }
    }
    Ok(statements)
}
