//! The result of a query, as a Polars frame.

use std::collections::BTreeMap;

use polars::prelude::{ChunkAgg, Column, DataFrame, DataType, Float64Chunked};
use tourmeet_store::{Cell, Store};

use crate::Result;
use crate::stats::{Observation, Sample};

#[derive(Clone)]
pub(crate) struct Frame(pub DataFrame);

impl Frame {
    pub(crate) async fn read(store: &Store, sql: &str, parameters: &[&str]) -> Result<Self> {
        let columns = store.select(sql, parameters).await?;
        Ok(Self(DataFrame::new_infer_height(columns.into_iter().map(typed).collect())?))
    }

    /// Splits the rows by the value in a column of text.
    pub(crate) fn split(&self, key: &str) -> Result<BTreeMap<String, Self>> {
        let parts = if self.0.height() == 0 {
            Vec::new()
        } else {
            self.0.partition_by_stable([key], true)?
        };
        let named = |part: DataFrame| {
            Ok((part.column(key)?.str()?.get(0).unwrap_or_default().into(), Self(part)))
        };
        parts.into_iter().map(named).collect()
    }

    pub(crate) fn emptied(&self) -> Self {
        Self(self.0.clear())
    }

    fn reals(&self, name: &str) -> Result<Float64Chunked> {
        Ok(self.0.column(name)?.cast(&DataType::Float64)?.f64()?.clone())
    }

    pub(crate) fn numbers(&self, name: &str) -> Result<Vec<Option<f64>>> {
        Ok(self.reals(name)?.iter().collect())
    }

    pub(crate) fn sum(&self, name: &str) -> Result<u64> {
        Ok(self.reals(name)?.sum().unwrap_or(0.0) as u64)
    }

    pub(crate) fn texts(&self, name: &str) -> Result<Vec<String>> {
        let column = self.0.column(name)?.cast(&DataType::String)?;
        Ok(column.str()?.iter().map(|text| text.unwrap_or_default().into()).collect())
    }

    /// The values that are not null, each with its scenario and meeting.
    pub(crate) fn sample(&self, name: &str) -> Result<Sample> {
        let scenarios = self.numbers("scenario")?;
        let meetings = self.numbers("meeting")?;
        let values = self.numbers(name)?;
        let observation = |at: usize| {
            Some(Observation {
                scenario: scenarios[at]? as u32,
                meeting: meetings[at]? as u32,
                value: values[at]?,
            })
        };
        Ok(Sample((0..values.len()).filter_map(observation).collect()))
    }
}

/// Gives a column one type. SQLite has a type for each value, but Polars needs one for the whole
/// column.
fn typed(tourmeet_store::Column { name, declared, cells }: tourmeet_store::Column) -> Column {
    let name = name.into();
    let has = |is: fn(&Cell) -> bool| cells.iter().any(is);
    if declared == "TEXT" || has(|cell| matches!(cell, Cell::Text(_))) {
        let text = |cell| match cell {
            Cell::Null => None,
            Cell::Whole(whole) => Some(whole.to_string()),
            Cell::Real(real) => Some(real.to_string()),
            Cell::Text(text) => Some(String::from(&*text)),
        };
        Column::new(name, cells.into_iter().map(text).collect::<Vec<_>>())
    } else if declared == "REAL" || has(|cell| matches!(cell, Cell::Real(_))) {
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
