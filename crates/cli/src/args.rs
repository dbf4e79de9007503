//! Commands and flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use tourmeet_runner::{LoadOptions, RunOptions};

/// Persona agents hold a meeting, propose a group itinerary and vote until they agree
#[derive(Parser)]
#[command(name = "tourmeet", version, after_help = "Start with: tourmeet demo")]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Common {
    /// The SQLite file that holds the results
    #[arg(long, global = true, value_name = "PATH", default_value = "tourmeet.db")]
    pub db: PathBuf,
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Log each model call to standard error
    #[arg(long, short, global = true)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run and store a bundled meeting; needs no key and no server
    Demo(RunFlags),
    /// Write a commented file to start from
    Init {
        #[arg(value_enum, default_value_t = Starter::Tour)]
        kind: Starter,
        /// Where to write it [default: tour.toml, or prompts]
        #[arg(long, short, value_name = "PATH")]
        output: Option<PathBuf>,
    },
    /// Validate a scenario file, or an itinerary against it; needs no model or key
    Check {
        file: PathBuf,
        /// An itinerary to hold to the scenario's constraints, with its times as stated
        #[arg(long, value_name = "FILE")]
        itinerary: Option<PathBuf>,
        #[command(flatten)]
        changes: Changes,
    },
    /// Run the scenarios in a file; running it again finishes what is missing
    Run {
        /// A .toml, .json or .yaml file
        file: PathBuf,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// List the stored meetings
    List,
    /// Show a stored meeting
    Show {
        /// A meeting's id, or any unique start of it
        id: String,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Starter {
    /// A scenario
    Tour,
    /// A folder with the prompt templates, for `settings.prompts`
    Prompts,
}

#[derive(Args)]
pub(crate) struct Changes {
    /// The model that plays the personas, such as ollama/qwen3:8b; or `rules`
    #[arg(long)]
    model: Option<String>,
    /// Change any key, as in settings.turn_rule=inviting; may be given many times
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl Changes {
    pub(crate) fn options(&self) -> LoadOptions {
        let mut options = LoadOptions::default();
        (options.model, options.set) = (self.model.clone(), self.set.clone());
        options
    }
}

#[derive(Args)]
pub(crate) struct RunFlags {
    #[command(flatten)]
    pub changes: Changes,
    /// Another seed gives another meeting
    #[arg(long, default_value_t = 0, value_name = "N", value_parser = value_parser!(i64).range(0..))]
    seed: i64,
    /// How many meetings to hold of each scenario
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    repeat: u32,
    /// How many meetings run at once; above 1, each gets a line in place of its chat
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    concurrency: u16,
    /// Print a line for each meeting in place of its chat
    #[arg(long, short)]
    pub quiet: bool,
}

impl RunFlags {
    pub(crate) fn options(&self) -> RunOptions {
        let mut options = RunOptions::default();
        (options.seed, options.repeat) = (self.seed, self.repeat);
        options.concurrency = self.concurrency.into();
        options
    }
}
