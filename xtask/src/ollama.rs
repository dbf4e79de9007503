//! An Ollama server on loopback, with a small model in it.

use std::fs::{self, File};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::run;

pub(crate) const MODEL: &str = "smollm2-360m";
pub(crate) const WEIGHTS: &str = "HuggingFaceTB/SmolLM2-360M-Instruct";
const FILES: &str = "config.json generation_config.json special_tokens_map.json tokenizer.json \
                     tokenizer_config.json vocab.json merges.txt model.safetensors";
/// SmolLM2 speaks ChatML.
const MODELFILE: &str = r#"FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
"#;

/// Stops when dropped.
pub(crate) struct Server {
    pub address: SocketAddr,
    program: PathBuf,
    process: Child,
}

impl Server {
    /// Everything that it downloads is kept in `folder`.
    pub(crate) fn start(folder: &Path) -> Result<Self> {
        let program = install(folder)?;
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let log = File::create(folder.join("ollama.log"))?;
        let process = Command::new(&program)
            .arg("serve")
            .env("OLLAMA_HOST", address.to_string())
            .env("OLLAMA_MODELS", folder.join("models"))
            .env("OLLAMA_NO_CLOUD", "1")
            // The OpenAI-compatible route cannot set the context length for itself.
            .env("OLLAMA_CONTEXT_LENGTH", "8192")
            .stdout(log.try_clone()?)
            .stderr(log)
            .spawn()?;
        let server = Self { address, program, process };
        server.wait_until_listening()?;
        if !server.command(&["show", MODEL]).output()?.status.success() {
            server.import(&folder.join("weights"))?;
        }
        Ok(server)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(arguments).env("OLLAMA_HOST", self.address.to_string());
        command
    }

    fn wait_until_listening(&self) -> Result<()> {
        for _ in 0..300 {
            if TcpStream::connect(self.address).is_ok() {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        bail!("Ollama did not start; see ollama.log")
    }

    fn import(&self, weights: &Path) -> Result<()> {
        fs::create_dir_all(weights)?;
        for file in FILES.split(' ').filter(|file| !weights.join(file).exists()) {
            let url = format!("https://huggingface.co/{WEIGHTS}/resolve/main/{file}");
            let partial = weights.join("partial");
            run(Command::new("curl").args(["-fsSL", &url, "-o"]).arg(&partial))?;
            fs::rename(partial, weights.join(file))?;
        }
        fs::write(weights.join("Modelfile"), MODELFILE)?;
        run(self.command(&["create", MODEL, "-q", "q8_0"]).current_dir(weights))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Killing the server alone would leave the process that holds the model.
        let _ = self.command(&["stop", MODEL]).output();
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn install(folder: &Path) -> Result<PathBuf> {
    let prefix = folder.join("ollama");
    let own = prefix.join("bin/ollama");
    if Command::new("ollama").arg("--help").output().is_ok() {
        return Ok("ollama".into());
    }
    if !own.exists() {
        let create = ["create", "-y", "-q", "-c", "conda-forge", "ollama=*=cpu*", "-p"];
        run(Command::new("micromamba").args(create).arg(prefix))
            .context("put `ollama` on the PATH, or `micromamba` to install it")?;
    }
    Ok(own)
}
