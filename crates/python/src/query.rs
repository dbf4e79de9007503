//! Reading results. Python's own `sqlite3` must not open the database, because two copies of SQLite
//! in one process drop each other's locks.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyList;
use tourmeet_store::{Cell, Store};

use crate::{bad_database, block_on};

#[derive(FromPyObject)]
pub(crate) enum Parameter {
    Whole(i64),
    Real(f64),
    Text(String),
}

async fn interruption() -> PyErr {
    loop {
        tokio::time::sleep(Duration::from_millis(50)).await;
        if let Err(error) = Python::attach(|py| py.check_signals()) {
            return error;
        }
    }
}

/// Runs a query, and returns each column's name, declared type and values.
#[pyfunction]
pub(crate) fn select<'py>(
    py: Python<'py>,
    db: PathBuf,
    sql: &str,
    parameters: Vec<Option<Parameter>>,
) -> PyResult<Vec<(String, String, Bound<'py, PyList>)>> {
    let cell = |parameter| match parameter {
        None => Cell::Null,
        Some(Parameter::Whole(number)) => Cell::Whole(number),
        Some(Parameter::Real(number)) => Cell::Real(number),
        Some(Parameter::Text(text)) => Cell::Text(text.into()),
    };
    let parameters: Vec<Cell> = parameters.into_iter().map(cell).collect();
    // The query goes on for as long as something waits for it.
    let waiting = Arc::new(());
    let waiter = Arc::downgrade(&waiting);
    let read = async {
        let store = Store::open_existing(&db).await?;
        let columns = store.query(sql, &parameters, move || waiter.strong_count() > 0).await;
        store.close().await.and(columns)
    };
    let unless_interrupted = async {
        tokio::select! {
            columns = read => columns.map_err(bad_database),
            error = interruption() => Err(error),
        }
    };
    let value = |cell| match cell {
        Cell::Null => Ok(py.None()),
        Cell::Whole(number) => number.into_py_any(py),
        Cell::Real(number) => number.into_py_any(py),
        Cell::Text(text) => (&*text).into_py_any(py),
    };
    let mut columns = Vec::new();
    for column in block_on(py, unless_interrupted)? {
        let values = column.cells.into_iter().map(value).collect::<PyResult<Vec<_>>>()?;
        columns.push((column.name, column.declared, PyList::new(py, values)?));
    }
    Ok(columns)
}
