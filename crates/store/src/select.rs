//! Any query, as columns, for the analytics.

use std::sync::Arc;

use futures_util::TryStreamExt;
use sqlx::{
    AssertSqlSafe, Column as _, Executor, Row, SqlSafeStr, SqliteConnection, Statement, TypeInfo,
    ValueRef,
};

use crate::error::Fault;
use crate::{Store, StoreError};

#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    Null,
    Whole(i64),
    Real(f64),
    Text(Arc<str>),
}

#[derive(Debug, Clone)]
pub struct Column {
    pub name: String,
    /// `INTEGER`, `REAL` or `TEXT`; `NULL` for a computed column.
    pub declared: String,
    pub cells: Vec<Cell>,
}

impl Store {
    /// `sql` is the caller's own; whatever a user gave goes in `parameters`.
    #[doc(hidden)]
    pub async fn select(&self, sql: &str, parameters: &[&str]) -> Result<Vec<Column>, StoreError> {
        let parameters: Vec<Cell> =
            parameters.iter().map(|text| Cell::Text((*text).into())).collect();
        let columns = columns(&mut *self.connection.lock().await, sql, &parameters).await;
        columns.map_err(|error| StoreError::new(&self.path, error))
    }
}

impl Cell {
    pub(crate) fn bind_to<'q>(&self, query: SqliteQuery<'q>) -> SqliteQuery<'q> {
        match self {
            Self::Null => query.bind(None::<i64>),
            Self::Whole(number) => query.bind(number),
            Self::Real(number) => query.bind(number),
            Self::Text(text) => query.bind(text.clone()),
        }
    }
}

type SqliteQuery<'q> = sqlx::query::Query<'q, sqlx::Sqlite, sqlx::sqlite::SqliteArguments>;

pub(crate) async fn columns(
    connection: &mut SqliteConnection,
    sql: &str,
    parameters: &[Cell],
) -> Result<Vec<Column>, Fault> {
    let statement = connection.prepare(AssertSqlSafe(sql).into_sql_str()).await?;
    let (wanted, given) =
        (statement.parameters().and_then(|count| count.right()).unwrap_or(0), parameters.len());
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
