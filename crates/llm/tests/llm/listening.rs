//! Replies that someone listens to while they are written.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::Mutex;

use serde_json::{Value, json};
use tourmeet_core::chat::{ChatModel, Exchange};
use wiremock::ResponseTemplate;

use crate::support::{KEY, MODELS, Rig, Setup, request, saying};

/// A stream of some pieces in the format of `model`'s provider, without its last chunks and with them.
fn stream(model: &str, pieces: &[&str]) -> (String, String) {
    let chunk = |text: &&str| match model {
        "anthropic/m" => json!({"delta": {"text": text}}),
        "google/m" => {
            json!({"candidates": [{"content": {"parts": [{"text": "A thought. ", "thought": true}, {"text": text}]}}]})
        }
        "ollama/m" => {
            json!({"message": {"content": text, "thinking": "A thought. "}, "done": false})
        }
        _ => json!({"choices": [{"delta": {"content": text, "reasoning": "A thought. "}}]}),
    };
    let last = match model {
        "anthropic/m" => {
            json!({"delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 9}})
        }
        "google/m" => {
            json!({"candidates": [{"finishReason": "STOP"}], "usageMetadata": {"promptTokenCount": 5, "candidatesTokenCount": 9}})
        }
        "ollama/m" => {
            json!({"message": {"content": ""}, "done": true, "prompt_eval_count": 5, "eval_count": 9})
        }
        _ => {
            json!({"choices": [{"delta": {}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 5, "completion_tokens": 9}})
        }
    };
    let first = (model == "anthropic/m")
        .then(|| json!({"message": {"usage": {"input_tokens": 5, "output_tokens": 1}}}));
    let line = |chunk: Value| {
        if model == "ollama/m" { format!("{chunk}\n") } else { format!("data: {chunk}\n\n") }
    };
    let start: String = first.into_iter().chain(pieces.iter().map(chunk)).map(line).collect();
    (start.clone(), start + &line(last))
}

async fn listen(model: &dyn ChatModel) -> (Exchange, String) {
    let heard = Mutex::new(String::new());
    let listener = |text: &str| text.clone_into(&mut heard.lock().expect("no panic"));
    let exchange = model.chat_aloud(request(), &listener).await;
    (exchange, heard.into_inner().expect("no panic"))
}

#[tokio::test]
async fn each_provider_is_asked_for_a_stream_only_if_someone_listens() {
    for name in MODELS {
        let (_, whole) = stream(name, &["My key ", "is ", KEY, " and th", "at"]);
        let rig = Rig::new(ResponseTemplate::new(200).set_body_string(whole)).await;
        let model = rig.models().connect(&name.parse().unwrap(), rig.meter.clone()).unwrap();
        let is_stream = async || {
            rig.last_body().await["stream"] == true
                || rig.last_request().await.url.query() == Some("alt=sse")
        };
        let (exchange, heard) = listen(&*model).await;
        assert!(is_stream().await, "{name}");
        assert!(
            heard.starts_with("My key is ") && heard.ends_with(" and ") && !heard.contains(KEY),
            "{heard}"
        );
        assert!(exchange.result.unwrap().text.ends_with(" and that"), "{name}");
        assert_eq!(
            (exchange.usage.input, exchange.usage.output, exchange.unreported),
            (5, 9, None),
            "{name}"
        );
        model.chat(request()).await;
        assert!(!is_stream().await, "{name}");
    }
}

#[tokio::test]
async fn an_endpoint_may_refuse_streams() {
    let rig = Rig::answering(200, saying("openai/m", "Hello there")).await;
    let mut setup = Setup::at(*rig.server.address());
    setup.settings.may_stream = false;
    let (exchange, heard) = listen(&*setup.connect("openai/m")).await;
    assert_eq!((exchange.result.unwrap().text, heard), ("Hello there".into(), String::new()));
    assert_eq!(rig.last_body().await["stream"], false);
}

/// Sends `body` and half of a further line, and then hangs up.
fn breaking_off(body: String) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
    let address = listener.local_addr().expect("an address");
    std::thread::spawn(move || -> std::io::Result<()> {
        let (mut caller, _) = listener.accept()?;
        let _ = caller.read(&mut [0; 8192])?;
        write!(caller, "HTTP/1.1 200 OK\r\ncontent-length: 999999\r\n\r\n{body}{{\"half")?;
        caller.shutdown(std::net::Shutdown::Write)?;
        caller.read_to_end(&mut Vec::new()).map(drop)
    });
    address
}

#[tokio::test]
async fn a_stream_that_is_cut_counts_what_was_written_and_keeps_none_of_it() {
    for name in MODELS {
        let (start, _) = stream(name, &["a private word "; 200]);
        let (exchange, heard) = listen(&*Setup::at(breaking_off(start)).connect(name)).await;
        assert_eq!(heard, "a private word ".repeat(200), "{name}");
        assert!(!format!("{exchange:?}").contains("private"), "{name}");
        let counted = exchange.usage.total() + exchange.unreported.unwrap().tokens;
        assert!(counted > 600, "{name} counts {counted} tokens for 600 words");
        assert!(exchange.result.unwrap_err().retry.is_some(), "{name}");
    }
}
