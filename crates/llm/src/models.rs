//! How a model's name leads to a server and a price.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tokio_util::sync::CancellationToken;
use tourmeet_core::chat::ChatModel;
use tourmeet_core::{Unreadable, names};

use crate::endpoint::Endpoint;
use crate::http_model::HttpModel;
use crate::meter::Meter;
use crate::prices::{self, Price};
use crate::providers::{PROVIDERS, Provider, provider_names};
use crate::settings::EndpointSettings;
use crate::variables::Variables;
use crate::{adapters, http};

/// A model's name, written `endpoint/NAME`, or `endpoint/INDEX/NAME` to pick one of several
/// servers.
#[derive(Debug, Clone)]
pub struct ModelName {
    endpoint: String,
    server: Option<u16>,
    model: String,
}

impl ModelName {
    /// The name without its server, which has no bearing on results.
    pub fn without_server(&self) -> String {
        format!("{}/{}", self.endpoint, self.model)
    }
}

impl FromStr for ModelName {
    type Err = Unreadable;

    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        let split = typed.trim().split_once('/').filter(|(_, model)| !model.trim().is_empty());
        let Some((endpoint, rest)) = split else {
            let known = provider_names().join(", ");
            let fix = format!("write PROVIDER/NAME, where PROVIDER is one of: {known}");
            return Err(Unreadable::new(typed, format!("is not a model's name; {fix}")));
        };
        let indexed = rest.split_once('/').and_then(|(i, model)| Some((i.parse().ok()?, model)));
        let (server, model) = indexed.map_or((None, rest), |(index, model)| (Some(index), model));
        Ok(Self { endpoint: endpoint.to_owned(), server, model: model.trim().to_owned() })
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let server = self.server.map(|index| format!("{index}/")).unwrap_or_default();
        write!(f, "{}/{server}{}", self.endpoint, self.model)
    }
}

/// Finds the server, the key and the price for a model's name. These come from the environment and
/// the user's config, and never from a scenario, which may be someone else's file.
pub struct Models {
    variables: Arc<Variables>,
    settings: BTreeMap<String, EndpointSettings>,
    prices: BTreeMap<String, Price>,
    /// The endpoints in use, by name and address. They are kept so that every meeting on one shares
    /// its concurrency limit.
    endpoints: Mutex<BTreeMap<(String, String), Arc<Endpoint>>>,
    client: OnceLock<Result<reqwest::Client, String>>,
    /// The client for servers on this machine, which are never called through a proxy.
    direct_client: OnceLock<Result<reqwest::Client, String>>,
}

impl Models {
    /// `variables` looks up an environment variable. `settings` is keyed by endpoint, and `prices`
    /// by a model's name in lower case or by `endpoint/*`.
    pub fn new(
        variables: Arc<Variables>,
        settings: BTreeMap<String, EndpointSettings>,
        prices: BTreeMap<String, Price>,
    ) -> Self {
        Self {
            variables,
            settings,
            prices,
            endpoints: Mutex::default(),
            client: OnceLock::new(),
            direct_client: OnceLock::new(),
        }
    }

    /// Reads a name, and gives its endpoint the standard spelling.
    pub fn name(&self, typed: &str) -> Result<ModelName, Unreadable> {
        let name: ModelName = typed.parse()?;
        let known = self.endpoint_names();
        let endpoint =
            known[names::choose(&name.endpoint, &known, "a provider or a named endpoint")?];
        Ok(ModelName { endpoint: endpoint.to_owned(), ..name })
    }

    /// The model's price, if the config or the bundled list has one.
    pub fn price(&self, name: &ModelName) -> Option<Price> {
        prices::find(&self.prices, &name.without_server())
    }

    /// Returns a model whose calls are charged to `meter`. This makes no request. If a key or an
    /// address is missing, the error says what to set.
    pub fn connect(
        &self,
        name: &ModelName,
        meter: Arc<Meter>,
    ) -> Result<Arc<dyn ChatModel>, String> {
        self.connect_until(name, meter, CancellationToken::new())
    }

    /// Like [`Self::connect`], for a model whose calls end as errors once `cancellation` is cancelled.
    /// Such a call is counted as one that timed out is.
    #[doc(hidden)]
    pub fn connect_until(
        &self,
        name: &ModelName,
        meter: Arc<Meter>,
        cancellation: CancellationToken,
    ) -> Result<Arc<dyn ChatModel>, String> {
        let endpoint =
            self.endpoint(&name.endpoint, name.server).map_err(|why| format!("{name} {why}"))?;
        let label = name.without_server();
        let model = name.model.clone();
        let client = self.client(&endpoint)?;
        let price = self.price(name);
        Ok(Arc::new(HttpModel { label, model, endpoint, client, price, meter, cancellation }))
    }

    /// The endpoints that the config or the environment says anything about.
    pub fn configured(&self) -> Vec<&str> {
        let is_set = |variable: &&str| (self.variables)(variable).is_some();
        let in_environment = |name: &str| {
            let mut own = PROVIDERS.iter().filter(|provider| provider.name == name);
            own.any(|p| p.key_variables.iter().chain([&p.address_variable]).any(is_set))
        };
        let mut names = self.endpoint_names();
        names.retain(|name| self.settings.contains_key(*name) || in_environment(name));
        names
    }

    /// Asks an endpoint which models it has, which costs nothing. Returns its address and their
    /// names.
    pub async fn list(&self, name: &str) -> Result<(String, Vec<String>), String> {
        let endpoint = self.endpoint(name, None).map_err(|why| format!("{name} {why}"))?;
        let models =
            http::list(&self.client(&endpoint)?, &endpoint).await.map_err(|error| error.message)?;
        Ok((endpoint.display_address(), models))
    }

    /// Why a temperature would have no effect on this model, if it would not. Conditions that
    /// differ only in temperature would then be the same.
    pub fn temperature_caveat(&self, name: &ModelName) -> Option<String> {
        let ModelName { endpoint, model, .. } = name;
        let setting_paths = self.provider(endpoint)?.adapter.setting_paths();
        let settings = self.settings.get(endpoint);
        let why = if settings.is_some_and(|own| own.extras.overrides_temperature(setting_paths)) {
            format!("[endpoints.{endpoint}] in your config sets or omits it")
        } else if adapters::ignores_temperature(model) {
            "that model ignores it".into()
        } else {
            return None;
        };
        Some(format!("`temperature` has no effect on {}, since {why}", name.without_server()))
    }

    fn client(&self, endpoint: &Endpoint) -> Result<reqwest::Client, String> {
        let direct = endpoint.is_on_this_machine();
        let client = if direct { &self.direct_client } else { &self.client };
        client.get_or_init(|| http::client(direct)).clone()
    }

    /// The provider whose API an endpoint speaks.
    fn provider(&self, endpoint: &str) -> Option<&'static Provider> {
        let configured = self.settings.get(endpoint).and_then(|own| own.provider.as_deref());
        PROVIDERS.iter().find(|provider| provider.name == configured.unwrap_or(endpoint))
    }

    fn endpoint_names(&self) -> Vec<&str> {
        let providers = provider_names();
        let own = self.settings.keys().map(String::as_str).filter(|name| !providers.contains(name));
        providers.iter().copied().chain(own).collect()
    }

    fn endpoint(&self, name: &str, server: Option<u16>) -> Result<Arc<Endpoint>, String> {
        let settings = self.settings.get(name).cloned().unwrap_or_default();
        let provider = self
            .provider(name)
            .ok_or_else(|| format!("needs [endpoints.{name}] in your config"))?;
        let found = Endpoint::find(name, server, provider, settings, &*self.variables)?;
        let mut endpoints = self.endpoints.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (found.name.clone(), found.base.to_string());
        Ok(endpoints.entry(key).or_insert_with(|| Arc::new(found)).clone())
    }
}
