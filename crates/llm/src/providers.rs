//! The providers, and where each is usually found.

use crate::adapters::{Adapter, Anthropic, Gemini, Ollama, OpenAi};

pub(crate) struct Provider {
    pub name: &'static str,
    pub adapter: &'static dyn Adapter,
    pub address_variable: &'static str,
    pub default_address: &'static str,
    /// The variables that may hold the key. The first that is set is used.
    pub key_variables: &'static [&'static str],
    /// The command that starts the server, if users run it themselves. Such a server needs no key.
    pub start_command: Option<&'static str>,
    /// What to do if the server lacks the model.
    pub missing_model: &'static str,
    /// The most requests at once, before any rate limit lowers it.
    pub concurrency: u32,
}

impl Provider {
    pub(crate) fn is_hosted(&self) -> bool {
        self.start_command.is_none()
    }
}

const HOSTED: Provider = Provider {
    name: "openai",
    adapter: &OpenAi::Hosted,
    address_variable: "OPENAI_BASE_URL",
    default_address: "https://api.openai.com/v1",
    key_variables: &["OPENAI_API_KEY"],
    start_command: None,
    missing_model: "check the model's name",
    concurrency: 4_096,
};

const LOCAL: Provider =
    Provider { missing_model: "use the name that the server was started with", ..HOSTED };

pub(crate) const PROVIDERS: &[Provider] = &[
    HOSTED,
    Provider {
        name: "anthropic",
        adapter: &Anthropic,
        address_variable: "ANTHROPIC_BASE_URL",
        default_address: "https://api.anthropic.com",
        key_variables: &["ANTHROPIC_API_KEY"],
        ..HOSTED
    },
    Provider {
        name: "google",
        adapter: &Gemini,
        address_variable: "GOOGLE_GEMINI_BASE_URL",
        default_address: "https://generativelanguage.googleapis.com",
        key_variables: &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
        ..HOSTED
    },
    Provider {
        name: "ollama",
        adapter: &Ollama,
        address_variable: "OLLAMA_HOST",
        default_address: "http://127.0.0.1:11434",
        key_variables: &["OLLAMA_API_KEY"],
        start_command: Some("ollama serve"),
        missing_model: "run `ollama pull {model}`",
        // Ollama answers one request at a time by default, and the time that the others spend in
        // its queue counts towards their timeout.
        concurrency: 8,
    },
    Provider {
        name: "vllm",
        adapter: &OpenAi::Vllm,
        address_variable: "VLLM_BASE_URL",
        default_address: "http://127.0.0.1:8000/v1",
        key_variables: &["VLLM_API_KEY"],
        start_command: Some("vllm serve {model}"),
        ..LOCAL
    },
    Provider {
        name: "llamacpp",
        adapter: &OpenAi::LlamaCpp,
        address_variable: "LLAMACPP_BASE_URL",
        default_address: "http://127.0.0.1:8080/v1",
        key_variables: &["LLAMA_API_KEY"],
        start_command: Some("llama-server -m MODEL.gguf"),
        ..LOCAL
    },
];

/// For each provider, the variables that its key is looked for in.
pub fn key_variables() -> impl Iterator<Item = &'static [&'static str]> {
    PROVIDERS.iter().map(|provider| provider.key_variables)
}

/// The names of the providers, each of which is also the name of an endpoint.
pub fn provider_names() -> Vec<&'static str> {
    PROVIDERS.iter().map(|provider| provider.name).collect()
}
