//! A server's address and key, and how to treat it.

use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use reqwest::Url;
use tourmeet_core::named_enum;

use crate::gate::Gate;
use crate::providers::Provider;

/// Shorter keys are placeholders, and blanking them out would mangle ordinary words.
const SHORTEST_SECRET: usize = 8;

named_enum! {
    /// How a server is told the form of the reply.
    pub enum JsonMode: "a way to ask for JSON" {
        Schema = "schema",
        /// For a server that refuses schemas: in words, at the end of the prompt.
        Prompt = "prompt",
    }
}

/// What the user's config says of one endpoint.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct EndpointSettings {
    /// Whose API it speaks. An endpoint that is named after a provider speaks that one's.
    pub provider: Option<String>,
    pub url: Option<String>,
    pub key_variable: Option<String>,
    pub json: JsonMode,
    pub max_concurrency: Option<u32>,
    pub timeout: Duration,
    pub max_retries: u32,
    pub retry_wait: Duration,
}

impl Default for EndpointSettings {
    fn default() -> Self {
        Self {
            provider: None,
            url: None,
            key_variable: None,
            json: JsonMode::Schema,
            max_concurrency: None,
            timeout: Duration::from_secs(600),
            max_retries: 8,
            retry_wait: Duration::from_millis(500),
        }
    }
}

pub(crate) struct Endpoint {
    /// A provider's name, or one from the config.
    pub name: String,
    pub provider: &'static Provider,
    pub settings: EndpointSettings,
    pub base: Url,
    /// Where the user sets the address and the key, in words.
    pub address_source: String,
    pub key_source: String,
    pub key: Option<String>,
    pub gate: Gate,
    /// A server that has answered once is taken to be restarting, and not to be missing.
    pub has_answered: AtomicBool,
}

/// Each request in flight is an open file. The usual soft limit of 1,024 is raised as far as the system
/// allows, and some are kept for everything else.
static SOCKETS: LazyLock<u32> = LazyLock::new(|| {
    let files = rlimit::increase_nofile_limit(1 << 17).unwrap_or(1_024) as u32;
    files - (files / 4).min(256)
});

pub(crate) type Variables = dyn Fn(&str) -> Option<String> + Send + Sync;

impl Endpoint {
    /// The error completes a sentence that starts with the model's name.
    pub(crate) fn find(
        name: &str,
        server: Option<u16>,
        provider: &'static Provider,
        settings: EndpointSettings,
        variables: &Variables,
    ) -> Result<Self, String> {
        let (address_source, address) = address(name, server, provider, &settings, variables)?;
        let base = complete(&address, provider.default_address).ok_or_else(|| {
            let usual = provider.default_address;
            format!("cannot be reached: {address_source} is not an address; set it like {usual}")
        })?;
        let (key_source, key) = key(name, provider, &settings, variables)?;
        let gate =
            Gate::new(settings.max_concurrency.unwrap_or(provider.concurrency).min(*SOCKETS));
        let (name, has_answered) = (name.to_owned(), AtomicBool::new(false));
        Ok(Self {
            name,
            provider,
            settings,
            base,
            address_source,
            key_source,
            key,
            gate,
            has_answered,
        })
    }

    /// A base URL that already ends as `path` begins, in `/v1` say, is not doubled.
    pub(crate) fn url(&self, path: &str) -> Url {
        let (path, query) = path.split_once('?').map_or((path, None), |(p, q)| (p, Some(q)));
        let first = path[1..].find('/').map_or("", |end| &path[..=end]);
        let base = self.base.path().trim_end_matches('/');
        let mut url = self.base.clone();
        url.set_path(&format!("{}{path}", base.strip_suffix(first).unwrap_or(base)));
        url.set_query(self.base.query().or(query));
        url
    }

    /// The address without any password or query.
    pub(crate) fn shown(&self) -> String {
        self.base.origin().ascii_serialization() + self.base.path().trim_end_matches('/')
    }

    /// Servers echo keys in their errors, and whatever they send is stored.
    pub(crate) fn redact(&self, text: String) -> String {
        let secrets = [self.key.as_deref(), self.base.password(), self.base.query()];
        let secrets = secrets.into_iter().flatten().filter(|s| s.len() >= SHORTEST_SECRET);
        secrets.fold(text, |text, secret| text.replace(secret, "[key]"))
    }
}

/// Where the address is set, and the address.
fn address(
    name: &str,
    server: Option<u16>,
    provider: &Provider,
    settings: &EndpointSettings,
    variables: &Variables,
) -> Result<(String, String), String> {
    let from = |variable: String| variables(&variable).map(|address| (variable, address));
    let indexed = |index| format!("{}_BASE_{index}", name.to_uppercase().replace('-', "_"));
    match server.map(|index| (index, from(indexed(index)))) {
        Some((_, Some(found))) => return Ok(found),
        Some((index @ 1.., None)) => {
            return Err(format!("needs an address; set {}", indexed(index)));
        }
        _ => {}
    }
    let configured = settings.url.clone().map(|url| (format!("endpoints.{name}.url"), url));
    let usual = || (provider.address_variable.to_owned(), provider.default_address.to_owned());
    let variable = from(provider.address_variable.into()).filter(|_| name == provider.name);
    Ok(variable.or(configured).unwrap_or_else(usual))
}

/// Where the key is set, and the key. A provider's own key never goes to a named endpoint unasked.
fn key(
    name: &str,
    provider: &Provider,
    settings: &EndpointSettings,
    variables: &Variables,
) -> Result<(String, Option<String>), String> {
    let (candidates, needed) = match &settings.key_variable {
        Some(variable) => (vec![variable.as_str()], true),
        None if name == provider.name => {
            (provider.key_variables.to_vec(), provider.start_command.is_none())
        }
        None => return Ok((format!("endpoints.{name}.key_variable"), None)),
    };
    match candidates.iter().find_map(|variable| Some((variable.to_string(), variables(variable)?)))
    {
        None if needed => Err(format!("needs a key; set {}", candidates.join(" or "))),
        None => Ok((candidates.join(" or "), None)),
        Some((variable, key)) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
            Err(format!("has a key with a space or an odd character in it; copy {variable} again"))
        }
        Some((variable, key)) => Ok((variable, Some(key))),
    }
}

/// Fills in from the usual address what a short one, such as `myhost` or `:8000`, leaves out.
fn complete(address: &str, usual: &str) -> Option<Url> {
    let usual = Url::parse(usual).ok()?;
    let mut url = if address.contains("://") {
        Url::parse(address).ok()?
    } else {
        let host = if address.starts_with(':') { usual.host_str()? } else { "" };
        let mut url = Url::parse(&format!("http://{host}{address}")).ok()?;
        if url.port().is_none() && !address.ends_with(":80") {
            url.set_scheme(usual.scheme()).ok()?;
            url.set_port(usual.port()).ok()?;
        }
        url
    };
    if url.path() == "/" {
        url.set_path(usual.path());
    }
    matches!(url.scheme(), "http" | "https").then_some(url)
}
