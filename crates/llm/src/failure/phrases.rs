//! The words by which servers' errors are told apart. All are in lower case.

/// The prompt is too long for the model.
pub(super) const OVERFLOW: &[&str] = &[
    "context_length_exceeded",
    "context length",
    "context window",
    "context_window_exceeded",
    "context limit",
    "context size",
    "exceed_context_size",
    "n_keep",
    ">= n_ctx",
    "prompt is too long",
    "prompt too long",
    "prompt: length",
    "input is too long",
    "input too long",
    "maximum prompt length",
    "maximum input length",
    "maximum model length",
    "range of input length",
    "input text length should not exceed",
    "exceeds the maximum number of tokens",
    "exceeded model token limit",
    "input tokens exceed",
    "too many tokens",
    "too many input tokens",
    "current length is",
    "length limit exceeded",
    "reduce the length of the messages",
    "`inputs` tokens + `max_new_tokens`",
    "request payload size exceeds",
    "string too long. expected a string with maximum length",
];

/// An error with no phrase from [`OVERFLOW`] is still an overflow if it has one of these and one
/// from [`TOO_MUCH`], but none from [`OTHER_LIMITS`].
pub(super) const PROMPT_SIZE: &[&str] =
    &["token", "context", "n_ctx", "prompt length", "input length"];
pub(super) const TOO_MUCH: &[&str] =
    &["exceed", "too large", "too long", "overflow", "must have less than", "over the limit"];
pub(super) const OTHER_LIMITS: &[&str] = &[
    "max_tokens",
    "max_completion_tokens",
    "maxoutputtokens",
    "budget_tokens",
    "quota",
    "rate limit",
    "rate_limit",
    "per min",
    "deadline",
];

/// One request is larger than a whole minute's allowance, so waiting cannot help.
pub(super) const OVER_ALLOWANCE: &[&str] = &["request too large", "request_too_large"];

/// A content filter blocked this prompt or its reply. The next prompt may still be accepted.
pub(super) const FILTERED: &[&str] = &[
    "content_filter",
    "content filter",
    "content_policy_violation",
    "content policy",
    "content management policy",
    "responsibleaipolicyviolation",
    "safety system",
    "violating our usage policy",
    "flagged_input",
    "input was flagged",
    "prompt was flagged",
    "content was flagged",
    "moderation",
    "contentfiltered",
    "content violates",
    "safety_check",
    "guardrail",
    "the response was blocked",
    "data_inspection_failed",
    "content exists risk",
];

/// The model's reply did not fit the schema, which Groq reports as a bad request.
pub(super) const OFF_SCHEMA: &[&str] = &["json_validate_failed"];

/// The money or the day's quota is gone. This often comes under the status of a rate limit.
pub(super) const SPENT: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "credit balance is too low",
    "spend_limit",
    "usage_limit_exceeded",
    "api usage limits",
    "perday",
];

/// The key is invalid, which Gemini reports under status 400.
pub(super) const BAD_KEY: &[&str] = &["api_key_invalid", "api key not valid", "api key expired"];

/// Words in a refusal, and the fix for the setting that they blame. The first match is used.
pub(super) const REFUSED_SETTINGS: &[(&[&str], &str)] = &[
    (
        &["streaming", "stream_options", "'stream'", "\"stream\"", "`stream`"],
        "if it cannot stream, set `stream = false` under [endpoints.{endpoint}] in your config",
    ),
    (
        &[
            "response_format",
            "json_schema",
            "responsejsonschema",
            "output_config.format",
            "grammar",
        ],
        "if it takes no schemas, set `json = \"prompt\"` under [endpoints.{endpoint}] in your config",
    ),
    (&["temperature"], "remove `temperature` for this model"),
    (&["effort", "thinking"], "change or remove `reasoning_effort` for this model"),
    (
        &[
            "extra_forbidden",
            "extra inputs are not permitted",
            "unrecognized request argument",
            "unknown parameter",
            "unsupported parameter",
            "unknown field",
            "unknown name",
        ],
        "list that field in `omit`, or take it out of `extra_body`, under [endpoints.{endpoint}] \
         in your config",
    ),
    (&["max_tokens", "max_completion_tokens", "maxoutputtokens"], "lower `max_tokens`"),
];
