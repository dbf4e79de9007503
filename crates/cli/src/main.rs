//! The `tourmeet` command: parse, call the runner, render.

mod args;
mod commands;
mod human;
mod live;
mod output;
mod signals;
mod terminal;

use std::process::ExitCode;

use tokio::runtime::Runtime;
use tourmeet_render as render;
use tourmeet_runner::{Config, Problems, RunError, StoreError};

use args::{Cli, Command, Common};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Why a command did not do its job.
enum Failure {
    /// Bad usage or a bad file.
    Input(Vec<String>),
    /// A meeting failed, or a check found violations.
    Outcome(Vec<String>),
    /// A cap or a signal left meetings unfinished.
    Stopped { code: u8, why: String },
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

impl From<tourmeet_analytics::Error> for Failure {
    fn from(error: tourmeet_analytics::Error) -> Self {
        Self::Input(vec![error.to_string()])
    }
}

impl From<tourmeet_server::Error> for Failure {
    fn from(error: tourmeet_server::Error) -> Self {
        Self::Input(vec![error.to_string()])
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Unready(problems) => problems.into(),
            RunError::Shard(error) => error.into(),
            other => Self::Outcome(vec![other.to_string()]),
        }
    }
}

async fn run(command: Command, common: &Common) -> Result<(), Failure> {
    let config = || Config::load(common.config.as_deref());
    match command {
        Command::Demo { kind, flags } => commands::demo(kind, &flags, config()?, common).await,
        Command::Run { file, flags } => commands::run(&file, &flags, config()?, common).await,
        Command::Solve { file, changes } => commands::solve(&file, &changes, &config()?, common),
        Command::Resume { id, flags } => commands::resume(&id, &flags, config()?, common).await,
        Command::Fork(flags) => commands::fork(&flags, config()?, common).await,
        Command::Init { kind, output } => commands::init(kind, output, common),
        Command::Check { file, itinerary, changes } => {
            commands::check(&file, itinerary.as_deref(), &changes, &config()?, common)
        }
        Command::Doctor { file, model } => {
            commands::doctor(file.as_deref(), &model, &config()?, common).await
        }
        Command::Generate(flags) => commands::generate(&flags, &config()?, common).await,
        Command::Judge(flags) => commands::judge(&flags, config()?, common).await,
        Command::Report(flags) => commands::report(&flags, common).await,
        Command::Export(flags) => commands::export(&flags, common).await,
        Command::Serve(flags) => commands::serve(&flags, config()?, common).await,
        Command::Merge { shards } => commands::merge(&shards, common).await,
        Command::Slurm(flags) => commands::slurm(&flags, &config()?, common).await,
        Command::Completions { shell } => commands::completions(shell),
        Command::Man { folder } => commands::man(&folder),
        Command::List => commands::list(common).await,
        Command::Show { id, prompts } => commands::show(&id, prompts, common).await,
        Command::Replay { id } => commands::replay(&id, common).await,
    }
}

/// One thread serves thousands of meetings, at less cost than several that pass them about. Planning
/// moves aside to further threads. The server's reports cannot.
fn runtime(command: &Command) -> Result<Runtime, Failure> {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    if !matches!(command, Command::Serve(_)) {
        builder.worker_threads(1);
    }
    let built = builder.enable_all().build();
    built.map_err(|error| Failure::Outcome(vec![format!("cannot start a thread: {error}")]))
}

fn main() -> ExitCode {
    let Cli { command, common } = Cli::read();
    if common.verbose {
        terminal::log_to_stderr();
    }
    let outcome = runtime(&command).and_then(|runtime| {
        let outcome = runtime.block_on(run(command, &common));
        runtime.block_on(terminal::caught_up());
        outcome
    });
    let (code, label, messages) = match outcome.and_then(|()| terminal::finish()) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Outcome(errors)) => (1, "error", errors),
        Err(Failure::Input(errors)) => (2, "error", errors),
        Err(Failure::Stopped { code, why }) => (code, "stopped", vec![why]),
    };
    messages.iter().for_each(|message| terminal::tell(label, message));
    ExitCode::from(code)
}
