//! Telling servers' errors apart.

use std::time::Duration;

use serde_json::{Value, json};
use tourmeet_core::chat::{ErrorKind, Finish, ModelError};
use wiremock::ResponseTemplate;

use crate::support::Rig;

async fn error(response: ResponseTemplate) -> ModelError {
    Rig::new(response).await.call("openai/m").await.result.expect_err("an error")
}

fn saying(status: u16, message: &str) -> ResponseTemplate {
    ResponseTemplate::new(status).set_body_json(json!({"error": {"message": message}}))
}

#[tokio::test]
async fn an_overflow_is_known_in_each_servers_words_and_is_not_retried() {
    for (status, message) in [
        (400, "Cannot truncate prompt with n_keep (4300) >= n_ctx (4096)"),
        (400, "Input tokens exceed the configured limit of 272000 tokens."),
        (400, "Current length is 9000 while limit is 8192"),
        (400, "Your input exceeds the context window of this model."),
        (400, "This model's maximum prompt length is 131072 but the request contains more."),
        (400, "Input is too long for requested model."),
        (422, "`inputs` tokens + `max_new_tokens` must be <= 4096"),
        (400, "Input validation error: `inputs` must have less than 4096 tokens. Given: 5000"),
        (400, "Requested tokens (5000) exceed max_model_len 4096"),
        (400, "Prompt contains 40000 tokens, too large for this model"),
        (500, "Context overflow: prompt exceeds n_ctx"),
        (500, "Context size has been exceeded."),
        (200, "Prompt has too many tokens"),
        (429, "Request too large for gpt-5 on tokens per min (TPM): Limit 30000, Requested 31000."),
        (413, "Request too large for model `llama` on tokens per minute (TPM): Limit 6000"),
    ] {
        let error = error(saying(status, message).insert_header("retry-after", "5")).await;
        assert_eq!((error.kind, error.retry), (ErrorKind::Overflow, None), "{message}");
    }
}

#[tokio::test]
async fn a_rate_limit_that_speaks_of_tokens_is_still_waited_for() {
    for message in ["Rate limit reached on tokens per min (TPM)", "Too many tokens, please wait."] {
        let error = error(saying(429, message)).await;
        assert!(error.kind == ErrorKind::RateLimited && error.retry.is_some(), "{message}");
    }
}

#[tokio::test]
async fn another_limit_that_is_exceeded_is_no_overflow() {
    for (status, message) in
        [(400, "max_tokens exceeds the limit of 4096"), (504, "context deadline exceeded")]
    {
        assert_ne!(error(saying(status, message)).await.kind, ErrorKind::Overflow, "{message}");
    }
}

#[tokio::test]
async fn a_filters_refusal_of_one_prompt_is_a_declined_reply() {
    let flagged = json!({"code": 403, "message": "m requires moderation. Your input was flagged"});
    for (status, error) in [
        (400, json!({"code": "content_filter", "message": "The response was filtered."})),
        (400, json!({"innererror": {"code": "ResponsibleAIPolicyViolation"}})),
        (400, json!({"message": "Output blocked by content filtering policy"})),
        (403, json!({"metadata": {"reasons": ["violence"], "flagged_input": "context length"}})),
        (400, json!({"code": "moderation_blocked"})),
        (403, json!({"message": "Content violates usage guidelines."})),
        (403, flagged.clone()),
        (200, flagged),
    ] {
        let exchange = Rig::answering(status, json!({"error": error})).await.call("openai/m").await;
        assert_eq!(exchange.result.map(|reply| reply.finish), Ok(Finish::Declined), "{error}");
    }
    let forbidden = error(saying(403, "Your account was flagged.")).await;
    assert!(forbidden.kind == ErrorKind::Unavailable && forbidden.message.contains("check KEY"));
}

#[tokio::test]
async fn a_402_is_waited_for_only_if_it_names_a_short_wait() {
    let payment = || saying(402, "Payment required");
    let waited = error(payment().insert_header("retry-after", "7")).await;
    assert_eq!(waited.kind, ErrorKind::RateLimited);
    assert_eq!(waited.retry.unwrap().hint, Some(Duration::from_secs(7)));
    for response in [payment(), payment().insert_header("retry-after", "86400")] {
        let error = error(response).await;
        assert!(error.retry.is_none() && error.message.contains("add credit"), "{error}");
    }
}

#[tokio::test]
async fn a_refused_field_is_named_with_the_key_that_omits_it() {
    let detail = json!([{"type": "extra_forbidden", "loc": ["body", "seed"]}]);
    let body: Value = json!({"object": "error", "message": {"detail": detail}});
    let message = error(ResponseTemplate::new(422).set_body_json(body)).await.message;
    assert!(message.contains("\"seed\"") && message.contains("in `omit`"), "{message}");
}

#[tokio::test]
async fn an_error_never_prints_binary_or_what_a_terminal_would_obey() {
    let binary = ResponseTemplate::new(502).set_body_bytes(*b"\x1f\x8b\x08\x00\x00");
    assert!(error(binary).await.message.ends_with("502: a body that is not text"));
    assert!(error(saying(500, "a\u{1b}[2J\nb")).await.message.ends_with("a\u{fffd}[2J b"));
}
