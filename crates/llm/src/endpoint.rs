//! A server's address and key.

use reqwest::Url;

use crate::ModelName;

/// Shorter keys are placeholders, and blanking them out would mangle ordinary words.
const SHORTEST_SECRET: usize = 8;

pub(crate) struct Endpoint {
    pub base: Url,
    /// The variable that sets `base`.
    pub variable: String,
    pub key: Option<String>,
}

impl Endpoint {
    pub(crate) fn find(
        name: &ModelName,
        variables: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Self, String> {
        let provider = name.provider;
        let indexed = |index| format!("{}_BASE_{index}", provider.name.to_uppercase());
        let variable = match name.server.map(|index| (index, indexed(index))) {
            Some((_, variable)) if variables(&variable).is_some() => variable,
            Some((1.., variable)) => {
                return Err(format!("{name} needs an address; set {variable}"));
            }
            _ => provider.address_variable.to_owned(),
        };
        let address = variables(&variable).unwrap_or_else(|| provider.default_address.into());
        let base = complete(&address, provider.default_address).ok_or_else(|| {
            format!("{variable} is not an address; set it like {}", provider.default_address)
        })?;
        let key_variable = provider.key_variable;
        match variables(key_variable) {
            None if provider.start_command.is_none() => {
                Err(format!("{name} needs a key; set {key_variable}"))
            }
            Some(key) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Err(format!("{key_variable} has a space or an odd character in it; copy it again"))
            }
            key => Ok(Self { base, variable, key }),
        }
    }

    pub(crate) fn url(&self, path: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{}{path}", self.base.path().trim_end_matches('/')));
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
