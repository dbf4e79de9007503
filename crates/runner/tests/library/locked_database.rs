//! Another program locks the database while replies are on their way.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use sqlx::{Connection, SqliteConnection};
use tokio::sync::mpsc;
use tourmeet_runner::{Config, LoadOptions, RunOptions, Store, Study};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers};

const DINNER: &str = r#"
issues.food = ["pizza", "sushi"]
settings.enable_post_eval = false
participants = [
    { name = "Ana", profile.likes.sushi = 1 },
    { name = "Ben", model = "vllm/quick" },
    { name = "Cy", model = "vllm/slow" },
]"#;

#[tokio::test(flavor = "multi_thread")]
async fn a_ballot_that_arrives_while_a_commit_waits_is_not_bought_again() {
    const TIMEOUT: Duration = Duration::from_secs(4);
    let (ballot_was_asked_for, mut ballots) = mpsc::unbounded_channel();
    let respond = move |request: &Request| {
        let is_slow = request.body_json::<Value>().unwrap()["model"] == "slow";
        ballot_was_asked_for.send(()).unwrap();
        let content = json!({"action": "accept", "message": "Yes."}).to_string();
        let reply = json!({"choices": [{"message": {"content": content}}]});
        let delay = TIMEOUT / if is_slow { 2 } else { 4 };
        ResponseTemplate::new(200).set_body_json(reply).set_delay(delay)
    };
    let server = MockServer::builder().start().await;
    Mock::given(matchers::any()).respond_with(respond).mount(&server).await;

    let folder = tempfile::tempdir().unwrap();
    let config_path = folder.path().join("config.toml");
    let endpoint = format!("url = '{}'\ntimeout = {}", server.uri(), TIMEOUT.as_secs());
    std::fs::write(&config_path, format!("[endpoints.vllm]\n{endpoint}")).unwrap();
    let config = Config::load(Some(&config_path)).unwrap();
    let study = Study::parse("dinner.toml", DINNER, &LoadOptions::default(), &config).unwrap();
    let path = folder.path().join("results.db");
    let store = Store::open(&path).await.unwrap();

    let lock_past_the_timeout = async {
        ballots.recv().await;
        let mut other = SqliteConnection::connect(path.to_str().unwrap()).await.unwrap();
        sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut other).await.unwrap();
        tokio::time::sleep(TIMEOUT + Duration::from_secs(1)).await;
        other.close().await.unwrap();
    };
    let plan = study.plan(None, None);
    let options = RunOptions::default();
    let run = plan.run(&store, Arc::new(config), &options, Arc::new(()));
    let (summary, ()) = tokio::join!(run, lock_past_the_timeout);

    assert_eq!(summary.unwrap().finished, 1);
    assert_eq!(server.received_requests().await.unwrap().len(), 2);
}
