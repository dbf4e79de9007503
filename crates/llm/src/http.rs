//! Sends one HTTP request, and reads a reply of bounded size.

use std::sync::atomic::Ordering;
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder};
use serde_json::Value;
use tourmeet_core::chat::ModelError;

use crate::body;
use crate::endpoint::Endpoint;
use crate::failure::{ErrorReply, Failure, LARGEST_REPLY_MB};
use crate::retry_hints::RetryHints;

const LIST_TIMEOUT: Duration = Duration::from_secs(20);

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
}

impl HttpReply {
    pub(crate) async fn fetch(
        request: RequestBuilder,
        endpoint: &Endpoint,
    ) -> Result<Self, Failure> {
        let mut response = request.headers(endpoint.headers.clone()).send().await?;
        endpoint.has_answered.store(true, Ordering::Relaxed);
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > LARGEST_REPLY_MB << 20 {
                return Err(Failure::TooLarge);
            }
        }
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Self {
            status: response.status().as_u16(),
            headers: std::mem::take(response.headers_mut()),
            json: body::parse(&text, endpoint.provider.adapter),
            text,
        })
    }

    /// Extracts a value with `read`. If that finds none, the reply is an error whatever its status,
    /// since some servers send errors with status 200.
    pub(crate) fn read<T>(
        &self,
        endpoint: &Endpoint,
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<T, Failure> {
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
    let reply =
        HttpReply::fetch(request.timeout(LIST_TIMEOUT.min(endpoint.settings.timeout)), endpoint)
            .await;
    (reply.and_then(|reply| reply.read(endpoint, names)))
        .map_err(|failure| failure.explain(None, endpoint))
}
