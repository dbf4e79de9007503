//! The built program, with a server and a database of its own.

use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::Result;
use serde_json::Value;

use crate::ollama::{MODEL, Server};
use crate::{build, empty_folder, target};

/// What suits SmolLM2-360M on a CPU.
const SETTINGS: [&str; 6] = [
    "max_turns=8",
    "max_steps=2",
    "max_stops=4",
    "max_context_length=8192",
    "max_message_length=240",
    "temperature=0.7",
];

pub(super) struct Program {
    pub folder: PathBuf,
    pub server: Option<Server>,
    address: String,
}

impl Program {
    pub(super) fn cache() -> Result<PathBuf> {
        Ok(std::path::absolute(target().join("real-model"))?)
    }

    pub(super) fn build() -> Result<Self> {
        let program = build("dev")?;
        let folder = empty_folder(Self::cache()?.join("run"))?;
        // A copy, so that a build in the meantime changes nothing.
        fs::copy(program, folder.join("tourmeet"))?;
        fs::write(folder.join("config.toml"), "")?;
        Ok(Self { folder, server: None, address: String::new() })
    }

    pub(super) fn use_server_at(&mut self, address: SocketAddr) {
        self.address = address.to_string();
    }

    pub(super) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.folder.join("tourmeet"));
        command.args(arguments).arg("--db").arg(self.folder.join("meetings.db"));
        command.env("TOURMEET_CONFIG", self.folder.join("config.toml"));
        command.env("OLLAMA_HOST", &self.address);
        command.env("LLAMACPP_BASE_URL", format!("http://{}/v1", self.address));
        command.stderr(Stdio::inherit());
        command
    }

    pub(super) fn run(&self, scenario: &str, provider: &str) -> Command {
        let mut run = self.command(&["run", scenario, "--model", &format!("{provider}/{MODEL}")]);
        run.args(SETTINGS.map(|setting| format!("--set=settings.{setting}")));
        run
    }

    pub(super) fn json_lines(command: &mut Command) -> Result<Vec<Value>> {
        crate::json_lines(command.arg("--json"))
    }
}
