//! Recommenders that are Python functions. `_recommenders.py` wraps each as a function from JSON to JSON.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use serde_json::Value;
use tourmeet_runner::{Config, Problems};

use crate::bad_input;
use crate::rules::call;

static REGISTERED: Mutex<BTreeMap<String, Arc<Py<PyAny>>>> = Mutex::new(BTreeMap::new());

#[pyfunction]
pub(crate) fn register_recommender(name: &str, function: Py<PyAny>) -> PyResult<()> {
    let function = Arc::new(function);
    // Adding it to a blank configuration checks its name now, and not at the next run.
    add(&mut Config::without_file(), name, function.clone()).map_err(bad_input)?;
    REGISTERED.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into(), function);
    Ok(())
}

/// Reads the user's configuration, and adds the recommenders that have been registered.
pub(crate) fn load_config(path: Option<&Path>) -> Result<Config, Problems> {
    let mut config = Config::load(path)?;
    for (name, function) in REGISTERED.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        add(&mut config, name, function.clone())?;
    }
    Ok(config)
}

fn add(config: &mut Config, name: &str, function: Arc<Py<PyAny>>) -> Result<(), Problems> {
    config.add_recommender(name, move |input: &Value| {
        let plan: String =
            call(&function, input, |one| one.extract()).map_err(|why| why.to_string())?;
        serde_json::from_str(&plan).map_err(|error| error.to_string())
    })
}
