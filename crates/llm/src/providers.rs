//! The providers, and how a model's name leads to a server.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use tourmeet_core::chat::ChatModel;
use tourmeet_core::{Unreadable, names};

use crate::Adapter;
use crate::endpoint::Endpoint;
use crate::http::{HttpModel, client};
use crate::ollama::Ollama;
use crate::openai::OpenAi;

pub(crate) struct Provider {
    pub name: &'static str,
    pub adapter: &'static dyn Adapter,
    pub address_variable: &'static str,
    pub default_address: &'static str,
    pub key_variable: &'static str,
    /// For a server that users run themselves, and that needs no key: the command that starts it.
    pub start_command: Option<&'static str>,
    /// What to do if the server lacks the model.
    pub missing_model: &'static str,
}

const PROVIDERS: &[Provider] = &[
    Provider {
        name: "openai",
        adapter: &OpenAi::Hosted,
        address_variable: "OPENAI_BASE_URL",
        default_address: "https://api.openai.com/v1",
        key_variable: "OPENAI_API_KEY",
        start_command: None,
        missing_model: "check the model's name",
    },
    Provider {
        name: "ollama",
        adapter: &Ollama,
        address_variable: "OLLAMA_HOST",
        default_address: "http://127.0.0.1:11434",
        key_variable: "OLLAMA_API_KEY",
        start_command: Some("ollama serve"),
        missing_model: "run `ollama pull {model}`",
    },
    Provider {
        name: "vllm",
        adapter: &OpenAi::Local,
        address_variable: "VLLM_BASE_URL",
        default_address: "http://127.0.0.1:8000/v1",
        key_variable: "VLLM_API_KEY",
        start_command: Some("vllm serve {model}"),
        missing_model: "use the name that the server was started with",
    },
    Provider {
        name: "llamacpp",
        adapter: &OpenAi::Local,
        address_variable: "LLAMACPP_BASE_URL",
        default_address: "http://127.0.0.1:8080/v1",
        key_variable: "LLAMA_API_KEY",
        start_command: Some("llama-server -m MODEL.gguf"),
        missing_model: "use the name that the server was started with",
    },
];

/// `provider/NAME`, or `provider/INDEX/NAME` for one of several servers.
#[derive(Clone)]
pub struct ModelName {
    pub(crate) provider: &'static Provider,
    pub(crate) server: Option<u16>,
    pub(crate) model: String,
}

impl ModelName {
    /// The name without its server, which has no bearing on results.
    pub fn without_server(&self) -> String {
        format!("{}/{}", self.provider.name, self.model)
    }
}

impl FromStr for ModelName {
    type Err = Unreadable;

    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        let known: Vec<&str> = PROVIDERS.iter().map(|provider| provider.name).collect();
        let split = typed.trim().split_once('/').filter(|(_, model)| !model.trim().is_empty());
        let Some((provider, rest)) = split else {
            let fix =
                format!("write PROVIDER/NAME, where PROVIDER is one of: {}", known.join(", "));
            return Err(Unreadable::new(typed, format!("is not a model's name; {fix}")));
        };
        let provider = &PROVIDERS[names::choose(provider, &known, "a provider")?];
        let indexed = rest.split_once('/').and_then(|(i, model)| Some((i.parse().ok()?, model)));
        let (server, model) = indexed.map_or((None, rest), |(index, model)| (Some(index), model));
        Ok(Self { provider, server, model: model.trim().to_owned() })
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let server = self.server.map(|index| format!("{index}/")).unwrap_or_default();
        write!(f, "{}/{server}{}", self.provider.name, self.model)
    }
}

type Variables = dyn Fn(&str) -> Option<String> + Send + Sync;

/// Finds models, with keys and addresses from the environment and never from a scenario.
pub struct Models {
    variables: Box<Variables>,
    client: OnceLock<Result<reqwest::Client, String>>,
}

impl Models {
    pub fn from_env() -> Self {
        Self::with_variables(|name| std::env::var(name).ok())
    }

    pub fn with_variables(lookup: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> Self {
        let variables = move |name: &str| {
            lookup(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
        };
        Self { variables: Box::new(variables), client: OnceLock::new() }
    }

    /// Makes no request. The error says which variable to set.
    pub fn connect(&self, name: &ModelName) -> Result<Arc<dyn ChatModel>, String> {
        let endpoint = Endpoint::find(name, &self.variables)?;
        let client = self.client.get_or_init(client).clone()?;
        Ok(Arc::new(HttpModel::new(name.clone(), endpoint, client)))
    }
}
