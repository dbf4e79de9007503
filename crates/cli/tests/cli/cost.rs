//! Caps and dry runs.

use std::time::Duration;

use serde_json::json;

use crate::mock::{Server, Step, WithWorkspace, agreeable, config};
use crate::workspace::{LISBON, Workspace};
use tourmeet_testing::wire::messages;

/// Each of the mock's calls costs a cent.
const PRICES: &str = "prices.'vllm/*' = { input = 0, output = 1000 }";

#[tokio::test]
async fn a_cap_covers_every_meeting_and_every_rerun_and_is_passed_by_one_call_at_most() {
    for (flag, low, high) in [("--max-cost", "0.075", "$0.12"), ("--max-tokens", "800", "1.3k")] {
        let server = Server::scripted([]).await;
        let workspace = server.workspace().file("config.toml", PRICES);
        let command = "run pair.toml --model vllm/m --repeat 6 --concurrency 6";
        for (cap, calls) in [(low, 8), (low, 8), (high, 12)] {
            let err = workspace.run(&format!("{command} {flag} {cap}")).exits(3).err;
            assert!(err.contains(&format!("{flag} is reached")), "{err}");
            assert_eq!(server.requests().await.len(), calls);
        }
        assert_eq!(
            workspace.sql("SELECT count(*) FROM meetings WHERE status = 'failed'").await,
            "0"
        );
        assert!(
            workspace.run(command).exits(0).err.contains("over 30 model calls, costing $0.3000")
        );
        assert_eq!(server.requests().await.len(), 30);
        workspace.run(&format!("{command} {flag} {low}")).exits(0);
    }
}

#[tokio::test]
async fn processes_that_run_one_command_have_one_cap_between_them() {
    // The delay keeps every process running while the others spend.
    let slow = |body: &_| Step::After(Duration::from_millis(150), agreeable(body).into());
    for cap in ["--max-cost 0.3", "--max-tokens 3300"] {
        let server = Server::answering(slow).await;
        let workspace = server.workspace().file("config.toml", PRICES);
        workspace.run("demo decision").exits(0);
        let command = format!("run pair.toml --model vllm/m --repeat 40 --concurrency 3 {cap}");
        std::thread::scope(|threads| {
            for _ in 0..4 {
                threads.spawn(|| workspace.run(&command).exits(3));
            }
        });
        assert_eq!(server.requests().await.len(), 30, "{cap}");
        assert_eq!(workspace.sql("SELECT count(*) FROM model_calls").await, "30");
        let files = std::fs::read_dir(&workspace.folder).unwrap().flatten();
        let mut names = files.map(|file| file.file_name().into_string().unwrap());
        assert_eq!(names.find(|name| name.contains("-cap-")), None);
    }
}

#[tokio::test]
async fn a_call_that_brings_no_count_of_tokens_cannot_slip_past_a_cap() {
    let server = Server::answering(|body| {
        let Step::Say(text) = agreeable(body) else { unreachable!() };
        Step::Status(
            200,
            json!({"choices": [{"message": {"content": text}, "finish_reason": null}]}),
        )
    })
    .await;
    let stalling =
        Server::answering(|body| Step::After(Duration::from_secs(60), agreeable(body).into()))
            .await;
    for (server, timeout) in [(server, 60.0), (stalling, 0.3)] {
        let workspace =
            server.workspace().file("config.toml", config(&format!("timeout = {timeout}")));
        for _ in 0..2 {
            workspace.run("run pair.toml --model vllm/m --max-tokens 100").exits(3);
        }
        assert_eq!(
            workspace.sql("SELECT input_tokens, guessed_tokens > 100 FROM model_calls").await,
            "0|1"
        );
    }
}

#[tokio::test]
async fn a_cost_cap_refuses_any_model_with_no_price_before_any_call() {
    let server = Server::scripted([]).await;
    let workspace = server.workspace();
    let err = workspace.run("run pair.toml --model openai/gpt-5.4-mini --set settings.summary_model=ollama/m --max-cost 5").exits(2).err;
    assert!(err.contains("ollama/m has no price") && !err.contains("gpt-5.4-mini"), "{err}");
    assert_eq!(server.requests().await.len(), 0);
    assert!(!workspace.folder.path().join("tourmeet.db").exists());
    workspace.run("demo --max-cost 0 --max-tokens 0").exits(0);
}

#[test]
fn a_dry_run_needs_no_key_and_writes_nothing() {
    let workspace = Workspace::new().file("lisbon.toml", LISBON);
    let ran =
        workspace.run("run lisbon.toml --model openai/gpt-5.4-mini --repeat 50 --dry-run").exits(0);
    insta::assert_snapshot!(ran.out + &ran.err);
    assert!(workspace.run("demo --dry-run").exits(0).out.contains("No model would be called"));
    assert!(!workspace.folder.path().join("tourmeet.db").exists());
}

#[tokio::test]
async fn a_dry_runs_first_prompt_is_the_one_that_is_then_sent() {
    let server = Server::scripted([]).await;
    let workspace = server.workspace();
    let command = "demo --set participants.2.model=vllm/m --json";
    let preview = workspace.run(&format!("{command} --dry-run")).exits(0).json().remove(0);
    assert_eq!((server.requests().await.len(), &preview["unpriced"]), (0, &json!(["vllm/m"])));
    workspace.run(command).exits(0);
    let (bodies, shown) = (server.bodies().await, &preview["first_prompt"]["request"]);
    assert_eq!(messages(&bodies[0]), messages(shown));
    let later = workspace.run(&format!("{command} --dry-run --repeat 3")).exits(0).json().remove(0);
    assert_eq!(later["finished"], 1);
    assert_eq!(
        later["estimate"]["long"]["calls"],
        2 * preview["estimate"]["long"]["calls"].as_u64().unwrap()
    );
}
