//! Runs any query, and returns its result by column, as the analytics need it.

use futures_util::TryStreamExt;
use sqlx::{
    AssertSqlSafe, Column as _, Executor, Row, SqlSafeStr, SqliteConnection, Statement, TypeInfo,
    ValueRef,
};

use crate::cell::Cell;
use crate::error::Fault;
use crate::{Store, StoreError};

/// One column of a query's result.
#[derive(Debug, Clone)]
pub struct Column {
    /// Its name in the query.
    pub name: String,
    /// Its type in the schema: `INTEGER`, `REAL` or `TEXT`, or `NULL` for a computed column.
    pub declared: String,
    /// Its value in each row.
    pub cells: Vec<Cell>,
}

impl Store {
    /// Runs a query on the store's own connection. `sql` is trusted, so anything that came from a
    /// user must go in `parameters`.
    #[doc(hidden)]
    pub async fn select(&self, sql: &str, parameters: &[&str]) -> Result<Vec<Column>, StoreError> {
        let parameters: Vec<Cell> =
            parameters.iter().map(|text| Cell::Text((*text).into())).collect();
        let columns = columns(&mut *self.connection.lock().await, sql, &parameters).await;
        columns.map_err(|error| StoreError::new(&self.path, error))
    }
}

pub(crate) async fn columns(
    connection: &mut SqliteConnection,
    sql: &str,
    parameters: &[Cell],
) -> Result<Vec<Column>, Fault> {
    let statement = connection.prepare(AssertSqlSafe(sql).into_sql_str()).await?;
    let wanted = statement.parameters().and_then(|count| count.right()).unwrap_or(0);
    let given = parameters.len();
    if given != wanted {
        return Err(Fault::Query(format!("takes {wanted} parameters, and was given {given}")));
    }
    let column = |of: &sqlx::sqlite::SqliteColumn| Column {
        name: of.name().into(),
        declared: of.type_info().name().into(),
        cells: Vec::new(),
    };
    let mut columns: Vec<Column> = statement.columns().iter().map(column).collect();
    let query =
        parameters.iter().fold(statement.query(), |query, parameter| parameter.bind_to(query));
    let mut rows = query.fetch(&mut *connection);
    while let Some(row) = rows.try_next().await? {
        for (at, column) in columns.iter_mut().enumerate() {
            let value = row.try_get_raw(at)?;
            column.cells.push(match value.type_info().name() {
                _ if value.is_null() => Cell::Null,
                "INTEGER" => Cell::Whole(row.try_get_unchecked(at)?),
                "REAL" => Cell::Real(row.try_get_unchecked(at)?),
                _ => Cell::Text(row.try_get_unchecked::<&str, _>(at)?.into()),
            });
        }
    }
    Ok(columns)
}
