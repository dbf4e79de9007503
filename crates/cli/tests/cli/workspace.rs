//! An empty folder in which to run the program.

use std::io::{Seek, Write};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const LISBON: &str = include_str!("../../../../fixtures/lisbon.toml");

pub(crate) struct Workspace {
    pub folder: TempDir,
    pub variables: Vec<(String, String)>,
}

#[derive(Debug)]
pub(crate) struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.out, self.err);
        self
    }

    pub(crate) fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect("a line of JSON")).collect()
    }
}

impl Workspace {
    pub(crate) fn new() -> Self {
        Self { folder: TempDir::new().expect("a temporary folder"), variables: Vec::new() }
    }

    pub(crate) fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.folder.path().join(name), content).expect("a writable folder");
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).expect("a file of text")
    }

    pub(crate) fn variable(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// With none of the developer's own keys or addresses.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tourmeet"));
        command.args(arguments.split_whitespace()).current_dir(&self.folder);
        command.env_clear().envs(self.variables.iter().cloned());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.run_typing(arguments, "")
    }

    pub(crate) fn run_typing(&self, arguments: &str, input: &str) -> Ran {
        let mut typed = tempfile::tempfile().expect("a temporary file");
        typed.write_all(input.as_bytes()).and_then(|()| typed.rewind()).expect("room for it");
        let output = self.command(arguments).stdin(typed).output().expect("the program starts");
        let text = |bytes| String::from_utf8(bytes).expect("UTF-8 output");
        Ran {
            code: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// Of the latest meeting.
    pub(crate) async fn id(&self) -> String {
        self.sql("SELECT meeting_id FROM meetings ORDER BY rowid DESC LIMIT 1").await
    }

    /// A line for each row, with `|` between its cells.
    pub(crate) async fn sql(&self, query: &str) -> String {
        tourmeet_testing::database::sql(&self.folder.path().join("tourmeet.db"), query).await
    }
}
