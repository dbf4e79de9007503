//! The user's config, and `doctor`.

use serde_json::json;
use wiremock::{Mock, ResponseTemplate, matchers};

use crate::mock::{KEY, PAIR, Server, WithWorkspace, say};
use crate::workspace::Workspace;

#[tokio::test]
async fn a_named_endpoint_gets_its_own_key_and_never_the_providers() {
    let server = Server::scripted([]).await;
    let endpoint =
        |name| format!("[endpoints.{name}]\nprovider = 'OpenAI'\nurl = '{}/v1'\n", server.0.uri());
    let config = endpoint("open") + &endpoint("lab") + "key_variable = 'LAB_KEY'";
    let workspace = server.workspace().file("config.toml", config);
    assert!(
        workspace
            .run("run pair.toml --model lab/m")
            .exits(2)
            .err
            .contains("lab/m needs a key; set LAB_KEY")
    );
    let workspace = workspace.variable("LAB_KEY", "lab-secret");
    workspace
        .run("run pair.toml --set participants.0.model=Lab/Org/m --set participants.1.model=open/m")
        .exits(0);
    for request in server.requests().await {
        let key = request.headers.get("authorization").map(|key| key.to_str().unwrap().to_owned());
        let to_lab = request.body_json::<serde_json::Value>().unwrap()["model"] == "Org/m";
        assert_eq!(key.as_deref(), to_lab.then_some("Bearer lab-secret"));
    }
    assert_eq!(workspace.sql("SELECT model FROM participants").await, "lab/Org/m\nopen/m");
}

#[test]
fn every_fault_in_a_config_is_named_and_a_key_in_it_is_not_repeated() {
    let config = format!(
        "[endpoints.lab]\nprovider = 'vlm'\nkey_variable = '{KEY}'\napi_key = '{KEY}'\ntimeout = 0\n\
         [prices]\n'gpt-5' = {{ input = 1, output = '2 EUR' }}\n'lab/m' = {{ input = 0.075 }}"
    );
    let workspace = Workspace::new().file("pair.toml", PAIR).file("bad.toml", config);
    insta::assert_snapshot!(workspace.run("check pair.toml --config bad.toml").exits(2).err);
    let smuggled =
        workspace.file("shared.toml", format!("{PAIR}\nendpoints.openai.url = 'http://elsewhere'"));
    assert!(
        smuggled.run("check shared.toml").exits(2).err.contains("endpoints: is not a known key")
    );
}

#[tokio::test]
async fn the_starter_config_is_found_and_works_with_every_line_uncommented() {
    let workspace = Workspace::new().file("pair.toml", PAIR).variable("HOME", ".");
    workspace.run("init config").exits(0);
    let path = ".config/tourmeet/config.toml";
    let starter = std::fs::read_to_string(workspace.folder.path().join(path)).unwrap();
    let is_setting = |line: &&str| {
        line.starts_with('[') || line.split(" = ").next().is_some_and(|key| !key.contains(' '))
    };
    let lines: Vec<&str> =
        starter.lines().map(|line| line.trim_start_matches("# ")).filter(is_setting).collect();
    workspace.file(path, lines.join("\n")).run("check pair.toml --model lab/m").exits(0);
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
