//! `tourmeet serve` in a process of its own.

// The client is shared with the server's own tests, which use more of it.
#[allow(dead_code)]
#[path = "../../../server/tests/server/client.rs"]
mod client;

use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::process::{Child, Stdio};

use serde_json::Value;

pub(crate) use client::friends;

use crate::workspace::Workspace;

/// The process is killed when this is dropped.
pub(crate) struct Served {
    pub process: Child,
    client: client::Client,
}

impl Served {
    pub(crate) fn start(workspace: &Workspace, flags: &str) -> Self {
        let mut command = workspace.command(&format!("serve --port 0 --json {flags}"));
        let mut process = command.stdout(Stdio::piped()).spawn().expect("the program starts");
        let mut line = String::new();
        BufReader::new(process.stdout.take().expect("a pipe")).read_line(&mut line).expect("text");
        let printed: Value = serde_json::from_str(&line).expect("JSON");
        let url = printed["url"].as_str().expect("an address");
        Self { process, client: client::Client::new(url.into()) }
    }
}

impl Deref for Served {
    type Target = client::Client;

    fn deref(&self) -> &Self::Target {
        &self.client
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
