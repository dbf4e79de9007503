//! A llama.cpp server on loopback, with SmolLM3-3B in it.

use std::fs::File;
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::python::Python;
use crate::run;

/// The name by which tourmeet asks for the model.
pub(crate) const MODEL: &str = "llamacpp/smollm3";
pub(crate) const WEIGHTS: &str = "HuggingFaceTB/SmolLM3-3B";
const MODEL_FILE: &str = "SmolLM3-3B-q4_0.gguf";
const BUILD_TOOLS: &[&str] =
    &["cmake", "gguf", "huggingface_hub", "ml_dtypes", "ninja", "safetensors", "scikit-build-core"];
/// Four slots let each seat keep its prompt in the cache. Each slot has a quarter of the context.
const OPTIONS: &str = "--host 127.0.0.1 --ctx-size 65536 --parallel 4 --jinja";
pub(crate) const CONTEXT_OF_A_SLOT: u32 = 16_384;
const SECONDS_TO_LOAD: u32 = 300;

/// Stops when dropped.
pub(crate) struct Server {
    pub address: SocketAddr,
    process: Child,
}

impl Server {
    /// Builds and downloads whatever the cache lacks, and returns once the model is loaded.
    pub(crate) fn start() -> Result<Self> {
        let cache = cache()?;
        let program = cache.join("llama-server");
        let model = cache.join(MODEL_FILE);
        if !(program.exists() && model.exists()) {
            let mut python = Python::with("smollm3", BUILD_TOOLS)?.command();
            run(python.arg("xtask/scripts/smollm3.py").arg(&cache))?;
        }
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let log_path = cache.join("llama-server.log");
        let log = File::create(&log_path)?;
        let threads = std::thread::available_parallelism()?.to_string();
        let process = Command::new(program)
            .args(OPTIONS.split(' '))
            .args(["--port", &address.port().to_string(), "--threads", &threads])
            .args(["--chat-template-kwargs", r#"{"enable_thinking":false}"#, "--model"])
            .arg(model)
            .stdout(log.try_clone()?)
            .stderr(log)
            .spawn()?;
        let mut server = Self { address, process };
        server.wait_until_loaded().with_context(|| format!("see {}", log_path.display()))?;
        Ok(server)
    }

    /// Returns when the server stops, as it does on Ctrl-C.
    pub(crate) fn wait(&mut self) -> Result<()> {
        Ok(self.process.wait().map(drop)?)
    }

    fn wait_until_loaded(&mut self) -> Result<()> {
        let health = format!("http://{}/health", self.address);
        for _ in 0..SECONDS_TO_LOAD {
            ensure!(self.process.try_wait()?.is_none(), "llama-server stopped");
            let answer = Command::new("curl").args(["-fs", "--noproxy", "*", &health]).output()?;
            if answer.status.success() {
                return Ok(());
            }
            std::thread::sleep(Duration::from_secs(1));
        }
        bail!("llama-server did not load the model in {SECONDS_TO_LOAD} seconds")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// It is outside the checkout, so that `cargo clean` or a second clone costs no download or build.
fn cache() -> Result<PathBuf> {
    let folder = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let usual = || Some(folder("HOME")?.join(".cache"));
    let root = folder("XDG_CACHE_HOME").or_else(usual).context("set XDG_CACHE_HOME or HOME")?;
    Ok(root.join(Path::new("tourmeet").join("real-model")))
}
