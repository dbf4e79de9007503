//! The analysts' tables as CSV and Parquet.

use std::borrow::Cow;
use std::io::Write;

use polars::prelude::{
    ChunkApply, Column, CsvWriter, DataFrame, IntoColumn, ParquetWriter, SerWriter,
};
use tourmeet_store::Store;

use crate::frame::Frame;
use crate::{Result, selection};

/// Each table that can be exported.
pub const EXPORT_TABLES: [&str; 22] = [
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
];

/// One table, in memory.
pub struct ExportTable(DataFrame);

impl ExportTable {
    /// The stored spelling of an experiment's name.
    pub async fn experiment(store: &Store, typed: &str) -> Result<String> {
        Ok(selection::experiment(store, Some(typed)).await?.unzip().0.unwrap_or_default())
    }

    /// The ids of the meetings to export: those `named`, or else an experiment's, or else all.
    pub async fn meetings(
        store: &Store,
        named: Vec<String>,
        experiment: Option<&str>,
    ) -> Result<Vec<String>> {
        Ok(match experiment {
            _ if !named.is_empty() => named,
            Some(typed) => {
                store.meeting_ids(Some(&Self::experiment(store, typed).await?), false).await?
            }
            None => store.meeting_ids(None, false).await?,
        })
    }

    /// Reads the table `EXPORT_TABLES[index]`, for the meetings whose ids are in the JSON list
    /// `ids`.
    pub async fn read(store: &Store, index: usize, ids: &str) -> Result<Self> {
        let source = match EXPORT_TABLES[index] {
            "conditions" => {
                "(SELECT meeting_id, experiment, condition, name AS factor, value FROM experiment_meetings LEFT JOIN factors USING (experiment, condition))"
            }
            table => table,
        };
        let query =
            format!("SELECT * FROM {source} WHERE meeting_id IN (SELECT value FROM json_each(?))");
        Ok(Self(Frame::read(store, &query, &[ids]).await?.0))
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
    /// that a spreadsheet would run as a formula gets an apostrophe before it.
    pub fn write_csv(self, file: impl Write) -> Result<()> {
        let guarded = |column: &Column| {
            column.str().map_or_else(
                |_| column.clone(),
                |texts| texts.apply_values(escape_formula).into_column(),
            )
        };
        let mut frame =
            DataFrame::new_infer_height(self.0.columns().iter().map(guarded).collect())?;
        Ok(CsvWriter::new(file).include_bom(true).finish(&mut frame)?)
    }
}

fn escape_formula(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}
