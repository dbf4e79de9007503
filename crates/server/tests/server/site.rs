//! A server in this process, with its own database and its own mock model server.

use std::net::Ipv4Addr;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;
use tourmeet_runner::{Config, Record, Store};
use tourmeet_search::Searches;
use tourmeet_server::{Options, Server};
use tourmeet_testing::mock;

use crate::client::Client;

/// The variable for the key of `anthropic/m`. It is not the usual one, so that a developer's own key
/// is never used.
pub(crate) const UNSET_KEY: &str = "TOURMEET_TEST_UNSET_KEY";
const SET_KEY: &str = "TOURMEET_TEST_KEY";

/// The server runs until the test's runtime ends.
pub(crate) struct Site {
    pub folder: TempDir,
    pub model: mock::Server,
    client: Client,
}

/// The default options, but on any free port.
pub(crate) fn options() -> Options {
    let mut options = Options::default();
    options.address = (Ipv4Addr::LOCALHOST, 0).into();
    options
}

impl Site {
    pub(crate) async fn start() -> Self {
        Self::with(mock::Server::scripted([]).await, options()).await
    }

    pub(crate) async fn with(model: mock::Server, options: Options) -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        let client = serve(&folder, &model, options).await;
        Self { folder, model, client }
    }

    /// Starts another server on the same database, as a second process would.
    pub(crate) async fn second_server(&self) -> Client {
        serve(&self.folder, &self.model, options()).await
    }

    pub(crate) fn config(&self) -> Config {
        config(&self.folder, &self.model)
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.folder.path().join("tourmeet.db")
    }

    /// Returns a line for each row, with `|` between its cells.
    pub(crate) async fn sql(&self, query: &str) -> String {
        tourmeet_testing::database::sql(&self.database(), query).await
    }

    /// `meeting` is a meeting's path under `/api`.
    pub(crate) async fn assert_replays(&self, meeting: &str) {
        let store = Store::open_existing(&self.database()).await.expect("a database");
        let id = meeting.trim_start_matches("meetings/");
        let record = Record::load(&store, id).await.expect("a stored meeting");
        let replay = record.replay().expect("a meeting that can be replayed");
        assert!(replay.difference.is_none(), "{:?}", replay.difference);
    }
}

impl Deref for Site {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

async fn serve(folder: &TempDir, model: &mock::Server, options: Options) -> Client {
    let database = folder.path().join("tourmeet.db");
    let server = Server::bind(&database, config(folder, model), options).await.expect("a server");
    let client = Client::new(server.url());
    tokio::spawn(server.run());
    client
}

/// A config in which the models that the tests name, and every search provider, lead to the mock.
fn config(folder: &TempDir, model: &mock::Server) -> Config {
    let root = model.0.uri();
    let endpoints =
        [("openai", "/v1", SET_KEY), ("vllm", "/v1", SET_KEY), ("anthropic", "", UNSET_KEY)];
    let text = endpoints.map(|(name, path, key)| {
        format!("[endpoints.{name}]\nurl = '{root}{path}'\nkey_variable = '{key}'\n")
    });
    let path = folder.path().join("config.toml");
    std::fs::write(&path, text.concat()).expect("a writable folder");
    let config = Config::load(Some(&path)).expect("a valid config");
    let mut config = config.with_key(SET_KEY, "sk-test-other").expect("a known key");
    let variables = move |name: &str| name.ends_with("_BASE_URL").then(|| root.clone());
    config.searches = Searches::new(Arc::new(variables));
    config
}
