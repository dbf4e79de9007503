//! Rows that wait to be written. Each statement costs a trip to SQLite's thread, so rows of one kind
//! go together, whichever meeting they are of.

use std::collections::BTreeMap;

use sqlx::{AssertSqlSafe, SqliteConnection};

use crate::Cell;
use crate::statements::Statement;

/// Statements come in few sizes, so that they stay prepared.
const ROWS_AT_ONCE: [usize; 5] = [64, 16, 4, 2, 1];

#[derive(Default)]
pub(crate) struct Rows(Vec<(Statement, Vec<Cell>)>);

/// Adds a row to `rows`.
macro_rules! row {
    ($rows:expr, $statement:ident $(, $value:expr)* $(,)?) => {{
        let cells = vec![$($crate::rows::ToCell::to_cell(&$value)),*];
        $rows.push($crate::statements::Statement::$statement, cells)
    }};
}
pub(crate) use row;

impl Rows {
    pub(crate) fn push(&mut self, statement: Statement, cells: Vec<Cell>) {
        self.0.push((statement, cells));
    }

    pub(crate) async fn write(all: &[&Self], db: &mut SqliteConnection) -> Result<(), sqlx::Error> {
        let mut by_statement = BTreeMap::<Statement, Vec<&[Cell]>>::new();
        for (statement, cells) in all.iter().flat_map(|rows| &rows.0) {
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
) -> Result<(), sqlx::Error> {
    let one = format!("({}?)", "?,".repeat(rows[0].len() - 1));
    let values = format!("VALUES {}", vec![&*one; rows.len()].join(","));
    let query = sqlx::query(AssertSqlSafe(statement.sql().replace("ROWS", &values)));
    let query = rows.iter().copied().flatten().fold(query, |query, cell| cell.bind_to(query));
    query.execute(db).await.map(drop)
}

pub(crate) trait ToCell {
    fn to_cell(&self) -> Cell;
}

macro_rules! whole_numbers {
    ($($type:ty),+) => {$(
        impl ToCell for $type {
            fn to_cell(&self) -> Cell {
                Cell::Whole(i64::try_from(i128::from(*self)).unwrap_or(i64::MAX))
            }
        }
    )+};
}
whole_numbers!(bool, u8, u16, u32, u64, i32, i64);

impl ToCell for f64 {
    fn to_cell(&self) -> Cell {
        Cell::Real(*self)
    }
}

impl ToCell for str {
    fn to_cell(&self) -> Cell {
        Cell::Text(self.into())
    }
}

impl ToCell for String {
    fn to_cell(&self) -> Cell {
        self.as_str().to_cell()
    }
}

impl<T: ToCell + ?Sized> ToCell for &T {
    fn to_cell(&self) -> Cell {
        (**self).to_cell()
    }
}

impl<T: ToCell> ToCell for Option<T> {
    fn to_cell(&self) -> Cell {
        self.as_ref().map_or(Cell::Null, T::to_cell)
    }
}
