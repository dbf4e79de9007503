//! How the program finds the user's config, and `doctor`. The tests of `tourmeet-config` cover what
//! a config may say.

use serde_json::json;
use wiremock::{Mock, ResponseTemplate, matchers};

use crate::mock::{KEY, PAIR, Server, say};
use crate::workspace::Workspace;

#[tokio::test]
async fn endpoints_come_from_the_users_config_and_never_from_a_scenario() {
    let server = Server::scripted([]).await;
    let workspace = Workspace::new().file("pair.toml", PAIR).variable("HOME", ".");
    workspace.run("init config").exits(0);
    let path = ".config/tourmeet/config.toml";
    let endpoint = |name| {
        format!("\n[endpoints.{name}]\nprovider = 'OpenAI'\nurl = '{}/v1'\n", server.0.uri())
    };
    let config =
        workspace.read(path) + &endpoint("open") + &endpoint("lab") + "key_variable = 'LAB_KEY'";
    let workspace = workspace.file(path, config);
    let err = workspace.run("run pair.toml --model lab/m").exits(2).err;
    assert!(err.contains("lab/m needs a key; set LAB_KEY"), "{err}");
    let workspace = workspace.variable("LAB_KEY", "lab-secret");
    workspace
        .run("run pair.toml --set participants.0.model=Lab/Org/m --set participants.1.model=open/m")
        .exits(0);
    assert_eq!(workspace.sql("SELECT model FROM participants").await, "lab/Org/m\nopen/m");

    let workspace = workspace
        .file("bad.toml", "endpoints.vllm.timeout = 0")
        .file("shared.toml", format!("{PAIR}\nendpoints.openai.url = '{}'", server.0.uri()));
    let err = workspace.run("check pair.toml --config bad.toml").exits(2).err;
    assert!(err.starts_with("error: bad.toml:1:26: endpoints.vllm.timeout: "), "{err}");
    let err = workspace.run("check shared.toml").exits(2).err;
    assert!(err.contains("endpoints: is not a known key"), "{err}");
}

#[tokio::test]
async fn doctor_tries_what_is_set_up_and_says_what_to_fix() {
    let server =
        Server::scripted([say(json!({"status": "ready"})), say("Ready when you are!")]).await;
    let listing =
        ResponseTemplate::new(200).set_body_json(json!({"data": [{"id": "a"}, {"id": "b"}]}));
    Mock::given(matchers::path("/v1/models")).respond_with(listing).mount(&server.0).await;
    Mock::given(matchers::path("/api/tags"))
        .respond_with(ResponseTemplate::new(401))
        .mount(&server.0)
        .await;
    let workspace = (Workspace::new()
        .file("config.toml", "models = ['anthropic/claude-haiku-4-5', 'ollama/m', 'openai/m']"))
    .variable("ANTHROPIC_BASE_URL", &server.0.uri())
    .variable("ANTHROPIC_API_KEY", KEY)
    .variable("OLLAMA_HOST", &server.0.uri());
    let out = workspace
        .run("doctor --config config.toml")
        .exits(1)
        .out
        .replace(&server.0.uri(), "SERVER");
    let (before, after) =
        (&out[..out.find("JSON in ").unwrap()], &out[out.find(" ms;").unwrap()..]);
    insta::assert_snapshot!(format!("{before}JSON in N{after}"));
    assert!(Workspace::new().run("doctor").exits(0).err.contains("no model is set up"));
    let astray = Workspace::new().variable("VLLM_BASE_URL", &format!("{}/wrong", server.0.uri()));
    assert!(astray.run("doctor").exits(1).out.trim_end().ends_with("; check VLLM_BASE_URL"));
}
