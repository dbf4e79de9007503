//! Sends one HTTP request, and reads a reply of bounded size.

use std::sync::atomic::Ordering;
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder};
use serde_json::Value;
use tourmeet_core::chat::{ModelError, TextListener};

use crate::body;
use crate::endpoint::Endpoint;
use crate::failure::{ErrorReply, Failure};
use crate::retry_hints::RetryHints;
use crate::stream::StreamedWords;

const LIST_TIMEOUT: Duration = Duration::from_secs(20);
/// A reply is not read beyond this size, so that a faulty server cannot use up our memory.
const LARGEST_REPLY_MB: usize = 4;
/// A stream wraps each token in a JSON object, so it may be so many times the largest reply.
const STREAM_OVERHEAD: usize = 8;

/// Builds an HTTP client. A `direct` one ignores the proxies that the environment names.
pub(crate) fn client(direct: bool) -> Result<Client, String> {
    let builder = Client::builder()
        .user_agent(concat!("tourmeet/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(10))
        // A redirect would carry the prompt, and perhaps the key, to another host.
        .redirect(reqwest::redirect::Policy::none());
    let builder = if direct { builder.no_proxy() } else { builder };
    builder.build().map_err(|error| {
        format!(
            "cannot set up HTTPS ({error}); install the CA certificates, or check SSL_CERT_FILE"
        )
    })
}

pub(crate) struct HttpReply {
    status: u16,
    headers: HeaderMap,
    text: String,
    /// The parsed body, or null if it is not JSON.
    pub json: Value,
    /// Why the body stopped before its end, if it did.
    interruption: Option<Failure>,
}

impl HttpReply {
    /// `listener` is given the answer so far, if the reply is a stream.
    pub(crate) async fn fetch(
        request: RequestBuilder,
        endpoint: &Endpoint,
        listener: Option<TextListener<'_>>,
    ) -> Result<Self, Failure> {
        let adapter = endpoint.provider.adapter;
        let mut response = request.headers(endpoint.headers.clone()).send().await?;
        endpoint.has_answered.store(true, Ordering::Relaxed);
        let most_megabytes =
            LARGEST_REPLY_MB * if listener.is_some() { STREAM_OVERHEAD } else { 1 };
        let mut bytes = Vec::new();
        let mut words = StreamedWords::default();
        let interruption = loop {
            match response.chunk().await {
                Ok(Some(chunk)) => bytes.extend_from_slice(&chunk),
                Ok(None) => break None,
                Err(error) => break Some(Failure::from(error)),
            }
            if bytes.len() > most_megabytes << 20 {
                return Err(Failure::TooLarge { most_megabytes });
            }
            if let Some(listener) = listener
                && words.catch_up(&bytes, adapter)
            {
                listener(&words.answer);
            }
        };
        if interruption.is_some() {
            // The whole lines may still have counts of tokens.
            words.catch_up(&bytes, adapter);
            bytes.truncate(words.whole_lines());
        }
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Self {
            status: response.status().as_u16(),
            headers: std::mem::take(response.headers_mut()),
            json: body::parse(&text, adapter),
            text,
            interruption,
        })
    }

    /// An estimate of the tokens that a stream brought, whether or not it was finished.
    pub(crate) fn streamed_tokens(&self, endpoint: &Endpoint) -> u64 {
        let mut words = StreamedWords::default();
        words.catch_up(self.text.as_bytes(), endpoint.provider.adapter);
        words.estimated_tokens()
    }

    /// Extracts a value with `read`. If that finds none, the reply is an error whatever its status,
    /// since some servers send errors with status 200.
    pub(crate) fn read<T>(
        &mut self,
        endpoint: &Endpoint,
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<T, Failure> {
        self.interruption.take().map_or(Ok(()), Err)?;
        read(&self.json).filter(|_| self.status < 300).ok_or_else(|| {
            let hints = RetryHints::read(&self.headers, &self.json);
            Failure::ErrorReply(ErrorReply::new(
                self.status,
                &self.text,
                &self.json,
                hints,
                endpoint,
            ))
        })
    }
}

/// The names of the models that the endpoint serves.
pub(crate) async fn list(client: &Client, endpoint: &Endpoint) -> Result<Vec<String>, ModelError> {
    let request = client.get(endpoint.url(endpoint.provider.adapter.list_path()));
    let names = |listing: &Value| {
        // Together AI sends a bare array, and the others wrap it in an object.
        let models = listing.get("data").or(listing.get("models")).unwrap_or(listing).as_array()?;
        let names = models
            .iter()
            .filter_map(|model| model.get("id").or(model.get("name")).unwrap_or(model).as_str());
        Some(names.map(|name| name.trim_start_matches("models/").to_owned()).collect())
    };
    let reply = HttpReply::fetch(
        request.timeout(LIST_TIMEOUT.min(endpoint.settings.timeout)),
        endpoint,
        None,
    )
    .await;
    (reply.and_then(|mut reply| reply.read(endpoint, names)))
        .map_err(|failure| failure.explain(None, endpoint))
}
