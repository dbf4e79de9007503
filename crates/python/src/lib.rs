//! The native part of the Python package. JSON crosses the border, and no Python code is ever called
//! from here, so a user's own runs on the user's thread.

mod job;
mod query;
mod relay;
mod run;

use std::fmt::Display;

use pyo3::prelude::*;

pyo3::import_exception!(tourmeet._errors, InputError);
pyo3::import_exception!(tourmeet._errors, DatabaseError);

fn bad_input(error: impl Display) -> PyErr {
    InputError::new_err(error.to_string())
}

fn bad_database(error: impl Display) -> PyErr {
    DatabaseError::new_err(error.to_string())
}

/// On a runtime of its own, since a shared one would not survive `fork`.
fn block_on<T: Send>(py: Python, work: impl Future<Output = PyResult<T>> + Send) -> PyResult<T> {
    py.detach(|| tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{job::Job, query::select, run::Run};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
