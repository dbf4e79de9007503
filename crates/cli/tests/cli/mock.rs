//! The mock model server, and folders in which the program finds it.

pub(crate) use tourmeet_testing::mock::*;

use crate::workspace::Workspace;

pub(crate) trait WithWorkspace {
    /// A new folder in which every provider leads to this server.
    fn workspace(&self) -> Workspace;
}

impl WithWorkspace for Server {
    fn workspace(&self) -> Workspace {
        workspace_at(&self.0.address().to_string())
    }
}

/// A folder with [`PAIR`] in it, where every provider leads to `address` and retries at once.
pub(crate) fn workspace_at(address: &str) -> Workspace {
    let (root, v1) = (format!("http://{address}"), format!("http://{address}/v1"));
    (Workspace::new().file("pair.toml", PAIR).file("config.toml", config("")))
        .variable("TOURMEET_CONFIG", "config.toml")
        .variable("OLLAMA_HOST", address)
        .variable("OPENAI_BASE_URL", &v1)
        .variable("OPENAI_API_KEY", KEY)
        .variable("ANTHROPIC_BASE_URL", &root)
        .variable("ANTHROPIC_API_KEY", KEY)
        .variable("GOOGLE_GEMINI_BASE_URL", &root)
        .variable("GEMINI_API_KEY", KEY)
        .variable("VLLM_BASE_URL", &v1)
        .variable("VLLM_BASE_1", &root)
        .variable("LLAMACPP_BASE_URL", &v1)
}
