//! Faults that users of similar systems have met, and what a whole meeting makes of each. The tests
//! of `tourmeet-llm` cover the form that each fault takes at each provider.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::mock::{KEY, MODELS, Server, Step, WithWorkspace, act, agreeable, config, plan, say};
use crate::speakers::{group, talkative};
use tourmeet_testing::wire::{instruction_of, messages, schema_of, seed_of};

const OUTCOMES: &str =
    "SELECT group_concat(outcome, ' ') FROM (SELECT * FROM model_calls ORDER BY seq)";

fn error(status: u16, error: Value) -> Step {
    Step::Status(status, json!({"error": error}))
}

#[tokio::test]
async fn a_refused_key_stops_the_run_at_once_in_one_line_and_is_kept_nowhere() {
    let server = Server::answering(|_| error(401, json!(format!("Bad key {KEY}")))).await;
    let workspace = server.workspace();
    let ran = workspace.run("run pair.toml --model openai/m --repeat 5 --verbose").exits(1);
    assert!(ran.err.contains("OPENAI_API_KEY"), "{}", ran.err);
    assert_eq!(server.requests().await.len(), 1);
    assert_eq!(
        workspace.sql("SELECT status, (SELECT count(*) FROM actions) FROM meetings").await,
        "failed|0"
    );
    let database = std::fs::read(workspace.folder.path().join("tourmeet.db")).unwrap();
    assert!(![&ran.out, &ran.err, &*String::from_utf8_lossy(&database)].concat().contains(KEY));
    let err = server.workspace().run("run pair.toml --model openai/m --repeat 60").exits(1).err;
    assert_eq!(err.lines().count(), 1, "{err}");
}

#[tokio::test]
async fn a_transient_fault_is_stored_and_retried_and_a_fatal_one_is_not_retried() {
    let stall = Step::After(Duration::from_secs(30), act("propose").into());
    let server =
        Server::scripted([error(500, json!("Oops")), error(429, json!("Slow down")), stall]).await;
    let workspace = server.workspace().file("config.toml", config("timeout = 2"));
    workspace.run("run pair.toml --model vllm/m").exits(0);
    assert_eq!(workspace.sql(OUTCOMES).await, "error rate_limited timed_out ok ok ok ok ok");
    assert_eq!(server.requests().await.len(), 8);

    let server = Server::scripted([error(429, json!({"type": "insufficient_quota"}))]).await;
    let err = server.workspace().run("run pair.toml --model openai/m --quiet").exits(1).err;
    assert!(err.contains("add credit"), "{err}");
    assert_eq!(server.requests().await.len(), 1);
}

#[tokio::test]
async fn prose_is_asked_for_again_but_wrapping_and_letter_case_cost_no_retry() {
    let ballot = r#"{"Action": "ACCEPT", "message": "Yes {really}"}"#;
    for model in MODELS {
        let server = Server::scripted([
            say("Sure! I would love to propose something."),
            say(format!("```json\n{}\n```", json!({"action": "Propose", "message": "Here."}))),
            plan("Park", "0"),
            say(format!(r#"<think>{{"action": "reject"}}?</think>{ballot}"#)),
            say(r#"Here {it} is: {"action": "satisfied", "message": "Good."} Thanks!"#),
            say(r#"{"action": "satisfied", "message": "Good </think>"}"#),
        ])
        .await;
        let workspace = server.workspace();
        workspace.run(&format!("run pair.toml --model {model}")).exits(0);
        assert_eq!(workspace.sql(OUTCOMES).await, "invalid ok ok ok ok ok", "{model}");
        assert_eq!(workspace.sql("SELECT vote FROM votes").await, "accept");
    }
}

#[tokio::test]
async fn no_vote_is_made_of_a_broken_doubtful_or_cut_off_reply() {
    for model in MODELS {
        let server = Server::scripted([
            act("propose"),
            plan("Park", "0"),
            Step::CutOff(r#"{"action": "accept", "message": "Yes."}      "#.into()),
            Step::CutOff(String::new()),
            say(r#"{"draft": {"action": "accept", "message": "Yes."}, "action": "#),
            say(r#"{"action": "accept", "message": "Yes."} or {"action": "reject", "message": "No."}"#),
        ])
        .await;
        let workspace = server.workspace();
        workspace
            .run(&format!("run pair.toml --model {model} --set settings.max_turns=2"))
            .exits(0);
        assert_eq!(workspace.sql(OUTCOMES).await, "ok ok cut_off cut_off invalid invalid");
        assert_eq!(workspace.sql("SELECT vote, adopted FROM votes, proposals").await, "abstain|0");
        assert_eq!(workspace.sql("SELECT sum(output_tokens) FROM model_calls").await, "60");
        let bodies = server.bodies().await;
        assert!(
            instruction_of(&bodies[4]).contains("Reasoning used up the output cap (`max_tokens`")
        );
        assert!(!instruction_of(&bodies[4]).contains("was cut off"), "a reason is for one attempt");
    }
}

#[tokio::test]
async fn roles_alternate_and_no_schema_has_what_its_provider_refuses() {
    for model in MODELS.into_iter().chain(["openai/gpt-6-luna"]) {
        let question = say(json!({"action": "ask", "target": "Ben", "message": "Where to?"}));
        let dear = || plan("Palace", "$900");
        let script = [
            act("reflect"),
            act("reflect"),
            question,
            say(json!({"message": "Out."})),
            act("propose"),
            dear(),
            dear(),
        ];
        let server = Server::scripted(script).await;
        let workspace = server.workspace();
        // The mock refuses what the provider would.
        let flags = "--set settings.max_message_length=2000 --set places=new_york";
        workspace.run(&format!("run pair.toml --model {model} {flags}")).exits(0);
        assert_eq!(
            workspace.sql(OUTCOMES).await,
            "ok ok ok ok ok invalid invalid ok ok ok ok",
            "{model}"
        );
        assert!(instruction_of(&server.bodies().await[7]).contains("Keep it simple"));
    }
}

#[tokio::test]
async fn a_meeting_on_a_server_that_takes_no_schema_resumes_in_words_and_replays() {
    let server =
        Server::answering(|body| match instruction_of(body).split_once("fitting this schema: ") {
            Some((_, schema)) if schema_of(body).is_null() => {
                let mut body = body.clone();
                body["format"] = serde_json::from_str(schema).expect("a schema");
                agreeable(&body)
            }
            _ => error(400, json!({"message": "response_format type json_schema is unavailable"})),
        })
        .await;
    let workspace = server.workspace();
    let command = "run pair.toml --model vllm/m --json";
    let err = workspace.run(command).exits(1).err;
    assert!(err.contains("set `json = \"prompt\"` under [endpoints."), "{err}");
    let workspace = workspace.file("config.toml", config("json = 'prompt'"));
    assert_eq!(workspace.run(command).exits(0).json()[0]["end_reason"], "consensus");
    workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
}

#[tokio::test]
async fn a_prompt_that_the_server_finds_too_long_is_compacted_and_keeps_its_persona() {
    let complaint =
        json!({"code": 400, "message": "This model's maximum context length is 2000 tokens."});
    let calls = AtomicUsize::new(0);
    let server = Server::answering(move |body| {
        let mut body = body.clone();
        body["seed"] = calls.fetch_add(1, Ordering::Relaxed).into();
        let length: usize = messages(&body).iter().map(|(_, text)| text.len()).sum();
        if length > 8_000 { error(400, complaint.clone()) } else { talkative(&body) }
    })
    .await;
    let workspace = server.workspace().file("two.json", group(2));
    let command = "run two.json --model vllm/m --set settings.max_turns=14";
    workspace.run(command).exits(0);
    let calls = "SELECT sum(outcome = 'overflow'), sum(purpose = 'summary') > 0, sum(outcome = 'invalid') FROM model_calls";
    assert_eq!(workspace.sql(calls).await, "2|1|0");
    let last = server.bodies().await.pop().unwrap().to_string();
    assert!(last.contains("Has kept bees") && last.contains("Minutes of the meeting"), "{last}");
    let whole = workspace.run(&format!("{command} --set settings.context_mode=none")).exits(1);
    assert!(whole.err.contains("too long"), "{}", whole.err);
}

#[tokio::test]
async fn an_overflow_with_nothing_to_drop_gives_the_servers_words_and_can_be_resumed() {
    let server =
        Server::scripted([error(400, json!("maximum context length is 8192 tokens"))]).await;
    let workspace = server.workspace();
    let err = workspace.run("run pair.toml --model vllm/m").exits(1).err;
    assert!(err.contains("8192 tokens") && err.contains("set `max_context_length`"), "{err}");
    workspace.run("run pair.toml --model vllm/m").exits(0);
}

#[tokio::test]
async fn when_every_one_of_sixty_meetings_fails_it_is_said_once() {
    for model in MODELS {
        let calls = AtomicUsize::new(0);
        let fail = move |_: &Value| {
            error(
                500,
                json!(format!("Oops (request req_{})", calls.fetch_add(1, Ordering::Relaxed))),
            )
        };
        let server = Server::answering(fail).await;
        let workspace = server.workspace().file("config.toml", config("max_retries = 2"));
        let err = workspace
            .run(&format!("run pair.toml --model {model} --repeat 60 --concurrency 4"))
            .exits(1)
            .err;
        assert!(
            err.lines().count() == 1
                && err.contains("Oops")
                && err.contains("of 60 meetings failed"),
            "{err}"
        );
        let calls = server.requests().await.len();
        assert!(calls <= 8 * 3, "the rest are not started");
        assert_eq!(workspace.sql("SELECT count(*) FROM model_calls").await, calls.to_string());
    }
}

#[tokio::test]
async fn no_two_calls_of_two_repeats_share_a_seed() {
    for model in MODELS.into_iter().filter(|model| *model != "anthropic/m") {
        let server = Server::scripted([]).await;
        server.workspace().run(&format!("run pair.toml --model {model} --repeat 2")).exits(0);
        assert_eq!(
            server.bodies().await.iter().filter_map(seed_of).collect::<BTreeSet<_>>().len(),
            10
        );
    }
}
