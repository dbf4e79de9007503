//! Joining shards into one database.

use std::path::{Path, PathBuf};

use serde::Serialize;
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};

use crate::error::Fault;
use crate::shards::refuse_if_taken;
use crate::{JournalMode, Store, StoreError};

/// Their rows are only ever added to. Every other table of a meeting is derived from its log.
const UNITED: [&str; 7] = [
    "setups",
    "shards",
    "experiments",
    "factors",
    "experiment_meetings",
    "human_ratings",
    "template_folders",
];

const SOURCE: &str = "
    SELECT plan, experiment, (SELECT design FROM experiment_meetings m WHERE m.experiment = e.experiment) AS design
    FROM shards LEFT JOIN experiments e";

const DIVERGED: &str = "
    SELECT meeting_id FROM shard.meetings CROSS JOIN main.meetings USING (meeting_id)
    CROSS JOIN shard.events s USING (meeting_id) CROSS JOIN main.events m USING (meeting_id, seq)
    WHERE s.data != m.data LIMIT 1";

const NEWER: &str = "
    CREATE TEMP TABLE newer AS SELECT meeting_id FROM shard.meetings s
    WHERE NOT EXISTS (SELECT 1 FROM main.meetings WHERE meeting_id = s.meeting_id)
       OR (SELECT max(seq) FROM shard.events WHERE meeting_id = s.meeting_id)
          > (SELECT coalesce(max(seq), 0) FROM main.events WHERE meeting_id = s.meeting_id)";

const COUNTS: &str = "
    SELECT (SELECT sum(meetings) FROM shard.shards) AS meetings, (SELECT count(*) FROM newer) AS copied,
           count(*) AS finished
    FROM shard.meetings CROSS JOIN main.meetings m USING (meeting_id)
    WHERE m.status = 'finished' AND m.parent_id ISNULL";

/// What one file gave to a merge.
#[derive(Debug, Clone, Serialize, sqlx::FromRow)]
#[non_exhaustive]
pub struct Merged {
    /// Those planned for it.
    pub meetings: u64,
    pub finished: u64,
    /// Those that were new, or had gone further.
    pub copied: u64,
}

impl Store {
    /// Opens `path`, and brings into it whatever it lacks of each shard. Unless all are of one plan,
    /// nothing is written.
    pub async fn merge(
        shards: &[PathBuf],
        path: &Path,
        mode: Option<JournalMode>,
    ) -> Result<(Self, Vec<Merged>), StoreError> {
        let sources = sources(shards, path).await?;
        let store = Self::open_in(path, mode).await?;
        // An empty shard does not know its design.
        let Some(source) = sources.iter().max_by_key(|source| source.design.is_some()) else {
            return Ok((store, Vec::new()));
        };
        let mut merged = Vec::new();
        for shard in shards {
            let taken = take_in(&mut *store.connection.lock().await, shard, source).await;
            merged.push(taken.map_err(|fault| StoreError::new(path, fault))?);
        }
        Ok((store, merged))
    }
}

/// What a shard is a part of.
#[derive(sqlx::FromRow)]
struct Source {
    plan: String,
    experiment: Option<String>,
    design: Option<String>,
}

/// Opening each shard also brings it up to this release's tables.
async fn sources(shards: &[PathBuf], target: &Path) -> Result<Vec<Source>, StoreError> {
    let mut sources: Vec<Source> = Vec::new();
    for path in shards {
        let store = Store::open_existing(path).await?;
        let own = sqlx::query_as::<_, Source>(SOURCE);
        let own = own.fetch_optional(&mut *store.connection.lock().await).await;
        store.close().await?;
        let fault = match own {
            _ if path.canonicalize().ok() == target.canonicalize().ok() => Fault::MergesItself,
            Err(error) => error.into(),
            Ok(None) => Fault::NoShard,
            Ok(Some(own)) if sources.first().is_none_or(|first| first.plan == own.plan) => {
                sources.push(own);
                continue;
            }
            Ok(Some(_)) => Fault::OtherPlan(shards[0].display().to_string()),
        };
        return Err(StoreError::new(path, fault));
    }
    Ok(sources)
}

async fn take_in(
    connection: &mut SqliteConnection,
    shard: &Path,
    source: &Source,
) -> Result<Merged, Fault> {
    // Absolute, so that no name is read as a URI.
    let file = std::path::absolute(shard).map_err(|_| Fault::Missing)?;
    let attach = sqlx::query("ATTACH ? AS shard").bind(file.to_string_lossy());
    attach.execute(&mut *connection).await?;
    let merged = copy(connection, shard, source).await?;
    sqlx::raw_sql("DROP TABLE newer; DETACH shard").execute(connection).await?;
    Ok(merged)
}

async fn copy(
    connection: &mut SqliteConnection,
    shard: &Path,
    source: &Source,
) -> Result<Merged, Fault> {
    // Not IMMEDIATE, which would lock a running task out of its shard. The first write locks ours.
    let mut db = connection.begin().await?;
    let begin = "PRAGMA defer_foreign_keys = ON; DELETE FROM main.shards WHERE 0";
    sqlx::raw_sql(begin).execute(&mut *db).await?;
    let experiment = source.experiment.as_deref().map(|name| (name, source.design.as_deref()));
    refuse_if_taken(&mut db, &source.plan, experiment).await?;
    if let Some(id) = sqlx::query_scalar(DIVERGED).fetch_optional(&mut *db).await? {
        return Err(Fault::Diverged(id, shard.display().to_string()));
    }
    let tables = "SELECT t.name FROM main.sqlite_schema t, pragma_table_info(t.name) c
                  WHERE t.type = 'table' AND c.name = 'meeting_id' AND t.name != 'claims' ORDER BY t.rowid";
    let tables: Vec<String> = sqlx::query_scalar(tables).fetch_all(&mut *db).await?;
    let unite = |table| format!("INSERT OR IGNORE INTO main.{table} SELECT * FROM shard.{table};");
    let replace = |table| {
        format!(
            "DELETE FROM main.{table} WHERE meeting_id IN newer;
             INSERT INTO main.{table} SELECT * FROM shard.{table} WHERE meeting_id IN newer;"
        )
    };
    let derived = tables.iter().filter(|table| !UNITED.contains(&table.as_str()));
    let script: String = UNITED.map(unite).into_iter().chain(derived.map(replace)).collect();
    sqlx::raw_sql(AssertSqlSafe(format!("{NEWER}; {script}"))).execute(&mut *db).await?;
    let merged = sqlx::query_as(COUNTS).fetch_one(&mut *db).await?;
    db.commit().await?;
    Ok(merged)
}
