//! Reading results. Python's own SQLite must not: two copies in one process drop each other's locks.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyList;
use tourmeet_store::{Cell, Store};

use crate::{bad_database, block_on};

/// Each column's name, declared type and values.
#[pyfunction]
pub(crate) fn select<'py>(
    py: Python<'py>,
    db: PathBuf,
    sql: &str,
    parameters: Vec<String>,
) -> PyResult<Vec<(String, String, Bound<'py, PyList>)>> {
    let read = async {
        let store = Store::open_existing(&db).await?;
        store.select("PRAGMA query_only = ON", &[]).await?;
        let parameters: Vec<&str> = parameters.iter().map(String::as_str).collect();
        let columns = store.select(sql, &parameters).await;
        store.close().await.and(columns)
    };
    let value = |cell| match cell {
        Cell::Null => Ok(py.None()),
        Cell::Whole(number) => number.into_py_any(py),
        Cell::Real(number) => number.into_py_any(py),
        Cell::Text(text) => text.into_py_any(py),
    };
    let mut columns = Vec::new();
    for column in block_on(py, async { read.await.map_err(bad_database) })? {
        let values = column.cells.into_iter().map(value).collect::<PyResult<Vec<_>>>()?;
        columns.push((column.name, column.declared, PyList::new(py, values)?));
    }
    Ok(columns)
}
