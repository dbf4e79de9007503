//! A temporary folder with a database, a config and a mock model server.

use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;
use tourmeet_runner::{
    Config, Example, Judging, LoadOptions, Plan, Problems, Record, RunError, RunOptions,
    RunSummary, Store, Study,
};
use tourmeet_testing::mock::{PAIR, Server};

pub(crate) use crate::options::{played_by, set};

const LISBON: &str = include_str!("../../../../fixtures/lisbon.toml");

/// The folder starts with `demo.toml`, which rules play, and with `pair.toml` and `lisbon.toml`,
/// which need a model.
pub(crate) struct Fixture {
    pub server: Server,
    pub config: Arc<Config>,
    pub store: Store,
    folder: TempDir,
}

impl Fixture {
    /// Its models agree to everything.
    pub(crate) async fn new() -> Self {
        Self::with(Server::scripted([]).await).await
    }

    /// Models are named as `mock-vllm/m`, `mock-google/m` or `mock-ollama/m`. Unlike a provider's
    /// own endpoint, a named one takes no address or key from the developer's environment.
    pub(crate) async fn with(server: Server) -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        let endpoint = |provider: &str| {
            let url = server.0.uri();
            format!(
                "[endpoints.mock-{provider}]\nprovider = '{provider}'\nurl = '{url}'\nretry_wait = 0.001\n"
            )
        };
        let path = folder.path().join("config.toml");
        std::fs::write(&path, ["vllm", "google", "ollama"].map(endpoint).concat())
            .expect("room for it");
        let config = Arc::new(Config::load(Some(&path)).expect("a valid config"));
        let store = Store::open(&folder.path().join("results.db")).await.expect("a database");
        let fixture = Self { server, config, store, folder };
        fixture.write("pair.toml", PAIR);
        fixture.write("lisbon.toml", LISBON);
        fixture.write("demo.toml", Example::Lisbon.text());
        fixture
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).expect("a writable folder");
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).expect("a file of text")
    }

    pub(crate) fn study(&self, name: &str, options: &LoadOptions) -> Study {
        Study::load(&self.path(name), options, &self.config).expect("a valid file")
    }

    pub(crate) async fn try_run(&self, plan: &Plan) -> Result<RunSummary, RunError> {
        plan.run(&self.store, self.config.clone(), &RunOptions::default(), Arc::new(())).await
    }

    /// Runs a plan in which no meeting may fail.
    pub(crate) async fn run(&self, plan: &Plan) -> RunSummary {
        let summary = self.try_run(plan).await.expect("a run");
        assert_eq!(summary.finished + summary.already_finished, plan.count(), "{summary:?}");
        summary
    }

    /// Runs a plan, and reads back its first meeting.
    pub(crate) async fn record_of(&self, plan: &Plan) -> Record {
        self.run(plan).await;
        self.first_record(plan).await
    }

    pub(crate) async fn first_record(&self, plan: &Plan) -> Record {
        let id = plan.meeting_ids().next().expect("a meeting");
        Record::load(&self.store, &id).await.expect("a stored meeting")
    }

    /// Holds the meeting of a file.
    pub(crate) async fn hold(&self, name: &str, options: &LoadOptions) -> Record {
        self.record_of(&self.study(name, options).plan(None, None)).await
    }

    /// Plans the ratings that the judge `mock-vllm/j` has yet to give.
    pub(crate) async fn judging_plan(&self) -> Plan {
        let ids = self.store.meeting_ids(None, true).await.expect("the ids");
        let mut judging = Judging::default();
        judging.model = Some("mock-vllm/j".into());
        Plan::judge(&self.store, &ids, &judging, &self.config).await.expect("a plan")
    }

    /// A line for each row, with `|` between its cells.
    pub(crate) async fn sql(&self, query: &str) -> String {
        tourmeet_testing::database::sql(&self.path("results.db"), query).await
    }
}

/// Reads `text` offline as if it were the file `name`, after some `--set` assignments.
pub(crate) fn read_with(name: &str, text: &str, set: &[&str]) -> Result<Study, Problems> {
    let mut options = LoadOptions::default();
    options.offline = true;
    options.set = set.iter().map(ToString::to_string).collect();
    // An empty config keeps the developer's own out of the tests.
    let config = tempfile::Builder::new().suffix(".toml").tempfile().expect("a temporary file");
    Study::parse(name, text, &options, &Config::load(Some(config.path()))?)
}

pub(crate) fn read(name: &str, text: &str) -> Result<Study, Problems> {
    read_with(name, text, &[])
}

pub(crate) fn meeting_ids(study: &Study) -> Vec<String> {
    study.plan(None, None).meeting_ids().collect()
}

#[track_caller]
pub(crate) fn assert_replays(record: &Record) {
    let replay = record.replay().expect("a replay");
    assert!(replay.difference.is_none(), "{replay:?}");
}
