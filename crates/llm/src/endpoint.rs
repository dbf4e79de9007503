//! Finds a server's address and key, from the config and the environment.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderValue};
use tourmeet_core::wire;

use crate::concurrency::ConcurrencyLimit;
use crate::extras::header_value;
use crate::providers::Provider;
use crate::secrets::Secrets;
use crate::settings::EndpointSettings;
use crate::variables::Variables;

/// One server. Every model on it shares this value, and so shares its concurrency limit.
pub(crate) struct Endpoint {
    /// A provider's name, or one from the config.
    pub name: String,
    pub provider: &'static Provider,
    pub settings: EndpointSettings,
    pub base: Url,
    /// The variable or config key that sets the address, for error messages.
    pub address_source: String,
    /// The variable or config key that sets the key, for error messages.
    pub key_source: String,
    /// The key's header, the headers that the API requires, and those from the config.
    pub headers: HeaderMap,
    pub secrets: Secrets,
    /// The config's `extra_body`, `headers` and `omit`, as they are stored with each call.
    pub shown_extras: Option<Arc<str>>,
    /// The environment variable that names a proxy for this address, if one does.
    pub proxy_variable: Option<String>,
    pub concurrency: ConcurrencyLimit,
    /// Once a server has answered, a failure to connect is taken for a restart, and is retried.
    pub has_answered: AtomicBool,
}

/// The most requests that can be in flight, since each one is an open file. The usual soft limit of
/// 1,024 files is raised as far as the system allows, and some are kept for other uses.
static MOST_SOCKETS: LazyLock<u32> = LazyLock::new(|| {
    let files = rlimit::increase_nofile_limit(1 << 17).unwrap_or(1_024) as u32;
    files - (files / 4).min(256)
});

impl Endpoint {
    /// Looks up the endpoint's address and key. `server` picks one of several numbered servers. An
    /// error completes a sentence that starts with the model's name.
    pub(crate) fn find(
        name: &str,
        server: Option<u16>,
        provider: &'static Provider,
        settings: EndpointSettings,
        variables: &Variables,
    ) -> Result<Self, String> {
        let (address_source, address) = address(name, server, provider, &settings, variables)?;
        let base = complete_address(&address, provider.default_address).ok_or_else(|| {
            let usual = provider.default_address;
            format!("cannot be reached: {address_source} is not an address; set it like {usual}")
        })?;
        let (key_source, key) = key(name, provider, &settings, variables)?;
        let concurrency = ConcurrencyLimit::new(
            settings.max_concurrency.unwrap_or(provider.concurrency).min(*MOST_SOCKETS),
        );
        let mut secrets = Secrets::default();
        secrets.add(key.as_deref().unwrap_or_default());
        secrets.add_from_address(&base);
        let mut headers = usual_headers(provider, key.as_deref());
        settings.extras.set_headers(&mut headers, variables, &mut secrets)?;
        Ok(Self {
            name: name.to_owned(),
            provider,
            shown_extras: settings.extras.shown(&mut secrets).map(Arc::from),
            proxy_variable: proxy_variable(&base, variables),
            settings,
            base,
            address_source,
            key_source,
            headers,
            secrets,
            concurrency,
            has_answered: AtomicBool::new(false),
        })
    }

    pub(crate) fn is_on_this_machine(&self) -> bool {
        is_on_this_machine(&self.base)
    }

    /// Appends `path` to the base URL. If the base ends with the first segment of `path`, such as
    /// `/v1`, that segment is not repeated.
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
    pub(crate) fn display_address(&self) -> String {
        self.base.origin().ascii_serialization() + self.base.path().trim_end_matches('/')
    }
}

fn is_on_this_machine(address: &Url) -> bool {
    address.host_str().is_some_and(wire::is_this_machine)
}

fn proxy_variable(address: &Url, variables: &Variables) -> Option<String> {
    let names = [format!("{}_proxy", address.scheme()), "all_proxy".into()];
    let mut spellings = names.into_iter().flat_map(|name| [name.to_uppercase(), name]);
    spellings.find(|name| variables(name).is_some()).filter(|_| !is_on_this_machine(address))
}

fn usual_headers(provider: &Provider, key: Option<&str>) -> HeaderMap {
    let mut headers = HeaderMap::new();
    let (key_header, prefix) = provider.adapter.key_header();
    if let Some(value) = key.and_then(|key| header_value(&format!("{prefix}{key}"))) {
        headers.insert(key_header, value);
    }
    for (name, value) in provider.adapter.other_headers() {
        headers.insert(*name, HeaderValue::from_static(value));
    }
    headers
}

/// Returns the name of the variable or config key that sets the address, and the address.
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

/// Returns the name of the variable or config key that sets the key, and the key. A provider's own
/// key goes to a named endpoint only if its `key_variable` says so, since it may be anyone's
/// server.
fn key(
    name: &str,
    provider: &Provider,
    settings: &EndpointSettings,
    variables: &Variables,
) -> Result<(String, Option<String>), String> {
    let (candidates, needed) = match &settings.key_variable {
        Some(variable) => (vec![variable.as_str()], true),
        None if name == provider.name => (provider.key_variables.to_vec(), provider.is_hosted()),
        None if settings.extras.has_headers() => {
            return Ok((format!("endpoints.{name}.headers or key_variable"), None));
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

/// Completes a short address, such as `myhost` or `:8000`, with the parts of the `usual` one.
fn complete_address(address: &str, usual: &str) -> Option<Url> {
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
    // Azure's portal shows the full URL of a call, so users paste that in place of a base URL.
    if let Some(base) = url.path().strip_suffix("/chat/completions").map(String::from) {
        url.set_path(&base);
    } else if url.path() == "/" {
        url.set_path(usual.path());
    }
    matches!(url.scheme(), "http" | "https").then_some(url)
}
