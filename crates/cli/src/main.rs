//! The `tourmeet` command: parse, call the runner, render.

mod args;
mod commands;
mod live;
mod render;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use tourmeet_runner::{Problems, StoreError};

use args::{Cli, Command};

/// Why a command did not do its job.
enum Failure {
    /// Bad usage or a bad file.
    Input(Vec<String>),
    /// A meeting failed, or a check found violations.
    Outcome(Vec<String>),
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        Self::Input(problems.0.iter().map(ToString::to_string).collect())
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::Input(vec![error.to_string()])
    }
}

#[tokio::main]
async fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    if common.verbose {
        terminal::log_to_stderr();
    }
    let result = match command {
        Command::Demo(flags) => commands::run(None, &flags, &common).await,
        Command::Run { file, flags } => commands::run(Some(&file), &flags, &common).await,
        Command::Init { kind, output } => commands::init(kind, output, &common),
        Command::Check { file, itinerary, changes } => {
            commands::check(&file, itinerary.as_deref(), &changes, &common)
        }
        Command::List => commands::list(&common).await,
        Command::Show { id } => commands::show(&id, &common).await,
    };
    let (code, errors) = match result.and_then(|()| terminal::finish()) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Outcome(errors)) => (1, errors),
        Err(Failure::Input(errors)) => (2, errors),
    };
    errors.iter().for_each(|error| terminal::tell("error", error));
    ExitCode::from(code)
}
