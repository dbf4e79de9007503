//! Holds meetings in a temporary folder, with a mock model server if they need one.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;
use tourmeet_llm::Models;
use tourmeet_runner::{
    Config, Example, LoadOptions, Plan, Problems, Record, RunOptions, Store, Study,
};
use tourmeet_testing::mock::{KEY, Server};
pub(crate) use tourmeet_testing::scenarios::DINNER;

pub(crate) use crate::options::{played_by, set};

/// A temporary folder with a database in it.
pub(crate) struct Fixture {
    folder: TempDir,
    pub config: Arc<Config>,
}

impl Fixture {
    /// For meetings that call no model.
    pub(crate) fn new() -> Self {
        Self::with_variables(BTreeMap::new())
    }

    /// For meetings in which every provider leads to `server`.
    pub(crate) fn with_server(server: &Server) -> Self {
        let root = server.0.uri();
        Self::with_variables(BTreeMap::from([
            ("OLLAMA_HOST", root.clone()),
            ("OPENAI_BASE_URL", format!("{root}/v1")),
            ("OPENAI_API_KEY", KEY.into()),
            ("ANTHROPIC_BASE_URL", root.clone()),
            ("ANTHROPIC_API_KEY", KEY.into()),
            ("GOOGLE_GEMINI_BASE_URL", root.clone()),
            ("GEMINI_API_KEY", KEY.into()),
            ("VLLM_BASE_URL", format!("{root}/v1")),
        ]))
    }

    /// Models see `variables` in place of the environment, so that the developer's own keys and
    /// addresses are never used.
    fn with_variables(variables: BTreeMap<&'static str, String>) -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        let path = folder.path().join("config.toml");
        std::fs::write(&path, "").expect("a writable folder");
        let mut config = Config::load(Some(&path)).expect("an empty config is valid");
        let variables = Arc::new(move |name: &str| variables.get(name).cloned());
        config.models = Models::new(variables, BTreeMap::new(), BTreeMap::new());
        Self { folder, config: Arc::new(config) }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        std::fs::write(&path, text).expect("a writable folder");
        path
    }

    /// Writes a scenario file into the folder, and reads it.
    pub(crate) fn load(
        &self,
        name: &str,
        text: &str,
        options: &LoadOptions,
    ) -> Result<Study, Problems> {
        Study::load(&self.write(name, text), options, &self.config)
    }

    pub(crate) fn example(&self, example: Example, options: &LoadOptions) -> Study {
        Study::example(example, options, &self.config).expect("a valid example")
    }

    /// Holds one meeting of a scenario in TOML.
    pub(crate) async fn hold(&self, text: &str, options: &LoadOptions) -> Record {
        let study = self.load("scenario.toml", text, options).expect("a valid scenario");
        self.run(&study.plan(None, None), 1).await.remove(0)
    }

    /// Holds one meeting of the demo's tour, in which all three people have profiles.
    pub(crate) async fn hold_demo(&self, options: &LoadOptions) -> Record {
        self.run(&self.example(Example::Lisbon, options).plan(None, None), 1).await.remove(0)
    }

    /// Holds all the meetings of a plan, and asserts that they all finish.
    pub(crate) async fn run(&self, plan: &Plan, concurrency: usize) -> Vec<Record> {
        let store = Store::open(&self.path("results.db")).await.expect("a database");
        let mut options = RunOptions::default();
        options.concurrency = concurrency;
        let run = plan.run(&store, self.config.clone(), &options, Arc::new(()));
        let summary = run.await.expect("the run starts");
        assert_eq!(summary.finished, plan.count(), "{summary:?}");
        let mut records = Vec::new();
        for id in plan.meeting_ids() {
            records.push(Record::load(&store, &id).await.expect("a stored meeting"));
        }
        store.close().await.expect("a clean close");
        records
    }

    /// A line for each row, with `|` between its cells.
    pub(crate) async fn sql(&self, query: &str) -> String {
        tourmeet_testing::database::sql(&self.path("results.db"), query).await
    }
}
