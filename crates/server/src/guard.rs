//! Who may talk to the server, and what a browser may do with its answers.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use subtle::ConstantTimeEq;

use crate::failure::{Failure, Result};

const SHORTEST_TOKEN: usize = 16;
const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub(crate) struct Guard {
    token: Option<String>,
    is_generated: bool,
    /// Cookies ignore ports, so the name tells two servers on one host apart.
    cookie: String,
}

impl Guard {
    pub(crate) fn new(address: SocketAddr, given: Option<String>) -> Result<Self, String> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        if given.as_ref().is_some_and(|t| t.len() < SHORTEST_TOKEN || !t.chars().all(is_plain)) {
            return Err(format!("needs {SHORTEST_TOKEN} or more letters, digits, - or _"));
        }
        let is_generated = given.is_none() && !address.ip().is_loopback();
        let token = if is_generated { Some(random_token()?) } else { given };
        Ok(Self { token, is_generated, cookie: format!("tourmeet_{}=", address.port()) })
    }

    pub(crate) fn generated_token(&self) -> Option<&str> {
        self.token.as_deref().filter(|_| self.is_generated)
    }

    fn is_token(&self, offered: &str) -> bool {
        self.token.as_ref().is_some_and(|token| token.as_bytes().ct_eq(offered.as_bytes()).into())
    }

    fn has_token(&self, headers: &HeaderMap) -> bool {
        let bearer = text(headers, "authorization").and_then(|value| value.strip_prefix("Bearer "));
        let cookies = text(headers, "cookie").into_iter().flat_map(|all| all.split("; "));
        let ours = cookies.filter_map(|cookie| cookie.strip_prefix(&self.cookie));
        bearer.into_iter().chain(ours).any(|offered| self.is_token(offered))
    }

    /// If a page's address carries the token, this sets it as a cookie and redirects to the address
    /// without it.
    fn sign_in(&self, request: &Request) -> Option<Response> {
        let offered = request.uri().query()?.strip_prefix("token=")?;
        let cookie = format!("{}{offered}; Path=/; HttpOnly; SameSite=Lax", self.cookie);
        // A path that starts with two slashes would lead to another host.
        let path = format!("/{}", request.uri().path().trim_start_matches(['/', '\\']));
        (request.method() == Method::GET && self.is_token(offered))
            .then(|| ([(header::SET_COOKIE, cookie)], Redirect::to(&path)).into_response())
    }
}

fn random_token() -> Result<String, String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| format!("none could be made ({error}); set one"))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}

/// Refuses the requests that may not use this server. With no token, only the check of the host's
/// name keeps another site's page from reaching a local server. With a token, any name is allowed,
/// since a browser sends the cookie only to the host that set it.
pub(crate) async fn admit(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let headers = request.headers();
    let forbidden = |why| Failure::new(StatusCode::FORBIDDEN, why);
    let host = text(headers, "host").unwrap_or_default();
    if guard.token.is_none() && !is_loopback(host) {
        return Err(forbidden("this server answers to localhost; any other name needs a token"));
    }
    let is_own = |origin: &str| origin.split_once("://").is_some_and(|(_, rest)| rest == host);
    if !text(headers, "origin").is_none_or(is_own) {
        return Err(forbidden("pages of other sites may not use this server"));
    }
    if let Some(signed_in) = guard.sign_in(&request) {
        return Ok(signed_in);
    }
    if guard.token.is_some() && !guard.has_token(headers) {
        let fix = "add ?token=TOKEN to a page's address, or send `Authorization: Bearer TOKEN`";
        return Err(Failure::new(StatusCode::UNAUTHORIZED, format!("a token is needed; {fix}")));
    }
    // The handler gets its own task, so that a client that hangs up cannot leave a change half
    // made.
    Ok(tokio::spawn(next.run(request)).await?)
}

pub(crate) async fn add_security_headers(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
