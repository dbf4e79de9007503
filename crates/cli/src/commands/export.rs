//! `export`: writes stored meetings as tables, lines of JSON, transcripts or a bundle, or one meeting's plan.

#[cfg(feature = "reports")]
mod tables;

use std::io::Seek;
use std::path::Path;

use serde_json::json;
use tourmeet_runner::names::count;
use tourmeet_runner::{Problems, Record, Store, write_bundle};

use crate::args::{Common, ExportFlags, ExportFormat};
use crate::output::{Output, format_of, unwritable};
use crate::{Failure, terminal};
#[cfg(feature = "reports")]
use tables::write_tables;

pub(crate) async fn export(flags: &ExportFlags, common: &Common) -> Result<(), Failure> {
    let store = Store::open_existing(&common.db).await?;
    let written = write(&store, flags, common).await;
    store.close().await?;
    written
}

async fn write(store: &Store, flags: &ExportFlags, common: &Common) -> Result<(), Failure> {
    let ids = chosen_ids(store, flags).await?;
    let path = flags.output.as_deref();
    let refuse = |why: String| Failure::Input(vec![why]);
    let format = flags.format.or(format_of(path)).unwrap_or(ExportFormat::Csv);
    let write_plan = async |what: &str, text_of: fn(&Record) -> Result<String, Problems>| {
        let [id] = &ids[..] else {
            return Err(refuse(format!(
                "{what} is of one meeting; give its id, from `tourmeet list`"
            )));
        };
        let text = text_of(&Record::load(store, id).await?)?;
        Output::to(path, &[&common.db])?.write(text.trim_end_matches('\n'))
    };
    let lines = match (format, &ids[..]) {
        (_, []) => {
            return Err(refuse(format!("{}: has no meetings to export", common.db.display())));
        }
        (ExportFormat::Csv | ExportFormat::Parquet, _) => {
            return write_tables(store, &ids, format, path.unwrap_or(Path::new("export")), common)
                .await;
        }
        (ExportFormat::Bundle, _) => {
            return bundle(store, &ids, flags, path.unwrap_or(Path::new("bundle.zip")), common)
                .await;
        }
        (ExportFormat::Ics, _) => return write_plan("a calendar", Record::calendar).await,
        (ExportFormat::Plan, _) => return write_plan("a plan", Record::plan_page).await,
        (ExportFormat::Geojson, _) => return write_plan("a map", Record::geojson).await,
        (ExportFormat::Gpx, _) => return write_plan("a map", Record::gpx).await,
        (ExportFormat::Jsonl, _) => Record::event_lines,
        (ExportFormat::Finetune, _) => Record::training_lines,
        (ExportFormat::Markdown, _) => Record::markdown,
    };
    let mut output = Output::to(path, &[&common.db])?;
    let mut is_empty = true;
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

async fn bundle(
    store: &Store,
    ids: &[String],
    flags: &ExportFlags,
    path: &Path,
    common: &Common,
) -> Result<(), Failure> {
    let experiment = match &flags.experiment {
        Some(typed) => Some(super::experiment_name(store, typed).await?),
        None => None,
    };
    let output = Output::to(Some(path), &[&common.db])?;
    // A zip archive is not written from start to end, so it is put together in a temporary file.
    let mut archive = tempfile::tempfile().map_err(|error| unwritable(path, error))?;
    let written = write_bundle(store, ids, experiment.as_deref(), &mut archive).await;
    written.and_then(|()| archive.rewind()).map_err(|error| unwritable(path, error))?;
    output.copy_from(archive)?;
    terminal::print(&if common.json {
        json!({"path": path.to_string_lossy(), "meetings": ids.len()}).to_string()
    } else {
        terminal::inert(&format!("{}: {}", path.display(), count(ids.len(), "meeting")))
    });
    Ok(())
}

/// The meetings to export: those that are named, or else an experiment's, or else all.
async fn chosen_ids(store: &Store, flags: &ExportFlags) -> Result<Vec<String>, Failure> {
    let mut ids = Vec::new();
    for id in &flags.ids {
        ids.push(Record::load(store, id).await?.row.meeting_id);
    }
    if !ids.is_empty() {
        return Ok(ids);
    }
    let experiment = match &flags.experiment {
        Some(typed) => Some(super::experiment_name(store, typed).await?),
        None => None,
    };
    Ok(store.meeting_ids(experiment.as_deref(), false).await?)
}

#[cfg(not(feature = "reports"))]
async fn write_tables(
    _: &Store,
    _: &[String],
    _: ExportFormat,
    _: &Path,
    _: &Common,
) -> Result<(), Failure> {
    Err(Failure::needs_reports("`export` as CSV or Parquet"))
}
