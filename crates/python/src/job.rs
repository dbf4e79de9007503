//! Turning Python's arguments into a list of meetings.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use serde::Deserialize;
use tourmeet_runner::{AgentKind, Example, LoadOptions, Plan, Problems, Record, Store, Study};

use crate::recommenders::load_config;
use crate::{bad_database, bad_input, block_on};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Source {
    /// A scenario's keys, as JSON.
    Keys(String),
    File(PathBuf),
    Tour,
    Trip,
    Decision,
    Stored(String),
}

#[derive(Deserialize)]
struct Request {
    source: Source,
    db: PathBuf,
    config: Option<PathBuf>,
    model: Option<String>,
    set: Vec<String>,
    seed: Option<i64>,
    repeat: Option<u32>,
    seats: Vec<String>,
    is_advised: bool,
}

#[pyclass(frozen)]
pub(crate) struct Job {
    pub plan: Arc<Plan>,
    pub db: PathBuf,
    pub config: Option<PathBuf>,
    #[pyo3(get)]
    notices: Vec<String>,
    /// The names of those whose `agent` is `remote`.
    #[pyo3(get)]
    remotes: Vec<String>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(py: Python, request: &str) -> PyResult<Self> {
        let request: Request = serde_json::from_str(request).map_err(bad_input)?;
        let (plan, scenario, notices) = block_on(py, async {
            let Source::Stored(id) = &request.source else {
                let study = request.study().map_err(bad_input)?;
                let plan = study.plan(request.seed, request.repeat);
                let plan = if request.is_advised { plan.afresh() } else { plan };
                // Python reads a meeting's id before it runs, and a stored setup can change that
                // id. A fault of the database is left for the run to report.
                if let Ok(store) = Store::open_existing(&request.db).await {
                    let _ = plan.match_stored_setups(&store).await.and(store.close().await);
                }
                return Ok((plan, study.scenarios().first().cloned(), study.notices().to_vec()));
            };
            let store = Store::open_existing(&request.db).await.map_err(bad_database)?;
            let record = Record::load(&store, id).await;
            let record = store.close().await.and(record).map_err(bad_database)?;
            Ok((Plan::resume(&record), Some(record.scenario), Vec::new()))
        })?;
        let people = scenario.iter().flat_map(|scenario| &scenario.participants);
        let remotes = people.filter(|person| person.agent() == AgentKind::Remote);
        Ok(Self {
            plan: Arc::new(plan),
            db: request.db,
            config: request.config,
            notices: notices.iter().map(ToString::to_string).collect(),
            remotes: remotes.map(|person| person.name().into()).collect(),
        })
    }

    #[getter]
    fn count(&self) -> u64 {
        self.plan.count()
    }

    #[getter]
    fn first_id(&self) -> Option<String> {
        self.plan.meeting_ids().next()
    }
}

impl Request {
    fn study(&self) -> Result<Study, Problems> {
        let config = load_config(self.config.as_deref())?;
        let mut options = LoadOptions::default();
        options.model.clone_from(&self.model);
        options.set.clone_from(&self.set);
        options.remotes.clone_from(&self.seats);
        match &self.source {
            Source::Keys(keys) => {
                Study::parse("arguments.json", keys, &options, &config).map_err(|mut problems| {
                    let typed = problems.0.iter_mut().filter(|one| one.source == "arguments.json");
                    for problem in typed {
                        problem.source = "build_meeting".into();
                        problem.position = None;
                    }
                    problems
                })
            }
            Source::File(path) => Study::load(path, &options, &config),
            Source::Trip => Study::example(Example::Trip, &options, &config),
            Source::Decision => Study::example(Example::FamilyTrip, &options, &config),
            // A stored meeting is resumed from its record, and never gets here.
            Source::Tour | Source::Stored(_) => Study::example(Example::Lisbon, &options, &config),
        }
    }
}
