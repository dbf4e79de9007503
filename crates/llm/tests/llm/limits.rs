//! Rate limits and spending caps, which hold across all the models that share them.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;
use tourmeet_core::chat::ErrorKind;
use tourmeet_llm::{Caps, Meter, StopReason};
use tourmeet_testing::mock::{MODELS, Server, Step, say};
use wiremock::ResponseTemplate;

use crate::support::{ANSWER, Setup, error_reply, request};

#[tokio::test]
async fn a_rate_limit_holds_back_every_caller_on_its_endpoint_for_as_long_as_it_asks() {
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
        error_reply(429, in_body),
        Step::Raw(limited().insert_header("retry-after", "0.3")),
        Step::Raw(limited().insert_header("retry-after", "0.3")),
    ]) {
        let arrivals = Arc::new(Mutex::new(Vec::new()));
        let seen = arrivals.clone();
        let server = Server::answering(move |_| {
            let mut seen = seen.lock().expect("no panic");
            seen.push(Instant::now());
            if seen.len() == 2 { limit.clone() } else { say(ANSWER) }
        })
        .await;
        let mut setup = Setup::of(&server);
        setup.settings.max_concurrency = Some(1);
        let models = setup.models();
        // Each meeting connects for itself.
        let call = async || {
            let model = models.connect(&model.parse().unwrap(), Arc::default()).unwrap();
            model.chat(request()).await.result.err()
        };
        let (first, second, third) = tokio::join!(call(), call(), call());
        assert_eq!((first, third), (None, None), "{model}");
        let limited = second.unwrap();
        assert_eq!(limited.kind, ErrorKind::RateLimited, "{model}");
        assert_eq!(limited.retry.unwrap().hint, Some(ASKED), "{model}");
        let arrivals = arrivals.lock().unwrap();
        assert!(arrivals[2] - arrivals[1] >= ASKED, "{model}");
    }
}

#[tokio::test]
async fn a_reply_too_large_to_read_trips_the_cap() {
    let server = Server::answering(|_| say("x".repeat(4_300_000))).await;
    let mut caps = Caps::default();
    caps.tokens = Some(1_000);
    let meter = Arc::new(Meter::new(caps));
    let models = Setup::of(&server).models();
    let model = models.connect(&"vllm/m".parse().unwrap(), meter.clone()).unwrap();
    let (first, second) = tokio::join!(model.chat(request()), model.chat(request()));
    assert_eq!(first.result.unwrap_err().kind, ErrorKind::Other);
    assert_eq!(second.result.unwrap_err().kind, ErrorKind::Stopped);
    assert_eq!(meter.stop_reason(), Some(StopReason::TokenCap));
    assert_eq!(server.requests().await.len(), 1);
}
