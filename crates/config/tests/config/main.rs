//! What a config file may say, and what its endpoints are then sent.
//!
//! Only named endpoints are called, since a developer's own environment could redirect a provider.

use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_config::Config;
use tourmeet_core::chat::{Author, ChatRequest, Exchange, Message, Sampling};
use tourmeet_document::Problems;
use tourmeet_llm::Caps;
use tourmeet_testing::mock::{KEY, Server, say};

/// Loads `text` from a file, whose problems then give only its `name` as their source.
fn load(name: &str, text: &str) -> Result<Config, Problems> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join(name);
    std::fs::write(&path, text).expect("a writable folder");
    Config::load(Some(&path)).map_err(|mut problems| {
        for problem in &mut problems.0 {
            assert_eq!(problem.source, path.display().to_string());
            problem.source = name.into();
        }
        problems
    })
}

fn endpoint(name: &str, server: &Server) -> String {
    format!("[endpoints.{name}]\nprovider = 'OpenAI'\nurl = '{}/v1'\n", server.0.uri())
}

async fn call(config: &Config, model: &str) -> Result<Exchange, String> {
    let name = config.models.name(model).expect("a known endpoint");
    let request = ChatRequest {
        system: "You are Ana.".into(),
        messages: vec![Message { role: Author::User, parts: vec!["Vote.".into()] }],
        fresh_parts: 1,
        schema: Value::Null,
        sampling: Sampling { max_tokens: 100, seed: Some(7), ..Sampling::default() },
    };
    Ok(config.models.connect(&name, Arc::default())?.chat(request).await)
}

#[tokio::test]
async fn a_named_endpoint_gets_its_own_key_and_never_the_providers() {
    let server = Server::answering(|_| say("Yes.")).await;
    let text =
        endpoint("open", &server) + &endpoint("lab", &server) + "key_variable = 'TEST_LAB_KEY'";
    let config = load("config.toml", &text).unwrap().with_key("OPENAI_API_KEY", KEY).unwrap();
    assert_eq!(call(&config, "lab/m").await.unwrap_err(), "lab/m needs a key; set TEST_LAB_KEY");
    let config = config.with_key("TEST_LAB_KEY", "lab-secret").unwrap();
    call(&config, "Lab/Org/m").await.unwrap();
    call(&config, "open/m").await.unwrap();
    let requests = server.requests().await;
    assert_eq!(requests[0].headers["authorization"], "Bearer lab-secret");
    assert_eq!(requests[1].headers.get("authorization"), None);
    assert_eq!(server.bodies().await[0]["model"], "Org/m");
    assert_eq!(config.models.name("Lab/Org/m").unwrap().to_string(), "lab/Org/m");
}

#[test]
fn only_a_key_can_be_set_in_memory_and_an_empty_one_removes_it() {
    let config = load("config.toml", "endpoints.vllm.key_variable = 'TEST_LAB_KEY'").unwrap();
    let is_set = |config: &Config| config.keys().contains(&("TEST_LAB_KEY".into(), true));
    assert!(config.with_key("OPENAI_BASE_URL", "elsewhere").is_none());
    let with_key = config.with_key("TEST_LAB_KEY", KEY).unwrap();
    assert!(is_set(&with_key) && !is_set(&config));
    assert!(!is_set(&with_key.with_key("TEST_LAB_KEY", " ").unwrap()));
}

#[test]
fn every_fault_in_a_config_is_named_and_a_key_in_it_is_not_repeated() {
    let text = format!(
        "[endpoints.lab]\nprovider = 'vlm'\nkey_variable = '{KEY}'\napi_key = '{KEY}'\ntimeout = 0\n\
         [prices]\n'gpt-5' = {{ input = 1, output = '2 EUR' }}\n'lab/m' = {{ input = 0.075 }}"
    );
    let problems = load("bad.toml", &text).err().unwrap().0;
    let shown: String = problems.iter().map(|problem| format!("error: {problem}\n")).collect();
    insta::assert_snapshot!(shown);
}

#[test]
fn the_starter_config_works_with_every_line_uncommented() {
    let starter = Config::starter();
    assert!(load("config.toml", &starter).unwrap().models.name("lab/m").is_err());
    let is_setting = |line: &&str| {
        line.starts_with('[') || line.split(" = ").next().is_some_and(|key| !key.contains(' '))
    };
    let lines: Vec<&str> =
        starter.lines().map(|line| line.trim_start_matches("# ")).filter(is_setting).collect();
    let config = load("config.toml", &lines.join("\n")).unwrap();
    assert!(config.models.name("lab/m").is_ok());
    assert_eq!(config.listed, ["lab/Qwen/Qwen3.5-9B", "anthropic/claude-haiku-4-5"]);
}

#[tokio::test]
async fn an_endpoints_extras_are_sent_with_the_types_that_the_file_gives_them() {
    let server = Server::answering(|_| say("Yes.")).await;
    let extras = r#"
        extra_body = { top_p = 0.90, user = "42", chat_template_kwargs.enable_thinking = false }
        headers = { X-Title = "A study" }
        omit = ["seed"]"#;
    let config = load("config.toml", &(endpoint("lab", &server) + extras)).unwrap();
    assert_eq!(call(&config, "lab/m").await.unwrap().sent.sampling.seed, None);
    assert_eq!(server.requests().await[0].headers["x-title"], "A study");
    let body = server.bodies().await.remove(0);
    assert_eq!(json!([body["top_p"], body["user"], body["seed"]]), json!([0.9, "42", null]));
    assert_eq!(body["chat_template_kwargs"], json!({"enable_thinking": false}));
}

#[test]
fn a_price_may_give_each_class_of_token_and_a_cap_on_cost_needs_one() {
    let text = "[prices]
        'vllm/All' = { input = 3, cached = 0.3, cache_write = 3.75, output = 15 }
        'vllm/two' = { input = 0.075, output = '$2' }";
    let config = load("config.toml", text).unwrap();
    let price = |model| {
        let price = config.price(model).unwrap();
        let classes = [price.input, price.cached, price.cache_write, price.output];
        classes.map(|dollars| dollars.normalize().to_string())
    };
    assert_eq!(price("vllm/all"), ["3", "0.3", "3.75", "15"]);
    assert_eq!(price("vllm/two"), ["0.075", "0.075", "0.075", "2"]);
    let mut caps = Caps::default();
    assert_eq!(config.check_price("openai/unlisted", caps), Ok(()));
    caps.cost = Some(1.into());
    assert_eq!(config.check_price("vllm/two", caps), Ok(()));
    assert!(config.check_price("openai/unlisted", caps).unwrap_err().contains("has no price"));
}
