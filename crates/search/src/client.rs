//! What every client of an outside service does: it says who is calling, waits as long as it is
//! asked to, and reads answers of bounded size.

use std::time::Duration;

use reqwest::{Client, Response, Url};
use tourmeet_core::wire;

use crate::variables::{CONTACT_VARIABLE, Variables};

/// Whether an address is on this machine.
pub fn is_local(address: &str) -> bool {
    Url::parse(address).is_ok_and(|url| url.host_str().is_some_and(wire::is_this_machine))
}

/// A client for the service at `address`. It names the program and the user's contact, as Wikimedia
/// and OpenStreetMap's services ask, and follows no redirect.
pub fn client_for(
    address: &str,
    variables: &Variables,
    timeout: Duration,
) -> Result<Client, String> {
    let caller = variables(CONTACT_VARIABLE).unwrap_or_else(|| "travel research".into());
    let builder = Client::builder()
        .user_agent(format!("tourmeet/{} ({caller})", env!("CARGO_PKG_VERSION")))
        .timeout(timeout)
        .redirect(reqwest::redirect::Policy::none());
    let builder = if is_local(address) { builder.no_proxy() } else { builder };
    builder.build().map_err(|error| format!("cannot be set up ({error}); check {CONTACT_VARIABLE}"))
}

/// How long the service asks us to wait, if it says.
pub fn wait_asked_for(response: &Response) -> Option<Duration> {
    let hint = |name| {
        let first = response.headers().get(name)?.to_str().ok()?.split(',').next()?;
        Duration::try_from_secs_f64(first.trim().parse().ok()?).ok()
    };
    hint("retry-after").or_else(|| hint("x-ratelimit-reset"))
}

/// The body of a response, or none if it has more than `most_bytes`.
pub async fn body_within(
    response: &mut Response,
    most_bytes: usize,
) -> reqwest::Result<Option<String>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend(chunk);
        if body.len() > most_bytes {
            return Ok(None);
        }
    }
    Ok(Some(String::from_utf8_lossy(&body).into_owned()))
}
