//! How a model's name leads to a server and a price.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tourmeet_core::chat::ChatModel;
use tourmeet_core::{Unreadable, names};

use crate::endpoint::{Endpoint, Variables};
use crate::http_model::HttpModel;
use crate::providers::{PROVIDERS, Provider};
use crate::{EndpointSettings, Meter, Price, adapters, http, prices, provider_names};

/// `endpoint/NAME`, or `endpoint/INDEX/NAME` for one of several servers.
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

/// Finds models, by the environment and the user's config and never by a scenario.
pub struct Models {
    variables: Arc<Variables>,
    settings: BTreeMap<String, EndpointSettings>,
    prices: BTreeMap<String, Price>,
    /// By name and address. Every meeting that uses one shares its limit.
    endpoints: Mutex<BTreeMap<(String, String), Arc<Endpoint>>>,
    client: OnceLock<Result<reqwest::Client, String>>,
    /// For servers on this machine, which are never called through a proxy.
    direct_client: OnceLock<Result<reqwest::Client, String>>,
}

impl Models {
    /// The keys of `prices` are in lower case.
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

    pub fn price(&self, name: &ModelName) -> Option<Price> {
        prices::find(&self.prices, &name.without_server())
    }

    /// Makes no request. The error says what to set.
    pub fn connect(
        &self,
        name: &ModelName,
        meter: Arc<Meter>,
    ) -> Result<Arc<dyn ChatModel>, String> {
        let endpoint =
            self.endpoint(&name.endpoint, name.server).map_err(|why| format!("{name} {why}"))?;
        let (label, model) = (name.without_server(), name.model.clone());
        let client = self.client(&endpoint)?;
        let price = self.price(name);
        Ok(Arc::new(HttpModel { label, model, endpoint, client, price, meter }))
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

    /// Asks an endpoint, at no cost, which models it has. Gives its address too.
    pub async fn list(&self, name: &str) -> Result<(String, Vec<String>), String> {
        let endpoint = self.endpoint(name, None).map_err(|why| format!("{name} {why}"))?;
        let models =
            http::list(&self.client(&endpoint)?, &endpoint).await.map_err(|error| error.message)?;
        Ok((endpoint.shown(), models))
    }

    /// Why a temperature would have no effect on this model, if it would not. Conditions that
    /// differ only in temperature would then be the same.
    pub fn temperature_caveat(&self, name: &ModelName) -> Option<String> {
        let ModelName { endpoint, model, .. } = name;
        let places = self.provider(endpoint)?.adapter.places();
        let settings = self.settings.get(endpoint);
        let why = if settings.is_some_and(|own| own.extras.overrides_temperature(places)) {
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

    /// Whose API an endpoint speaks.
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
