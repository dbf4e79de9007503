//! A temporary database, in which meetings are run against a mock model server.

use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;
use tourmeet_analytics::{Report, Selection};
use tourmeet_runner::{Config, Judging, LoadOptions, Plan, RunOptions, RunSummary, Store, Study};
use tourmeet_store::Cell;
use tourmeet_testing::mock::{PAIR, Server, Step};

/// An experiment of rule-based seats, with 48 meetings in four conditions.
pub(crate) const SMALL: &str = r#"
experiment = "small"
scenarios = { generate = 4, people = 3 }
rotate_seats = true
settings.max_turns = 30
factors = { conflict = ["aligned", "conflicting"], voting_rule = ["majority", "least_misery"] }
"#;

pub(crate) struct Database {
    pub store: Store,
    config: Arc<Config>,
    folder: TempDir,
    _model: Server,
}

impl Database {
    /// The model `vllm/m` follows `script`, and agrees to everything after that.
    pub(crate) async fn new(script: impl IntoIterator<Item = Step>) -> Self {
        let model = Server::scripted(script).await;
        let folder = TempDir::new().expect("a temporary folder");
        let path = folder.path().join("config.toml");
        let endpoint = format!("[endpoints.vllm]\nurl = '{}/v1'", model.0.uri());
        std::fs::write(&path, endpoint).expect("a writable folder");
        std::fs::write(folder.path().join("pair.toml"), PAIR).expect("a writable folder");
        let config = Arc::new(Config::load(Some(&path)).expect("a valid config"));
        let store = Store::open(&folder.path().join("tourmeet.db")).await.expect("a database");
        Self { store, config, folder, _model: model }
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        std::fs::write(self.folder.path().join(name), text).expect("a writable folder");
    }

    /// Has a judge rate everyone's satisfaction, and every transcript.
    pub(crate) async fn judge(&self, model: &str) {
        let ids = self.store.meeting_ids(None, true).await.expect("the ids");
        let mut judging = Judging::default();
        judging.model = Some(model.into());
        judging.transcripts = true;
        self.run(Plan::judge(&self.store, &ids, &judging, &self.config).await.expect("a plan"))
            .await;
    }

    /// Reads a scenario or an experiment, which may name `pair.toml`. `set` is as for `--set`.
    pub(crate) fn study(&self, text: &str, model: Option<&str>, set: &[&str]) -> Study {
        let path = self.folder.path().join("study.toml");
        std::fs::write(&path, text).expect("a writable folder");
        let mut options = LoadOptions::default();
        options.model = model.map(Into::into);
        options.set = set.iter().map(ToString::to_string).collect();
        Study::load(&path, &options, &self.config).expect("a valid file")
    }

    pub(crate) async fn run_with(&self, plan: Plan, options: &RunOptions) -> RunSummary {
        plan.run(&self.store, self.config.clone(), options, Arc::new(())).await.expect("a run")
    }

    pub(crate) async fn run(&self, plan: Plan) {
        let summary = self.run_with(plan, &RunOptions::default()).await;
        assert!(summary.finished > 0 && summary.errors.is_empty(), "{summary:?}");
    }

    /// The default report, grouped by these factors.
    pub(crate) async fn report(&self, by: &[&str]) -> Report {
        let mut selection = Selection::default();
        selection.by = by.iter().map(ToString::to_string).collect();
        Report::of(&self.store, &selection).await.expect("a report")
    }

    /// The values of each column of a query's result.
    pub(crate) async fn columns(&self, query: &str) -> Vec<Vec<Value>> {
        let value = |cell| match cell {
            Cell::Null => Value::Null,
            Cell::Whole(number) => json!(number),
            Cell::Real(number) => json!(number),
            Cell::Text(text) => json!(&*text),
        };
        let columns = self.store.select(query, &[]).await.expect(query);
        columns.into_iter().map(|column| column.cells.into_iter().map(value).collect()).collect()
    }
}
