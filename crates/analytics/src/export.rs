//! The analysts' tables as CSV and Parquet.

use std::borrow::Cow;
use std::io::Write;

use polars::prelude::{
    ChunkApply, Column, CsvWriter, DataFrame, IntoColumn, ParquetWriter, SerWriter,
};
use tourmeet_store::{Cell, Store};

use crate::database::Database;
use crate::{Result, selection};

/// Each table that can be exported.
pub const EXPORT_TABLES: [&str; 26] = [
    "meetings",
    "meeting_metrics",
    "conditions",
    "participants",
    "measures",
    "evaluations",
    "human_ratings",
    "actions",
    "advice",
    "proposals",
    "stops",
    "choices",
    "utilities",
    "votes",
    "proposal_attempts",
    "violations",
    "commitments",
    "overrides",
    "deadlocks",
    "model_calls",
    "versions",
    "stop_people",
    "answers",
    "private_ballots",
    "recommendations",
    "recommendation_violations",
];

/// The computed columns that are not whole numbers. SQLite knows no type for such a column, and a table
/// with no rows shows none.
const COMPUTED_TEXTS: [&str; 2] = ["adviser", "message"];
const COMPUTED_REALS: [&str; 2] = ["seconds", "cost"];
/// The columns of hexadecimal digests, besides those whose names end in `_id`.
const DIGESTS: [&str; 6] = ["prompt_hash", "engine", "checker", "rules", "prompts", "fingerprint"];

/// One table, in memory.
pub struct ExportTable(DataFrame);

impl ExportTable {
    /// The ids of the meetings to export: those `named`, or else an experiment's, or else all.
    pub async fn meetings(
        store: &Store,
        named: Vec<String>,
        experiment: Option<&str>,
    ) -> Result<Vec<String>> {
        Ok(match experiment {
            _ if !named.is_empty() => named,
            Some(typed) => {
                let found = selection::experiment(&Database::open(store.path())?, Some(typed))?;
                store.meeting_ids(found.unzip().0.as_deref(), false).await?
            }
            None => store.meeting_ids(None, false).await?,
        })
    }

    /// Reads the table `EXPORT_TABLES[index]`, for the meetings whose ids are in the JSON list
    /// `ids`. Its last column, `is_fork`, marks the rows that a report leaves out.
    pub async fn read(store: &Store, index: usize, ids: &str) -> Result<Self> {
        let source = match EXPORT_TABLES[index] {
            "conditions" => {
                "(SELECT meeting_id, experiment, condition, name AS factor, value FROM experiment_meetings LEFT JOIN factors USING (experiment, condition))"
            }
            table => table,
        };
        let query = format!(
            "SELECT *, meeting_id IN (SELECT meeting_id FROM meetings WHERE parent_id NOTNULL) AS is_fork
             FROM {source} WHERE meeting_id IN (SELECT value FROM json_each(?))"
        );
        let columns = store.select(&query, &[ids]).await?;
        Ok(Self(DataFrame::new_infer_height(columns.into_iter().map(typed).collect())?))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.0.height()
    }

    /// Writes the table as Parquet, with every value as it is stored.
    pub fn write_parquet(mut self, file: impl Write) -> Result<()> {
        Ok(ParquetWriter::new(file).finish(&mut self.0).map(drop)?)
    }

    /// Writes the table as CSV for spreadsheets. The file starts with a byte-order mark, and text
    /// that a spreadsheet would run as a formula gets an apostrophe before it. So does an id that it
    /// would read as a number, and so change.
    pub fn write_csv(self, file: impl Write) -> Result<()> {
        let guarded_column = |column: &Column| {
            let is_id = column.name().ends_with("_id") || DIGESTS.contains(&column.name().as_str());
            column.str().map_or_else(
                |_| column.clone(),
                |texts| texts.apply_values(|text| guarded(text, is_id)).into_column(),
            )
        };
        let mut frame =
            DataFrame::new_infer_height(self.0.columns().iter().map(guarded_column).collect())?;
        Ok(CsvWriter::new(file).include_bom(true).finish(&mut frame)?)
    }
}

fn guarded(text: &str, is_id: bool) -> Cow<'_, str> {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    // This includes an id such as 12e45678, which reads as a power of ten.
    let is_number = is_id && text.parse::<f64>().is_ok();
    if is_formula || is_number { format!("'{text}").into() } else { text.into() }
}

/// Gives a column one type. SQLite has a type for each value, but Polars needs one for the whole
/// column.
fn typed(tourmeet_store::Column { name, declared, cells }: tourmeet_store::Column) -> Column {
    let is_text = declared == "TEXT" || COMPUTED_TEXTS.contains(&&*name);
    let is_real = declared == "REAL" || COMPUTED_REALS.contains(&&*name);
    let name = name.into();
    let has = |is: fn(&Cell) -> bool| cells.iter().any(is);
    if is_text || has(|cell| matches!(cell, Cell::Text(_))) {
        let text = |cell| match cell {
            Cell::Null => None,
            Cell::Whole(whole) => Some(whole.to_string()),
            Cell::Real(real) => Some(real.to_string()),
            Cell::Text(text) => Some(String::from(&*text)),
        };
        Column::new(name, cells.into_iter().map(text).collect::<Vec<_>>())
    } else if is_real || has(|cell| matches!(cell, Cell::Real(_))) {
        let real = |cell| match cell {
            Cell::Whole(whole) => Some(whole as f64),
            Cell::Real(real) => Some(real),
            Cell::Null | Cell::Text(_) => None,
        };
        Column::new(name, cells.into_iter().map(real).collect::<Vec<_>>())
    } else {
        let whole = |cell| if let Cell::Whole(whole) = cell { Some(whole) } else { None };
        Column::new(name, cells.into_iter().map(whole).collect::<Vec<_>>())
    }
}
