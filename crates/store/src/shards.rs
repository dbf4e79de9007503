//! Which parts of a plan a database holds.

use sqlx::{Connection, SqliteConnection};

use crate::error::Fault;
use crate::sql::sql;
use crate::{Store, StoreError};

sql! {
    INSERT_IF_EMPTY = "INSERT INTO shards (plan, shard, shards, meetings) SELECT ?, ?, ?, ?
        WHERE NOT EXISTS (SELECT 1 FROM shards UNION ALL SELECT 1 FROM meetings)";
    LIST_SHARDS = "SELECT plan, shard, shards, meetings FROM shards ORDER BY plan, shard";
    IS_TAKEN = "SELECT EXISTS (SELECT 1 FROM main.shards WHERE plan != ?1)
        OR EXISTS (SELECT 1 FROM main.experiments WHERE experiment = ?2
                      AND NOT EXISTS (SELECT 1 FROM main.shards))
        OR EXISTS (SELECT 1 FROM main.experiment_meetings WHERE experiment = ?2 AND design != ?3)";
}

/// One part of a plan, which one task runs into a database of its own.
#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct ShardRow {
    /// Identifies the whole plan, and the number of its shards.
    pub plan: String,
    /// Which part this is, from 0.
    pub shard: u32,
    /// How many parts the plan has.
    pub shards: u32,
    /// How many meetings this part has.
    pub meetings: u64,
}

impl Store {
    /// Marks the file as this shard's. It refuses a file that holds anything else, so that two
    /// tasks never write to one file.
    #[doc(hidden)]
    pub async fn begin_shard(&self, shard: &ShardRow) -> Result<(), StoreError> {
        self.try_begin_shard(shard).await.map_err(|fault| StoreError::new(&self.path, fault))
    }

    async fn try_begin_shard(&self, row: &ShardRow) -> Result<(), Fault> {
        let mut connection = self.connection.lock().await;
        let mut db = connection.begin_with("BEGIN IMMEDIATE").await?;
        let insert = sqlx::query(INSERT_IF_EMPTY).bind(&row.plan).bind(row.shard).bind(row.shards);
        insert.bind(row.meetings.cast_signed()).execute(&mut *db).await?;
        let held: Vec<ShardRow> = sqlx::query_as(LIST_SHARDS).fetch_all(&mut *db).await?;
        if !held.contains(row) {
            return Err(Fault::NotThisShard(format!("{}/{} of this plan", row.shard, row.shards)));
        }
        Ok(db.commit().await?)
    }

    /// Refuses a file that holds only some shards of a plan, because any other meeting that was run
    /// there would be merged as if it belonged to them.
    #[doc(hidden)]
    pub async fn refuse_if_partial(&self) -> Result<(), StoreError> {
        let is_whole = self.missing_shards().await?.is_empty();
        is_whole.then_some(()).ok_or_else(|| StoreError::new(&self.path, Fault::Partial))
    }

    /// Refuses a file into which the shards of `plan` could not be merged. `experiment` is the name
    /// and the design of their experiment.
    #[doc(hidden)]
    pub async fn refuse_if_taken(
        &self,
        plan: &str,
        experiment: Option<(&str, Option<&str>)>,
    ) -> Result<(), StoreError> {
        let checked = refuse_if_taken(&mut *self.connection.lock().await, plan, experiment).await;
        checked.map_err(|fault| StoreError::new(&self.path, fault))
    }

    async fn shards(&self) -> Result<Vec<ShardRow>, StoreError> {
        let query = sqlx::query_as(LIST_SHARDS);
        let rows = query.fetch_all(&mut *self.connection.lock().await).await;
        rows.map_err(|error| StoreError::new(&self.path, error))
    }

    /// The numbers of the shards that belong with those that it holds, and are not in it.
    pub async fn missing_shards(&self) -> Result<Vec<u32>, StoreError> {
        let held = self.shards().await?;
        let all = 0..held.first().map_or(0, |row| row.shards);
        Ok(all.filter(|shard| held.binary_search_by_key(shard, |row| row.shard).is_err()).collect())
    }
}

/// A file is taken if it holds another plan's shards, if the experiment was run there without
/// shards, or if the experiment has been run there with another design since.
pub(crate) async fn refuse_if_taken(
    db: &mut SqliteConnection,
    plan: &str,
    experiment: Option<(&str, Option<&str>)>,
) -> Result<(), Fault> {
    let query = sqlx::query_scalar(IS_TAKEN);
    let (name, design) = experiment.unzip();
    let is_taken = query.bind(plan).bind(name).bind(design.flatten()).fetch_one(db).await?;
    if is_taken { Err(Fault::HoldsOtherPlan) } else { Ok(()) }
}
