//! The `tourmeet` command. It parses the arguments, calls `tourmeet-runner`, and prints what
//! `tourmeet-render` makes of the results.
//!
//! Read `Command` in `args.rs` first, then its function in `commands/`, and `Failure`, which
//! decides the exit code. Test it with `cargo test -p tourmeet-cli`, which runs the built program
//! in temporary folders against a mock model server.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod args;
mod commands;
mod failure;
mod human;
mod live;
mod logging;
mod output;
mod progress;
mod signals;
mod terminal;

use std::process::ExitCode;

use tokio::runtime::Runtime;
use tourmeet_render as render;
use tourmeet_runner::Config;

use args::{Cli, Command, Common};
use failure::Failure;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

async fn run(command: Command, common: &Common) -> Result<(), Failure> {
    let config = || Config::load(common.config.as_deref());
    match command {
        Command::Demo { kind, flags } => commands::demo(kind, &flags, config()?, common).await,
        Command::Run { file, flags } => commands::run(&file, &flags, config()?, common).await,
        Command::Solve { file, changes } => commands::solve(&file, &changes, &config()?, common),
        Command::Resume { id, flags } => commands::resume(&id, &flags, config()?, common).await,
        Command::Fork(flags) => commands::fork(&flags, config()?, common).await,
        Command::Init { kind, output, places, from } => {
            commands::init(kind, output, places.as_deref(), from.as_deref(), common)
        }
        Command::Import(flags) => commands::import(&flags, &config()?, common),
        Command::Places(command) => commands::places(command, common).await,
        Command::Check { file, itinerary, changes } => {
            commands::check(&file, itinerary.as_deref(), &changes, &config()?, common)
        }
        Command::Doctor { file, model } => {
            commands::doctor(file.as_deref(), &model, &config()?, common).await
        }
        Command::Audition(flags) => commands::audition(&flags, &config()?, common).await,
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
        Command::Replay { id: Some(id), .. } => commands::replay(&id, common).await,
        Command::Replay { id: None, .. } => commands::replay_all(common).await,
    }
}

/// Builds the runtime. One thread serves thousands of meetings at less cost than several that pass
/// tasks between them, and rule-based seats move their planning to further threads. The server gets
/// a thread for each core, since its reports would block a single one.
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
    logging::start(&common);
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
