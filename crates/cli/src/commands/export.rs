use std::path::Path;

use serde_json::json;
use tourmeet_analytics::{EXPORT_TABLES, ExportTable};
use tourmeet_runner::names::count;
use tourmeet_runner::{Record, Store, WholeFile};

use crate::args::{Common, ExportFlags, ExportFormat};
use crate::output::{Output, format_of, unwritable};
use crate::{Failure, terminal};

pub(crate) async fn export(flags: &ExportFlags, common: &Common) -> Result<(), Failure> {
    let store = Store::open_existing(&common.db).await?;
    let written = write(&store, flags, common).await;
    store.close().await?;
    written
}

async fn write(store: &Store, flags: &ExportFlags, common: &Common) -> Result<(), Failure> {
    let (ids, path) = (chosen(store, flags).await?, flags.output.as_deref());
    let refuse = |why: String| Failure::Input(vec![why]);
    let format = flags.format.or(format_of(path)).unwrap_or(ExportFormat::Csv);
    let lines = match (format, &ids[..]) {
        (_, []) => {
            return Err(refuse(format!("{}: has no meetings to export", common.db.display())));
        }
        (ExportFormat::Csv | ExportFormat::Parquet, _) => {
            return tables(store, &ids, format, path.unwrap_or(Path::new("export")), common).await;
        }
        (ExportFormat::Ics, [id]) => {
            let calendar = Record::load(store, id).await?.calendar()?;
            return Output::to(path, &[&common.db])?.write(calendar.trim_end_matches('\n'));
        }
        (ExportFormat::Ics, _) => {
            return Err(refuse(
                "a calendar is of one meeting; give its id, from `tourmeet list`".into(),
            ));
        }
        (ExportFormat::Jsonl, _) => Record::event_lines,
        (ExportFormat::Finetune, _) => Record::training_lines,
        (ExportFormat::Markdown, _) => Record::markdown,
    };
    let (mut output, mut is_empty) = (Output::to(path, &[&common.db])?, true);
    for id in &ids {
        let lines = lines(&Record::load(store, id).await?);
        is_empty &= lines.is_empty();
        lines.iter().try_for_each(|line| output.line(line))?;
    }
    output.finish()?;
    if is_empty && format == ExportFormat::Finetune {
        terminal::tell(
            "note",
            "no model's reply stood in these meetings, and rule-based turns are not exported",
        );
    }
    Ok(())
}

async fn chosen(store: &Store, flags: &ExportFlags) -> Result<Vec<String>, Failure> {
    let mut ids = Vec::new();
    for id in &flags.ids {
        ids.push(Record::load(store, id).await?.row.meeting_id);
    }
    Ok(ExportTable::meetings(store, ids, flags.experiment.as_deref()).await?)
}

async fn tables(
    store: &Store,
    ids: &[String],
    format: ExportFormat,
    folder: &Path,
    common: &Common,
) -> Result<(), Failure> {
    std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
    let (ids, is_csv) = (json!(ids).to_string(), format == ExportFormat::Csv);
    // No table is replaced until all are written, so that a folder never mixes two exports.
    let mut written = Vec::new();
    for (at, name) in EXPORT_TABLES.iter().enumerate() {
        let grain = ExportTable::read(store, at, &ids).await?;
        let rows = grain.rows();
        let path = folder.join(name).with_extension(if is_csv { "csv" } else { "parquet" });
        let mut file = WholeFile::replacing(&path).map_err(|error| unwritable(&path, error))?;
        if is_csv { grain.write_csv(&mut file) } else { grain.write_parquet(&mut file) }
            .map_err(|error| unwritable(&path, error))?;
        file.sync().map_err(|error| unwritable(&path, error))?;
        written.push((path, file, rows));
    }
    for (path, file, rows) in written {
        file.finish().map_err(|error| unwritable(&path, error))?;
        terminal::print(&match common.json {
            true => json!({"path": path.to_string_lossy(), "rows": rows}).to_string(),
            false => terminal::inert(&format!("{}: {}", path.display(), count(rows, "row"))),
        });
    }
    Ok(())
}
