//! Exports the analysts' tables as CSV or Parquet, which needs Polars.

use std::path::Path;

use serde_json::json;
use tourmeet_analytics::{EXPORT_TABLES, ExportTable};
use tourmeet_runner::names::count;
use tourmeet_runner::{Store, WholeFile};

use crate::args::{Common, ExportFormat};
use crate::output::unwritable;
use crate::{Failure, terminal};

/// Writes a file for each table into `folder`, with the rows of the meetings in `ids`.
pub(super) async fn write_tables(
    store: &Store,
    ids: &[String],
    format: ExportFormat,
    folder: &Path,
    common: &Common,
) -> Result<(), Failure> {
    std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
    let ids = json!(ids).to_string();
    let is_csv = format == ExportFormat::Csv;
    // No table is replaced until all are written, so that a folder never mixes two exports.
    let mut written = Vec::new();
    for (at, name) in EXPORT_TABLES.iter().enumerate() {
        let table = ExportTable::read(store, at, &ids).await?;
        let rows = table.rows();
        let path = folder.join(name).with_extension(if is_csv { "csv" } else { "parquet" });
        let mut file = WholeFile::replacing(&path).map_err(|error| unwritable(&path, error))?;
        if is_csv { table.write_csv(&mut file) } else { table.write_parquet(&mut file) }
            .map_err(|error| unwritable(&path, error))?;
        file.sync().map_err(|error| unwritable(&path, error))?;
        written.push((path, file, rows));
    }
    for (path, file, rows) in written {
        file.finish().map_err(|error| unwritable(&path, error))?;
        terminal::print(&if common.json {
            json!({"path": path.to_string_lossy(), "rows": rows}).to_string()
        } else {
            terminal::inert(&format!("{}: {}", path.display(), count(rows, "row")))
        });
    }
    Ok(())
}
