//! A report, as JSON that `_report.py` turns into data frames.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::json;
use tourmeet_analytics::{Error, Report, Selection};
use tourmeet_store::Store;

use crate::{bad_database, bad_input, block_on};

#[pyfunction]
pub(crate) fn report(
    py: Python,
    db: PathBuf,
    experiment: Option<String>,
    all: bool,
    by: Vec<String>,
    rated_by: Option<String>,
    reference: Vec<String>,
) -> PyResult<String> {
    let mut selection = Selection::default();
    selection.experiment = experiment;
    selection.all = all;
    selection.by = by;
    selection.rated_by = rated_by;
    selection.reference = reference;
    block_on(py, async {
        let store = Store::open_existing(&db).await.map_err(bad_database)?;
        let report = Report::of(&store, &selection).await;
        store.close().await.map_err(bad_database)?;
        let report = report.map_err(|error| {
            if let Error::Selection(why) = error { bad_input(why) } else { bad_database(error) }
        })?;
        Ok(json!({"figures": report, "markdown": report.markdown(), "caveats": report.caveats()})
            .to_string())
    })
}
