//! Tokens and cost. With a `Rig`, a token costs a dollar going in, and ten coming out.

use rust_decimal::Decimal;
use serde_json::{Value, json};
use tourmeet_core::chat::{Exchange, Unreported, estimated_tokens};
use tourmeet_llm::{Price, Spent};
use tourmeet_testing::mock::{Server, Step, act};

use crate::support::{ANSWER, MODELS, Rig, Setup, request, saying};

async fn counted(model: &str, usage: Value) -> (Exchange, Spent) {
    let mut body = saying(model, ANSWER);
    body[if model == "google/m" { "usageMetadata" } else { "usage" }] = usage;
    let rig = Rig::answering(200, body).await;
    (rig.call(model).await, rig.meter.spent())
}

fn dollars(input: u64, output: u64) -> Decimal {
    (input + 10 * output).into()
}

#[tokio::test]
async fn output_is_at_least_the_total_less_the_prompt() {
    let reasoning = json!({"reasoning_tokens": 1000});
    for (model, usage) in [
        ("openai/m", json!({"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 1110})),
        (
            "vllm/m",
            json!({"prompt_tokens": 100, "completion_tokens": 10, "completion_tokens_details": reasoning}),
        ),
        (
            "vllm/m",
            json!({"prompt_tokens": 100.0, "completion_tokens": 1010, "completion_tokens_details": reasoning, "total_tokens": 1110}),
        ),
        ("anthropic/m", json!({"input_tokens": 100, "output_tokens": 10, "total_tokens": 1110})),
        (
            "google/m",
            json!({"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 1110}),
        ),
    ] {
        let (exchange, spent) = counted(model, usage.clone()).await;
        let counts = (exchange.usage.input, exchange.usage.output, exchange.usage.reasoning);
        assert_eq!(counts, (100, 1010, 1000), "{usage}");
        assert_eq!((exchange.cost, exchange.unreported), (Some(dollars(100, 1010)), None));
        assert_eq!(spent, Spent { cost: dollars(100, 1010), tokens: 1110 });
    }
}

#[tokio::test]
async fn one_missing_count_follows_from_the_total() {
    for usage in [
        json!({"prompt_tokens": 100, "total_tokens": 110}),
        json!({"completion_tokens": 10, "total_tokens": 110}),
    ] {
        assert_eq!(counted("openai/m", usage).await.0.cost, Some(dollars(100, 10)));
    }
}

#[tokio::test]
async fn uncounted_tokens_leave_the_cost_unknown_and_the_caps_get_a_guess() {
    let input = u64::from(request().estimated_tokens());
    let output = u64::from(estimated_tokens(ANSWER));
    let nothing = MODELS.map(|model| (model, Value::Null, input, output));
    let partial = [
        ("openai/m", json!({"prompt_tokens": 0, "completion_tokens": 0}), input, output),
        ("openai/m", json!({"prompt_tokens": 100, "completion_tokens": null}), 100, output),
        ("anthropic/m", json!({"output_tokens": 50}), input, 50),
        ("google/m", json!({"totalTokenCount": 900}), input, 900 - input),
    ];
    for (model, usage, input, output) in nothing.into_iter().chain(partial) {
        let (exchange, spent) = counted(model, usage.clone()).await;
        let cost = dollars(input, output);
        let tokens = input + output - exchange.usage.total();
        assert_eq!(exchange.cost, None, "{model} {usage}");
        assert_eq!(exchange.unreported, Some(Unreported { tokens, cost }), "{model} {usage}");
        assert_eq!(spent, Spent { cost, tokens: input + output });
    }
}

#[tokio::test]
async fn a_reply_too_large_to_read_counts_as_the_whole_output_cap() {
    let rig = Rig::answering(200, saying("vllm/m", &"x".repeat(4_300_000))).await;
    let exchange = rig.call("vllm/m").await;
    assert!(exchange.result.unwrap_err().message.contains("sent over 4 MB"));
    let tokens = u64::from(request().estimated_tokens()) + 2_000;
    assert_eq!(exchange.unreported.map(|guess| guess.tokens), Some(tokens));
    assert_eq!((exchange.cost, rig.meter.spent().tokens), (None, tokens));
}

#[tokio::test]
async fn a_request_that_is_turned_away_costs_nothing() {
    let rig = Rig::answering(429, json!({"error": "Slow down."})).await;
    let exchange = rig.call("openai/m").await;
    assert_eq!((exchange.cost, exchange.unreported), (Some(Decimal::ZERO), None));
    assert_eq!(rig.meter.spent(), Spent::default());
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
        let server = Server::scripted([first, act("propose")]).await;
        let mut price = Price::default();
        price.input = 3.into();
        price.cached = Decimal::new(3, 1);
        price.cache_write = Decimal::new(375, 2);
        price.output = 15.into();
        let mut setup = Setup::of(&server);
        setup.prices.insert(model.into(), price);
        let model = setup.connect(model);
        let first = model.chat(request()).await.cost.unwrap();
        let second = model.chat(request()).await.cost.unwrap();
        assert_eq!(format!("{first} {second}"), costs);
    }
}
