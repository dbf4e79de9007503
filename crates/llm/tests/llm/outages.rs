//! Servers that fail: which faults are worth a retry, and what the user is told of the others.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::net::TcpSocket;
use tourmeet_core::chat::ErrorKind;
use tourmeet_testing::mock::{MODELS, Server, Step, say};
use wiremock::ResponseTemplate;

use crate::support::{ANSWER, KEY, Setup, error_reply, exchange, request};

#[tokio::test]
async fn a_refused_key_is_not_retried_names_its_variable_and_is_not_repeated() {
    let echo = json!({"message": format!("Bad key {KEY}")});
    let variables =
        ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "OLLAMA_API_KEY", "VLLM_API_KEY"];
    let mut cases: Vec<_> = MODELS
        .into_iter()
        .zip(variables)
        .map(|(m, v)| (m, error_reply(401, echo.clone()), v))
        .collect();
    cases.push((
        "google/m",
        error_reply(400, json!({"message": "API key not valid."})),
        "GEMINI_API_KEY",
    ));
    cases.push(("openai/m", error_reply(404, echo), "Bad key [key]"));
    for (model, refusal, expected) in cases {
        let server = Server::scripted([refusal]).await;
        let mut setup = Setup::of(&server);
        setup.variables.extend([("OLLAMA_API_KEY", KEY.into()), ("VLLM_API_KEY", KEY.into())]);
        let exchange = setup.connect(model).chat(request()).await;
        assert!(!format!("{exchange:?}").contains(KEY), "{model}");
        let error = exchange.result.unwrap_err();
        assert!(error.message.contains(expected), "{error}");
        assert_eq!((error.kind, error.retry), (ErrorKind::Unavailable, None), "{model}");
        assert_eq!(server.requests().await.len(), 1);
    }
}

#[tokio::test]
async fn an_unreachable_server_gets_one_line_that_says_what_to_start() {
    // The port is bound, so nothing else can take it, but it refuses connections.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    for (model, variable, start) in [
        ("ollama/m", "OLLAMA_HOST", "`ollama serve`"),
        ("vllm/Org/m", "VLLM_BASE_URL", "`vllm serve Org/m`"),
        ("llamacpp/m", "LLAMACPP_BASE_URL", "`llama-server"),
    ] {
        let mut setup = Setup::at(address);
        setup.variables.insert(variable, address.to_string());
        let error = setup.connect(model).chat(request()).await.result.unwrap_err();
        assert_eq!(error.message.lines().count(), 1, "{error}");
        for part in [start, variable, &address.to_string()] {
            assert!(error.message.contains(part), "{error}");
        }
        assert_eq!((error.kind, error.retry), (ErrorKind::Unavailable, None), "{model}");
    }
}

#[tokio::test]
async fn transient_faults_are_retried_and_fatal_ones_are_not_whatever_their_status() {
    // Only a fatal fault has a fix.
    let told = |status, retry| {
        Step::Raw(ResponseTemplate::new(status).insert_header("x-should-retry", retry))
    };
    let until = |date| Step::Raw(ResponseTemplate::new(429).insert_header("retry-after", date));
    for (model, fault, fix) in [
        ("openai/m", error_reply(500, json!({"message": "Oops"})), None),
        ("openai/m", error_reply(408, Value::Null), None),
        ("openai/m", told(400, "true"), None),
        ("openai/m", until("Wed, 21 Oct 2015 07:28:00 GMT"), None),
        ("openai/m", error_reply(200, json!({"message": "Upstream failed"})), None),
        ("anthropic/m", error_reply(529, json!({"type": "overloaded_error"})), None),
        ("google/m", error_reply(503, json!({"code": 503, "status": "UNAVAILABLE"})), None),
        ("ollama/m", error_reply(503, json!("server busy")), None),
        (
            "vllm/m",
            Step::Status(200, json!({"choices": [{"message": {}, "finish_reason": "abort"}]})),
            None,
        ),
        ("openai/m", told(500, "false"), Some("answered 500")),
        ("openai/m", until("Fri, 01 Jan 2100 00:00:00 GMT"), Some("run the same command in")),
        ("openai/m", error_reply(429, json!({"type": "insufficient_quota"})), Some("add credit")),
        (
            "openai/m",
            error_reply(400, json!({"message": "Unsupported value: 'temperature'"})),
            Some("remove `temperature`"),
        ),
        (
            "anthropic/m",
            error_reply(429, json!({"details": {"error_code": "enforced_spend_limit_reached"}})),
            Some("add credit"),
        ),
        ("anthropic/m", error_reply(402, Value::Null), Some("add credit")),
        (
            "google/m",
            error_reply(429, json!({"details": [{"violations": [{"quotaId": "RequestsPerDay"}]}]})),
            Some("quota"),
        ),
        ("ollama/m", error_reply(404, json!("model not found")), Some("`ollama pull m`")),
    ] {
        let error = exchange(model, fault).await.result.unwrap_err();
        assert_eq!(error.retry.is_some(), fix.is_none(), "{model}: {error}");
        assert!(error.message.contains(fix.unwrap_or_default()), "{error}");
    }
}

#[tokio::test]
async fn each_provider_says_in_its_own_way_that_a_prompt_is_too_long() {
    let complaints = [
        json!({"code": "context_length_exceeded", "message": "Too long."}),
        json!({"type": "invalid_request_error", "message": "prompt is too long: 9000 tokens > 2000 maximum"}),
        json!({"code": 400, "message": "The input token count exceeds the maximum number of tokens allowed"}),
        json!("the input is longer than the context length"),
        json!({"code": 400, "message": "This model's maximum context length is 2000 tokens."}),
    ];
    for (model, complaint) in MODELS.into_iter().zip(complaints) {
        let error = exchange(model, error_reply(400, complaint)).await.result.unwrap_err();
        assert_eq!((error.kind, error.retry), (ErrorKind::Overflow, None), "{model}");
        assert!(error.message.contains("the prompt is too long for"), "{error}");
        assert!(error.message.contains("set `max_context_length`"), "{error}");
    }
}

/// Sends half a reply to the first caller, and then hangs up or stalls. Passes on the rest.
fn faulty_proxy(upstream: &Server, stalls: bool) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
    let upstream = *upstream.0.address();
    let address = listener.local_addr().expect("an address");
    std::thread::spawn(move || -> std::io::Result<()> {
        let (mut first, _) = listener.accept()?;
        let _ = first.read(&mut [0; 1024])?;
        first.write_all(
            b"HTTP/1.1 200 OK\r\ncontent-length: 500\r\n\r\n{\"message\": \"half a reply",
        )?;
        let _kept_open = stalls.then_some(first);
        loop {
            let client = listener.accept()?.0;
            let server = TcpStream::connect(upstream)?;
            for (mut from, mut to) in [(client.try_clone()?, server.try_clone()?), (server, client)]
            {
                std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            }
        }
    });
    address
}

#[tokio::test]
async fn a_reply_that_breaks_off_or_stalls_may_be_made_again_and_its_half_is_not_kept() {
    let cases = MODELS.into_iter().flat_map(|model| [(model, false), (model, true)]);
    // The cases run together, since half of them wait for the timeout.
    let calls = cases.map(|(model, stalls)| {
        tokio::spawn(async move {
            let server = Server::scripted([say(ANSWER)]).await;
            let mut setup = Setup::at(faulty_proxy(&server, stalls));
            setup.settings.timeout = Duration::from_secs(4);
            let model = setup.connect(model);
            let first = model.chat(request()).await;
            assert!(!format!("{first:?}").contains("half a reply"));
            let error = first.result.unwrap_err();
            let kind = if stalls { ErrorKind::TimedOut } else { ErrorKind::Other };
            assert_eq!((error.kind, error.retry.is_some()), (kind, true), "{error}");
            assert_eq!(model.chat(request()).await.result.unwrap().text, ANSWER);
        })
    });
    for call in calls.collect::<Vec<_>>() {
        call.await.unwrap();
    }
}
