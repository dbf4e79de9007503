//! One value in SQLite, and how Rust's values become one.

use std::sync::Arc;

/// One value of a row or of a parameter, in one of SQLite's types.
#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    /// `NULL`.
    Null,
    /// An `INTEGER`. A boolean is 0 or 1.
    Whole(i64),
    /// A `REAL`.
    Real(f64),
    /// `TEXT`.
    Text(Arc<str>),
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
