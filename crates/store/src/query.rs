//! A user's own query.

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

use crate::error::Fault;
use crate::{Cell, Column, Store, StoreError, select};

const STEPS_BETWEEN_CHECKS: i32 = 100_000;

impl Store {
    /// Runs a user's query on a separate, read-only connection. The query is interrupted once
    /// `should_continue` returns false.
    #[doc(hidden)]
    pub async fn query(
        &self,
        sql: &str,
        parameters: &[Cell],
        should_continue: impl FnMut() -> bool + Send + 'static,
    ) -> Result<Vec<Column>, StoreError> {
        let read = async {
            if sql.contains('\0') {
                return Err(Fault::Query("has a NUL character; remove it".into()));
            }
            let options = SqliteConnectOptions::new().filename(&*self.path).read_only(true);
            let mut db =
                options.row_buffer_size(2048).disable_statement_logging().connect().await?;
            db.lock_handle().await?.set_progress_handler(STEPS_BETWEEN_CHECKS, should_continue);
            let columns = select::columns(&mut db, sql, parameters).await;
            db.close().await?;
            columns
        };
        read.await.map_err(|fault| StoreError::new(&self.path, fault))
    }
}
