//! The analysts' tables as files.

use polars::prelude::{DataType, ParquetReader, SerReader};
use tourmeet_analytics::{EXPORT_TABLES, ExportTable};
use tourmeet_runner::Example;

use crate::database::Database;

async fn table(database: &Database, name: &str, ids: &[&str]) -> ExportTable {
    let index = EXPORT_TABLES.iter().position(|table| *table == name).expect("a table");
    let ids = serde_json::json!(ids).to_string();
    ExportTable::read(&database.store, index, &ids).await.expect(name)
}

#[tokio::test]
async fn an_id_that_looks_like_a_number_stays_text_in_a_spreadsheet() {
    let database = Database::new([]).await;
    let plan = database.study(Example::Lisbon.text(), None, &[]).plan(None, None);
    let id = plan.meeting_ids().next().unwrap();
    database.run(plan).await;
    let connection = rusqlite::Connection::open(database.store.path()).unwrap();
    connection.execute("UPDATE meetings SET scenario_id = '0012345678901234'", []).unwrap();
    let mut csv = Vec::new();
    table(&database, "meetings", &[&id]).await.write_csv(&mut csv).unwrap();
    let csv = String::from_utf8(csv).unwrap();
    assert!(csv.contains(",'0012345678901234,") && csv.contains(",is_fork\n"), "{csv}");
}

#[tokio::test]
async fn a_column_with_no_values_keeps_its_type_in_parquet() {
    let database = Database::new([]).await;
    for (name, column, expected) in [
        ("answers", "answer", DataType::String),
        ("advice", "message", DataType::String),
        ("meetings", "parent_id", DataType::String),
        ("meeting_metrics", "cost", DataType::Float64),
    ] {
        let mut file = std::io::Cursor::new(Vec::new());
        table(&database, name, &[]).await.write_parquet(&mut file).unwrap();
        let frame = ParquetReader::new(file).finish().unwrap();
        assert_eq!(frame.column(column).unwrap().dtype(), &expected, "{name}.{column}");
    }
}
