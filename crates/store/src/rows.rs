//! Rows that are waiting to be written. Each statement costs a round trip to SQLite's thread, so
//! the rows for one statement are sent together, even if they belong to different meetings.

use std::collections::BTreeMap;

use sqlx::{AssertSqlSafe, SqliteConnection};

use crate::cell::Cell;
use crate::error::Fault;
use crate::statements::{Row, Statement};

/// Rows are sent in batches of only these sizes, so that the prepared statements fit in the cache.
const ROWS_AT_ONCE: [usize; 5] = [64, 16, 4, 2, 1];

#[derive(Default)]
pub(crate) struct Rows(Vec<Row>);

/// Adds a row to `rows`, as in `row!(rows, Claim { meeting_id: id, owner: name })`.
macro_rules! row {
    ($rows:expr, $statement:ident { $($column:ident: $value:expr),+ $(,)? }) => {{
        let values = $crate::statements::values::$statement {
            $($column: $crate::cell::ToCell::to_cell(&$value)),+
        };
        $rows.push(values.into())
    }};
}
pub(crate) use row;

impl Rows {
    pub(crate) fn push(&mut self, row: Row) {
        self.0.push(row);
    }

    pub(crate) async fn write(all: &[&Self], db: &mut SqliteConnection) -> Result<(), Fault> {
        let mut by_statement = BTreeMap::<Statement, Vec<&[Cell]>>::new();
        for Row { statement, cells } in all.iter().flat_map(|rows| &rows.0) {
            by_statement.entry(*statement).or_default().push(cells);
        }
        for (statement, rows) in by_statement {
            let mut rest = &rows[..];
            while let Some(size) = ROWS_AT_ONCE.into_iter().find(|size| *size <= rest.len()) {
                write_together(statement, rest.split_off(..size).unwrap_or_default(), db).await?;
            }
        }
        Ok(())
    }
}

async fn write_together(
    statement: Statement,
    rows: &[&[Cell]],
    db: &mut SqliteConnection,
) -> Result<(), Fault> {
    let query = sqlx::query(AssertSqlSafe(statement.sql(rows.len())));
    let query = rows.iter().copied().flatten().fold(query, |query, cell| cell.bind_to(query));
    let Err(error) = query.execute(db).await else { return Ok(()) };
    // If the meeting or its next event is there already, someone else wrote it. A duplicate in any
    // other table says nothing about other processes, and is reported in SQLite's own words.
    let shows_another_writer = matches!(statement, Statement::Meeting | Statement::Event)
        && error.as_database_error().is_some_and(|error| error.is_unique_violation());
    Err(if shows_another_writer { Fault::Contended } else { error.into() })
}
