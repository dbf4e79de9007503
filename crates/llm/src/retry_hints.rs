//! What a server says about trying again.

use std::time::Duration;

use jiff::Timestamp;
use reqwest::header::HeaderMap;
use serde_json::Value;

#[derive(Debug, Clone, Copy)]
pub(crate) struct RetryHints {
    pub wait: Option<Duration>,
    pub should_retry: Option<bool>,
}

impl RetryHints {
    pub(crate) fn read(headers: &HeaderMap, body: &Value) -> Self {
        let header = |name| Some(headers.get(name)?.to_str().ok()?.trim());
        let seconds = |text: &str| text.parse::<f64>().ok();
        let until = |date| {
            let time = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok()?;
            Some(time.duration_since(Timestamp::now()).as_secs_f64())
        };
        // Gemini gives the wait in the body, and the others give it in a header.
        let mut details = body["error"]["details"].as_array().into_iter().flatten();
        let wait = (header("retry-after-ms").and_then(seconds).map(|ms| ms / 1_000.0))
            .or_else(|| {
                header("retry-after").and_then(|text| seconds(text).or_else(|| until(text)))
            })
            .or_else(|| {
                details.find_map(|d| seconds(d["retryDelay"].as_str()?.strip_suffix('s')?))
            });
        Self {
            wait: wait.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            should_retry: header("x-should-retry").and_then(|text| text.parse().ok()),
        }
    }
}
