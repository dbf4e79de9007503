//! One request to one server.

use std::sync::atomic::Ordering;
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder};
use serde_json::Value;
use tourmeet_core::chat::ModelError;

use crate::body;
use crate::endpoint::Endpoint;
use crate::failure::{Failure, Refusal};
use crate::hints::Hints;

pub(crate) const LARGEST_REPLY_MB: usize = 4;
const LIST_TIMEOUT: Duration = Duration::from_secs(20);

/// A `direct` client ignores the proxies that the environment names.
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

pub(crate) struct Answer {
    status: u16,
    headers: HeaderMap,
    text: String,
    /// Null if the body is not JSON.
    pub json: Value,
}

impl Answer {
    pub(crate) async fn to(request: RequestBuilder, endpoint: &Endpoint) -> Result<Self, Failure> {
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

    /// Some servers send an error with status 200, so it is `read` that decides.
    pub(crate) fn read<T>(
        &self,
        endpoint: &Endpoint,
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<T, Failure> {
        read(&self.json).filter(|_| self.status < 300).ok_or_else(|| {
            let hints = Hints::read(&self.headers, &self.json);
            Failure::Refused(Refusal::new(self.status, &self.text, &self.json, hints, endpoint))
        })
    }
}

pub(crate) async fn list(client: &Client, endpoint: &Endpoint) -> Result<Vec<String>, ModelError> {
    let request = client.get(endpoint.url(endpoint.provider.adapter.list_path()));
    let names = |listing: &Value| {
        // Together sends the list with nothing round it.
        let models = listing.get("data").or(listing.get("models")).unwrap_or(listing).as_array()?;
        let names = models
            .iter()
            .filter_map(|model| model.get("id").or(model.get("name")).unwrap_or(model).as_str());
        Some(names.map(|name| name.trim_start_matches("models/").to_owned()).collect())
    };
    let answer =
        Answer::to(request.timeout(LIST_TIMEOUT.min(endpoint.settings.timeout)), endpoint).await;
    (answer.and_then(|answer| answer.read(endpoint, names)))
        .map_err(|failure| failure.explain(None, endpoint))
}
