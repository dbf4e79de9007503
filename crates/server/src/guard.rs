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
use crate::seat_links::LinkSigner;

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
    pub links: LinkSigner,
}

impl Guard {
    pub(crate) fn new(address: SocketAddr, given: Option<String>) -> Result<Self, String> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        if given.as_ref().is_some_and(|t| t.len() < SHORTEST_TOKEN || !t.chars().all(is_plain)) {
            return Err(format!("needs {SHORTEST_TOKEN} or more letters, digits, - or _"));
        }
        let is_generated = given.is_none() && !address.ip().is_loopback();
        let token = if is_generated { Some(random_token()?) } else { given };
        let links = LinkSigner::new(token.as_deref());
        Ok(Self { token, is_generated, cookie: format!("tourmeet_{}=", address.port()), links })
    }

    pub(crate) fn generated_token(&self) -> Option<&str> {
        self.token.as_deref().filter(|_| self.is_generated)
    }

    fn is_token(&self, offered: &str) -> bool {
        self.token.as_ref().is_some_and(|token| token.as_bytes().ct_eq(offered.as_bytes()).into())
    }

    fn has_token(&self, headers: &HeaderMap) -> bool {
        bearer(headers)
            .into_iter()
            .chain(cookies(headers, &self.cookie))
            .any(|offered| self.is_token(offered))
    }

    /// The key of a seat's link, if the request has one.
    fn link_key<'a>(&self, request: &'a Request) -> Option<&'a str> {
        let mut parameters = request.uri().query().into_iter().flat_map(|query| query.split('&'));
        let in_address = parameters.find_map(|parameter| parameter.strip_prefix("link="));
        let in_header =
            bearer(request.headers()).filter(|offered| self.links.read(offered).is_some());
        // A page cannot add the key to its requests for scripts and styles, so those have it as a cookie.
        let is_locked = self.token.is_some() && !self.has_token(request.headers());
        let name = format!("link_{}", self.cookie);
        let in_cookie = cookies(request.headers(), &name).next().filter(|_| is_locked);
        in_address.or(in_header).or(in_cookie)
    }

    /// Serves a request that came through a seat's link. It is confined to that seat, even if it also has
    /// the token, so that a host who opens a link sees what its guest will.
    async fn serve_link(&self, key: String, mut request: Request, next: Next) -> Result<Response> {
        let why = "this link does not work here; ask the host for a new one";
        let link =
            self.links.read(&key).ok_or_else(|| Failure::new(StatusCode::UNAUTHORIZED, why))?;
        if !link.allows(request.method(), request.uri().path()) {
            return Err(Failure::new(
                StatusCode::FORBIDDEN,
                "this link is only for its own seat in one meeting",
            ));
        }
        let is_page = request.uri().path().starts_with("/meetings/");
        let cookie = format!("link_{}{key}; Path=/assets; HttpOnly; SameSite=Lax", self.cookie);
        request.extensions_mut().insert(link);
        let response = run_to_its_end(request, next).await?;
        Ok((is_page.then_some([(header::SET_COOKIE, cookie)]), response).into_response())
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

fn bearer(headers: &HeaderMap) -> Option<&str> {
    text(headers, "authorization")?.strip_prefix("Bearer ")
}

/// The value of each cookie that starts with `name`, which includes its equals sign.
fn cookies<'a>(headers: &'a HeaderMap, name: &str) -> impl Iterator<Item = &'a str> {
    let all = text(headers, "cookie").into_iter().flat_map(|all| all.split("; "));
    all.filter_map(move |cookie| cookie.strip_prefix(name))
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
    if let Some(key) = guard.link_key(&request) {
        return guard.serve_link(key.into(), request, next).await;
    }
    if let Some(signed_in) = guard.sign_in(&request) {
        return Ok(signed_in);
    }
    if guard.token.is_some() && !guard.has_token(headers) {
        let fix = "add ?token=TOKEN to a page's address, or send `Authorization: Bearer TOKEN`";
        return Err(Failure::new(StatusCode::UNAUTHORIZED, format!("a token is needed; {fix}")));
    }
    run_to_its_end(request, next).await
}

/// The handler gets its own task, so that a client that hangs up cannot leave a change half made.
async fn run_to_its_end(request: Request, next: Next) -> Result<Response> {
    Ok(tokio::spawn(next.run(request)).await?)
}

pub(crate) async fn add_security_headers(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
