//! The native part of the Python package, whose public classes are in `python/tourmeet/`.
//!
//! Read `Job` first, which turns Python's arguments into the meetings to hold, and then `Run`,
//! which holds them on threads of its own. `Relay` queues what happens as JSON, and Python polls for
//! it, so a user's seats and advisers run on the user's thread. Registered rules and recommenders are
//! the only Python code that is called from here.
//!
//! `cargo xtask python` builds the module and runs the tests in `tests/`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod job;
mod query;
mod recommenders;
mod relay;
mod report;
mod rules;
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

/// Runs `work` on a runtime of its own, since a shared one would not survive `fork`.
fn block_on<T: Send>(py: Python, work: impl Future<Output = PyResult<T>> + Send) -> PyResult<T> {
    py.detach(|| tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        job::Job, query::select, recommenders::register_recommender, report::report,
        rules::register_turn_rule, rules::register_voting_rule, run::Run,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
