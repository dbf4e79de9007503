//! Reads a database as another program would.

use std::path::Path;

use sqlx::sqlite::{SqliteConnectOptions, SqliteRow};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Row};

/// Runs SQL on a connection of its own, creating the file if there is none. It returns a line for
/// each row, with `|` between the cells.
pub async fn sql(path: &Path, query: &str) -> String {
    let options = SqliteConnectOptions::new().filename(path).create_if_missing(true);
    let mut db = options.connect().await.expect("a database");
    let rows = sqlx::raw_sql(AssertSqlSafe(query)).fetch_all(&mut db).await.expect(query);
    db.close().await.expect("a clean close");
    let line = |row: &SqliteRow| {
        let cell = |at| row.get_unchecked::<Option<String>, _>(at).unwrap_or("NULL".into());
        (0..row.len()).map(cell).collect::<Vec<_>>().join("|")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
