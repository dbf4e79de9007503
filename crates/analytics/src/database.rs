//! A connection that only reads, and gives the result of a query as a Polars frame.
//!
//! The store's own connection passes each value between threads, which for the millions of values in a
//! large report takes longer than the queries do.

use std::path::Path;
use std::time::Duration;

use polars::prelude::{
    ChunkedBuilder, Column, DataFrame, Float64Type, Int32Type, IntoColumn, PrimitiveChunkedBuilder,
    StringChunkedBuilder,
};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Params, Row};

use crate::Result;

const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) struct Database(pub Connection);

/// A query, and the types of its columns. A column that is in neither list holds small whole numbers.
pub(crate) struct Query {
    pub sql: &'static str,
    pub texts: &'static [&'static str],
    pub reals: &'static [&'static str],
}

enum ColumnBuilder {
    Whole(PrimitiveChunkedBuilder<Int32Type>),
    Real(PrimitiveChunkedBuilder<Float64Type>),
    Text(StringChunkedBuilder),
}

impl Database {
    /// Everything that it reads is from one snapshot, even while a run is writing.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        // The path is made absolute, so that SQLite cannot read it as a URI.
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.execute_batch("PRAGMA cache_size = -4096; PRAGMA temp_store = MEMORY; BEGIN")?;
        Ok(Self(connection))
    }

    pub(crate) fn rows<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.0.prepare(sql)?;
        Ok(statement.query_map(parameters, read)?.collect::<rusqlite::Result<_>>()?)
    }

    /// The first column of each row.
    pub(crate) fn texts(&self, sql: &str, parameters: impl Params) -> Result<Vec<String>> {
        self.rows(sql, parameters, |row| row.get(0))
    }

    /// A query is given only as many of `parameters` as it takes.
    pub(crate) fn frame(&self, query: &Query, parameters: &[&str]) -> Result<DataFrame> {
        let mut statement = self.0.prepare(query.sql)?;
        let builder = |name: &str| {
            if query.texts.contains(&name) {
                ColumnBuilder::Text(StringChunkedBuilder::new(name.into(), 0))
            } else if query.reals.contains(&name) {
                ColumnBuilder::Real(PrimitiveChunkedBuilder::new(name.into(), 0))
            } else {
                ColumnBuilder::Whole(PrimitiveChunkedBuilder::new(name.into(), 0))
            }
        };
        let mut builders: Vec<_> = statement.column_names().map(builder).collect();
        let parameters = parameters.iter().take(statement.parameter_count());
        let mut rows = statement.query(rusqlite::params_from_iter(parameters))?;
        while let Some(row) = rows.next()? {
            for (at, builder) in builders.iter_mut().enumerate() {
                builder.push(row.get_ref(at)?);
            }
        }
        Ok(DataFrame::new_infer_height(builders.into_iter().map(ColumnBuilder::finish).collect())?)
    }
}

impl ColumnBuilder {
    fn push(&mut self, value: ValueRef) {
        match self {
            Self::Whole(builder) => {
                builder.append_option(value.as_i64().ok().and_then(|whole| whole.try_into().ok()));
            }
            Self::Real(builder) => {
                let whole = || value.as_i64().ok().map(|whole| whole as f64);
                builder.append_option(value.as_f64().ok().or_else(whole));
            }
            Self::Text(builder) => builder.append_option(value.as_str().ok()),
        }
    }

    fn finish(self) -> Column {
        match self {
            Self::Whole(builder) => builder.finish().into_column(),
            Self::Real(builder) => builder.finish().into_column(),
            Self::Text(builder) => builder.finish().into_column(),
        }
    }
}
