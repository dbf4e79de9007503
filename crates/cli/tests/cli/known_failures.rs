//! Faults that users of similar systems have met, on every adapter that each applies to.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::mock::{
    KEY, MODELS, Server, Step, WithWorkspace, act, agreeable, config, plan, say, workspace_at,
};
use crate::speakers::{group, talkative};
use tourmeet_testing::wire::{instruction_of, messages, schema_of, seed_of};

const OUTCOMES: &str =
    "SELECT group_concat(outcome, ' ') FROM (SELECT * FROM model_calls ORDER BY seq)";

fn error(status: u16, error: Value) -> Step {
    Step::Status(status, json!({"error": error}))
}

#[tokio::test]
async fn a_refused_key_stops_the_run_at_once_names_its_variable_and_is_kept_nowhere() {
    let echo = json!({"message": format!("Bad key {KEY}")});
    let variables =
        ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "OLLAMA_API_KEY", "VLLM_API_KEY"];
    let mut cases: Vec<_> =
        MODELS.into_iter().zip(variables).map(|(m, v)| (m, error(401, echo.clone()), v)).collect();
    cases.push((
        "google/m",
        error(400, json!({"message": "API key not valid."})),
        "GEMINI_API_KEY",
    ));
    cases.push(("openai/m", error(404, echo), "Bad key [key]"));
    for (model, refusal, expected) in cases {
        let server = Server::answering(move |_| refusal.clone()).await;
        let workspace =
            server.workspace().variable("OLLAMA_API_KEY", KEY).variable("VLLM_API_KEY", KEY);
        let ran =
            workspace.run(&format!("run pair.toml --model {model} --repeat 5 --verbose")).exits(1);
        assert!(ran.err.contains(expected), "{}", ran.err);
        assert_eq!(server.requests().await.len(), 1);
        assert_eq!(
            workspace.sql("SELECT status, (SELECT count(*) FROM actions) FROM meetings").await,
            "failed|0"
        );
        let database = std::fs::read(workspace.folder.path().join("tourmeet.db")).unwrap();
        assert!(![&ran.out, &ran.err, &*String::from_utf8_lossy(&database)].concat().contains(KEY));
    }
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
async fn a_server_that_takes_no_schema_is_told_in_words_once_the_user_says_so() {
    for model in MODELS {
        let server = Server::answering(|body| {
            match instruction_of(body).split_once("fitting this schema: ") {
                Some((_, schema)) if schema_of(body).is_null() => {
                    let mut body = body.clone();
                    body["format"] = serde_json::from_str(schema).expect("a schema");
                    agreeable(&body)
                }
                _ => error(
                    400,
                    json!({"message": "response_format type json_schema is unavailable"}),
                ),
            }
        })
        .await;
        let (workspace, command) =
            (server.workspace(), format!("run pair.toml --model {model} --json"));
        assert!(
            workspace
                .run(&command)
                .exits(1)
                .err
                .contains("set `json = \"prompt\"` under [endpoints.")
        );
        let workspace = workspace.file("config.toml", config("json = 'prompt'"));
        assert_eq!(workspace.run(&command).exits(0).json()[0]["end_reason"], "consensus");
        workspace.run(&format!("replay {}", workspace.id().await)).exits(0);
    }
}

#[tokio::test]
async fn ollama_is_forbidden_to_drop_the_start_of_a_prompt() {
    let server = Server::scripted([]).await;
    server
        .workspace()
        .run("run pair.toml --model ollama/m --set settings.max_context_length=9000")
        .exits(0);
    for body in server.bodies().await {
        assert_eq!(
            json!([body["options"]["num_ctx"], body["truncate"], body["shift"]]),
            json!([9000, false, false])
        );
    }
}

#[tokio::test]
async fn a_prompt_that_the_server_finds_too_long_is_compacted_and_keeps_its_persona() {
    let complaints = [
        json!({"code": "context_length_exceeded", "message": "Too long."}),
        json!({"type": "invalid_request_error", "message": "prompt is too long: 9000 tokens > 2000 maximum"}),
        json!({"code": 400, "message": "The input token count exceeds the maximum number of tokens allowed"}),
        json!("the input is longer than the context length"),
        json!({"code": 400, "message": "This model's maximum context length is 2000 tokens."}),
    ];
    for (model, complaint) in MODELS.into_iter().zip(complaints) {
        let calls = AtomicUsize::new(0);
        let server = Server::answering(move |body| {
            let mut body = body.clone();
            body["seed"] = calls.fetch_add(1, Ordering::Relaxed).into();
            let length: usize = messages(&body).iter().map(|(_, text)| text.len()).sum();
            if length > 8_000 { error(400, complaint.clone()) } else { talkative(&body) }
        })
        .await;
        let workspace = server.workspace().file("two.json", group(2));
        let command = format!("run two.json --model {model} --set settings.max_turns=14");
        workspace.run(&command).exits(0);
        let calls = "SELECT sum(outcome = 'overflow'), sum(purpose = 'summary') > 0, sum(outcome = 'invalid') FROM model_calls";
        assert_eq!(workspace.sql(calls).await, "2|1|0", "{model}");
        let last = server.bodies().await.pop().unwrap().to_string();
        assert!(
            last.contains("Has kept bees") && last.contains("Minutes of the meeting"),
            "{last}"
        );
        let whole = workspace.run(&format!("{command} --set settings.context_mode=none")).exits(1);
        assert!(whole.err.contains("too long"), "{}", whole.err);
    }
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
async fn a_rate_limit_holds_back_every_meeting_on_its_endpoint_for_as_long_as_it_asks() {
    const ASKED: Duration = Duration::from_millis(300);
    let limited = || {
        ResponseTemplate::new(429).set_body_json(json!({"error": {"code": "rate_limit_exceeded"}}))
    };
    let in_body = json!({"code": 429, "details": [{"@type": "RetryInfo", "retryDelay": "0.3s"}]});
    for (model, limit) in MODELS.into_iter().zip([
        Step::Raw(
            limited().insert_header("retry-after-ms", "300").insert_header("retry-after", "0"),
        ),
        Step::Raw(limited().insert_header("retry-after", "0.3")),
        error(429, in_body),
        Step::Raw(limited().insert_header("retry-after", "0.3")),
        Step::Raw(limited().insert_header("retry-after", "0.3")),
    ]) {
        let arrivals = Arc::new(Mutex::new(Vec::new()));
        let seen = arrivals.clone();
        let server = Server::answering(move |body| {
            let mut seen = seen.lock().expect("no panic");
            seen.push(Instant::now());
            if seen.len() == 2 { limit.clone() } else { agreeable(body) }
        })
        .await;
        let workspace = server.workspace().file("config.toml", config("max_concurrency = 1"));
        workspace
            .run(&format!("run pair.toml --model {model} --repeat 3 --concurrency 3"))
            .exits(0);
        let calls = workspace.sql("SELECT outcome, count(*) FROM model_calls GROUP BY 1").await;
        assert_eq!(calls, "ok|15\nrate_limited|1");
        let arrivals = arrivals.lock().unwrap();
        assert!(arrivals[2] - arrivals[1] >= ASKED, "{model}");
    }
}

#[tokio::test]
async fn passing_faults_are_retried_and_fatal_ones_are_not_whatever_their_status() {
    let told = |status, retry| {
        Step::Raw(ResponseTemplate::new(status).insert_header("x-should-retry", retry))
    };
    let until = |date| Step::Raw(ResponseTemplate::new(429).insert_header("retry-after", date));
    for (model, fault, said) in [
        ("openai/m", error(500, json!({"message": "Oops"})), None),
        ("openai/m", error(408, Value::Null), None),
        ("openai/m", told(400, "true"), None),
        ("openai/m", until("Wed, 21 Oct 2015 07:28:00 GMT"), None),
        ("openai/m", error(200, json!({"message": "Upstream failed"})), None),
        ("anthropic/m", error(529, json!({"type": "overloaded_error"})), None),
        (
            "anthropic/m",
            Step::Status(200, json!({"content": [], "stop_reason": "schema_enforcement_failed"})),
            None,
        ),
        ("google/m", error(503, json!({"code": 503, "status": "UNAVAILABLE"})), None),
        ("ollama/m", error(503, json!("server busy")), None),
        (
            "vllm/m",
            Step::Status(200, json!({"choices": [{"message": {}, "finish_reason": "abort"}]})),
            None,
        ),
        ("openai/m", told(500, "false"), Some("answered 500")),
        ("openai/m", until("Fri, 01 Jan 2100 00:00:00 GMT"), Some("run the same command in")),
        ("openai/m", error(429, json!({"type": "insufficient_quota"})), Some("add credit")),
        (
            "openai/m",
            error(400, json!({"message": "Unsupported value: 'temperature'"})),
            Some("remove `temperature`"),
        ),
        (
            "anthropic/m",
            error(429, json!({"details": {"error_code": "enforced_spend_limit_reached"}})),
            Some("add credit"),
        ),
        ("anthropic/m", error(402, Value::Null), Some("add credit")),
        (
            "google/m",
            error(429, json!({"details": [{"violations": [{"quotaId": "RequestsPerDay"}]}]})),
            Some("quota"),
        ),
        ("ollama/m", error(404, json!("model not found")), Some("`ollama pull m`")),
    ] {
        let server = Server::scripted([fault]).await;
        let ran = server.workspace().run(&format!("run pair.toml --model {model} --quiet"));
        assert_eq!(
            (ran.code, server.requests().await.len()),
            said.map_or((0, 6), |_| (1, 1)),
            "{model} {ran:?}"
        );
        assert!(ran.err.contains(said.unwrap_or_default()), "{}", ran.err);
    }
}

/// Sends half a reply to the first caller, and then hangs up or stalls. Passes on the rest.
fn faulty_proxy(upstream: &Server, stalls: bool) -> String {
    let (listener, upstream) =
        (TcpListener::bind("127.0.0.1:0").expect("a port"), *upstream.0.address());
    let address = listener.local_addr().expect("an address").to_string();
    std::thread::spawn(move || -> std::io::Result<()> {
        let (mut first, _) = listener.accept()?;
        let _ = first.read(&mut [0; 1024])?;
        first.write_all(
            b"HTTP/1.1 200 OK\r\ncontent-length: 500\r\n\r\n{\"message\": \"half a reply",
        )?;
        let _kept_open = stalls.then_some(first);
        loop {
            let (client, server) = (listener.accept()?.0, TcpStream::connect(upstream)?);
            for (mut from, mut to) in [(client.try_clone()?, server.try_clone()?), (server, client)]
            {
                std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            }
        }
    });
    address
}

#[tokio::test]
async fn a_reply_that_breaks_off_or_stalls_is_made_again_and_its_half_is_not_kept() {
    let meetings = MODELS.into_iter().flat_map(|model| [(model, false), (model, true)]).map(
        |(model, stalls)| {
            tokio::spawn(async move {
                let server = Server::scripted([]).await;
                let workspace = workspace_at(&faulty_proxy(&server, stalls))
                    .file("config.toml", config("timeout = 2"));
                let command = format!("run pair.toml --model {model}");
                let workspace = tokio::task::spawn_blocking(move || {
                    (workspace.run(&command).exits(0), workspace).1
                })
                .await
                .unwrap();
                let first = if stalls { "timed_out" } else { "error" };
                assert_eq!(
                    workspace.sql(OUTCOMES).await,
                    format!("{first} ok ok ok ok ok"),
                    "{model}"
                );
                assert_eq!(
                    workspace
                        .sql("SELECT count(*) FROM events WHERE data LIKE '%half a reply%'")
                        .await,
                    "0"
                );
            })
        },
    );
    for meeting in meetings.collect::<Vec<_>>() {
        meeting.await.unwrap();
    }
}

#[tokio::test]
async fn each_class_of_token_has_its_own_price() {
    let text = json!({"action": "propose", "message": "Here."}).to_string();
    let anthropic = json!({
        "content": [{"type": "text", "text": text}], "stop_reason": "end_turn",
        "usage": {"input_tokens": 3, "cache_creation_input_tokens": 12_304, "output_tokens": 550},
    });
    let openai = json!({
        "choices": [{"message": {"content": text}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 12_307, "prompt_tokens_details": {"cache_write_tokens": 12_304}, "completion_tokens": 550},
    });
    // Every reply after the first is 100 tokens in, with 60 cached, and 10 out.
    for (model, first, costs) in [
        ("anthropic/m", Step::Status(200, anthropic), "0.054399 0.0003105"),
        ("openai/m", Step::Status(200, openai), "0.054399 0.000288"),
        ("google/m", act("propose"), "0.000288 0.000288"),
        ("vllm/m", act("propose"), "0.000288 0.000288"),
        ("ollama/m", act("propose"), "0.00045 0.00045"),
    ] {
        let server = Server::scripted([first]).await;
        let prices = format!(
            "prices.'{model}' = {{ input = 3, cached = 0.3, cache_write = 3.75, output = 15 }}"
        );
        let workspace = server.workspace().file("config.toml", prices);
        workspace.run(&format!("run pair.toml --model {model}")).exits(0);
        assert_eq!(
            workspace
                .sql("SELECT cost FROM model_calls ORDER BY seq LIMIT 2")
                .await
                .replace('\n', " "),
            costs
        );
    }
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
