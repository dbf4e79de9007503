//! A user's own query.

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor, SqlSafeStr, Statement};

use crate::error::Fault;
use crate::{Cell, Column, Store, StoreError, select};

const STEPS_BETWEEN_CHECKS: i32 = 100_000;

impl Store {
    /// On a connection that can only read. It is given up once `goes_on` is false.
    #[doc(hidden)]
    pub async fn query(
        &self,
        sql: &str,
        parameters: &[Cell],
        goes_on: impl FnMut() -> bool + Send + 'static,
    ) -> Result<Vec<Column>, StoreError> {
        let read = async {
            if sql.contains('\0') {
                return Err(Fault::Query("has a NUL character; remove it".into()));
            }
            let options = SqliteConnectOptions::new().filename(&*self.path).read_only(true);
            let mut db =
                options.row_buffer_size(2048).disable_statement_logging().connect().await?;
            db.lock_handle().await?.set_progress_handler(STEPS_BETWEEN_CHECKS, goes_on);
            let statement = db.prepare(AssertSqlSafe(sql).into_sql_str()).await?;
            let wanted = statement.parameters().and_then(|count| count.right()).unwrap_or(0);
            let columns = match parameters.len() {
                given if given == wanted => Ok(select::columns(&mut db, sql, parameters).await?),
                given => {
                    Err(Fault::Query(format!("takes {wanted} parameters, and was given {given}")))
                }
            };
            db.close().await?;
            columns
        };
        read.await.map_err(|fault| StoreError::new(&self.path, fault))
    }
}
