//! Which parts of a plan a database holds.

use sqlx::{Connection, SqliteConnection};

use crate::error::Fault;
use crate::{Store, StoreError};

#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct ShardRow {
    /// Identifies the whole plan, and the number of its shards.
    pub plan: String,
    pub shard: u32,
    pub shards: u32,
    pub meetings: u64,
}

impl Store {
    /// Refuses a file that holds anything else, so that no two tasks write to one.
    #[doc(hidden)]
    pub async fn begin_shard(&self, shard: &ShardRow) -> Result<(), StoreError> {
        self.try_begin_shard(shard).await.map_err(|fault| StoreError::new(&self.path, fault))
    }

    async fn try_begin_shard(&self, row: &ShardRow) -> Result<(), Fault> {
        let mut connection = self.connection.lock().await;
        let mut db = connection.begin_with("BEGIN IMMEDIATE").await?;
        let insert = "INSERT INTO shards SELECT ?, ?, ?, ?
                      WHERE NOT EXISTS (SELECT 1 FROM shards UNION ALL SELECT 1 FROM meetings)";
        let insert = sqlx::query(insert).bind(&row.plan).bind(row.shard).bind(row.shards);
        insert.bind(row.meetings.cast_signed()).execute(&mut *db).await?;
        let held: Vec<ShardRow> =
            sqlx::query_as("SELECT * FROM shards").fetch_all(&mut *db).await?;
        if !held.contains(row) {
            return Err(Fault::NotThisShard(format!("{}/{} of this plan", row.shard, row.shards)));
        }
        Ok(db.commit().await?)
    }

    /// Other meetings in a shard would be merged as if they were its own.
    #[doc(hidden)]
    pub async fn refuse_if_partial(&self) -> Result<(), StoreError> {
        let is_whole = self.missing_shards().await?.is_empty();
        is_whole.then_some(()).ok_or_else(|| StoreError::new(&self.path, Fault::Partial))
    }

    /// Whether shards of `plan` could be merged into it. An experiment is a name and a design.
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
        let query = sqlx::query_as("SELECT * FROM shards");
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

/// The shards' experiment may have been run here before the first merge, or planned anew since.
pub(crate) async fn refuse_if_taken(
    db: &mut SqliteConnection,
    plan: &str,
    experiment: Option<(&str, Option<&str>)>,
) -> Result<(), Fault> {
    let query = sqlx::query_scalar(
        "SELECT EXISTS (SELECT 1 FROM main.shards WHERE plan != ?1)
             OR EXISTS (SELECT 1 FROM main.experiments WHERE experiment = ?2
                           AND NOT EXISTS (SELECT 1 FROM main.shards))
             OR EXISTS (SELECT 1 FROM main.experiment_meetings WHERE experiment = ?2 AND design != ?3)",
    );
    let (name, design) = experiment.unzip();
    let is_taken = query.bind(plan).bind(name).bind(design.flatten()).fetch_one(db).await?;
    if is_taken { Err(Fault::HoldsOtherPlan) } else { Ok(()) }
}
