//! Commands and flags. Their doc comments are the text of `--help`.

mod cluster;
mod import;
mod places;
mod spending;
mod studies;

use std::net::IpAddr;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum, value_parser};
use tourmeet_runner::{JournalMode, LoadOptions, Shard};

pub(crate) use cluster::SlurmFlags;
pub(crate) use import::{ImportFlags, ImportSource};
pub(crate) use places::PlacesCommand;
pub(crate) use spending::{CapFlags, SpendingFlags};
pub(crate) use studies::*;

/// Persona agents hold a meeting, propose a group itinerary or a household decision, and vote until they agree
#[derive(Parser)]
#[command(name = "tourmeet", version, after_help = "Start with: tourmeet demo")]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

impl Cli {
    /// Parses the command line, and exits on bad usage. A shard gets a database of its own unless
    /// `--db` names one.
    pub(crate) fn read() -> Self {
        let matches = Self::command().get_matches();
        let mut cli = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if let Command::Run { flags, .. } | Command::Demo { flags, .. } = &cli.command
            && let Some(shard) = flags.shard
            && matches.value_source("db") == Some(ValueSource::DefaultValue)
        {
            cli.common.db = format!("shard-{shard}.db").replace('/', "-of-").into();
        }
        cli
    }
}

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Common {
    /// The SQLite file that holds the results
    #[arg(long, global = true, value_name = "PATH", default_value = "tourmeet.db")]
    pub db: PathBuf,
    /// wal, or delete for a network file system; set by commands that write [default: the file's own; wal for a new one]
    #[arg(long, global = true, value_name = "MODE")]
    pub journal_mode: Option<JournalMode>,
    /// Your endpoints and prices [default: $TOURMEET_CONFIG, or ~/.config/tourmeet/config.toml]
    #[arg(long, global = true, value_name = "PATH")]
    pub config: Option<PathBuf>,
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Log each model call to standard error
    #[arg(long, short, global = true)]
    pub verbose: bool,
    /// Log each run and meeting to standard error, in this format; $RUST_LOG sets the level
    #[arg(long, global = true, value_enum, value_name = "FORMAT", ignore_case = true)]
    pub log_format: Option<LogFormat>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run and store a bundled meeting; needs no key and no server
    Demo {
        #[arg(value_enum, default_value_t = Demo::Tour)]
        kind: Demo,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Write a commented file to start from
    Init {
        #[arg(value_enum, default_value_t = Starter::Tour)]
        kind: Starter,
        /// Where to write it [default: KIND.toml, prompts, or where the config is read from]
        #[arg(long, short, value_name = "PATH")]
        output: Option<PathBuf>,
        /// Write a tour of this catalogue, with likes drawn from its tags
        #[arg(long, value_name = "CSV")]
        places: Option<PathBuf>,
        /// Write a decision among the options in this spreadsheet, which is CSV or xlsx
        #[arg(long, value_name = "FILE", conflicts_with = "places")]
        from: Option<PathBuf>,
    },
    /// Make scenarios from CaSiNo, a survey or a Genius domain
    Import(ImportFlags),
    /// Make a catalogue of real places, or the journey times between them
    #[command(subcommand)]
    Places(PlacesCommand),
    /// Validate a scenario file, or an itinerary against it; needs no model or key
    Check {
        file: PathBuf,
        /// An itinerary to hold to the scenario's constraints, with its times as stated
        #[arg(long, value_name = "FILE")]
        itinerary: Option<PathBuf>,
        #[command(flatten)]
        changes: Changes,
    },
    /// Run a scenario, a list of them or an experiment; running it again finishes what is missing
    Run {
        /// A .toml, .json or .yaml file
        file: PathBuf,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Find a tour's best plans, or a decision's frontier and optima; needs no model or key
    Solve {
        file: PathBuf,
        #[command(flatten)]
        changes: Changes,
    },
    /// List the stored meetings
    List,
    /// Show a stored meeting
    Show {
        /// A meeting's id, or any unique start of it
        id: String,
        /// Give exactly what each model call sent and got, in place of the chat
        #[arg(long)]
        prompts: bool,
    },
    /// Carry on an unfinished or failed meeting from its last reply
    Resume {
        /// A meeting's id, or any unique start of it
        id: String,
        #[command(flatten)]
        flags: SpendingFlags,
    },
    /// Derive a meeting again from its stored replies, offline, and name the first difference
    Replay {
        /// A meeting's id, or any unique start of it
        #[arg(required_unless_present = "all")]
        id: Option<String>,
        /// Replay every stored meeting, and name those that differ
        #[arg(long, conflicts_with = "id")]
        all: bool,
    },
    /// Branch a meeting after a turn, with changed settings, personas or models
    Fork(ForkFlags),
    /// Write scenarios, a persona or profiles: drawn from a seed, or by a model
    Generate(GenerateFlags),
    /// Rate finished meetings that lack a rating
    Judge(JudgeFlags),
    /// Statistics, tables and charts of an experiment, or of all the stored meetings
    Report(ReportFlags),
    /// Write tables, events, fine-tuning data, a transcript, or a plan as a page, calendar or map
    Export(ExportFlags),
    /// Join the databases that `run --shard` wrote into --db; running it again adds what is new
    Merge {
        #[arg(required = true, value_name = "FILE")]
        shards: Vec<PathBuf>,
    },
    /// Write a Slurm job-array script that runs a file in shards, and merges them into --db
    Slurm(SlurmFlags),
    /// Serve the web app, and the API under /api
    Serve(ServeFlags),
    /// Try each configured endpoint and model, with one short call
    Doctor {
        /// A scenario file, to try its models and search provider
        file: Option<PathBuf>,
        /// A model to try; may be given many times
        #[arg(long)]
        model: Vec<String>,
    },
    /// Find out whether a model can play a seat, on short situations with known right answers
    Audition(AuditionFlags),
    /// Print a shell's completions
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Write the manual pages into a folder
    #[command(hide = true)]
    Man { folder: PathBuf },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Demo {
    /// Three friends plan a day in Lisbon
    Tour,
    /// A family chooses its holiday
    Decision,
    /// Four people plan three days in Rome
    Trip,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Starter {
    /// A day's tour
    Tour,
    /// A trip of several days, with a hotel, meals, a booking and personal limits
    Trip,
    /// A household decision: a family trip, with profiles written as traits
    Decision,
    /// A decision on a car, with profiles written as tables
    Car,
    /// A decision on a flat, with both forms of profile
    Flat,
    /// An experiment
    Experiment,
    /// The paper's first study: models compared
    ValidationStudy,
    /// Its second: aligned, mixed and conflicting preferences
    ConflictStudy,
    /// Its third: whose proposals are adopted
    SpeakingOrderStudy,
    /// Its fourth: 3, 5 and 10 people
    GroupSizeStudy,
    /// A study of whether groups sacrifice a minority member
    MinorityStudy,
    /// A study that compares recommenders
    RecommenderStudy,
    /// A folder with the prompt templates, for `settings.prompts`
    Prompts,
    /// Your own endpoints and prices
    Config,
}

#[derive(Args)]
pub(crate) struct Changes {
    /// The model that plays the personas, such as ollama/qwen3:8b; or `rules`
    #[arg(long)]
    pub model: Option<String>,
    /// Change any key, as in settings.turn_rule=inviting; may be given many times
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl Changes {
    pub(crate) fn options(&self, offline: bool) -> LoadOptions {
        let mut options = LoadOptions::default();
        options.model = self.model.clone();
        options.set = self.set.clone();
        options.offline = offline;
        options
    }
}

#[derive(Args)]
pub(crate) struct PlanFlags {
    #[command(flatten)]
    pub changes: Changes,
    /// Another seed gives another meeting [default: 0, or an experiment's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(i64).range(0..))]
    pub seed: Option<i64>,
    /// How many meetings to hold of each scenario [default: 1, or an experiment's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub repeat: Option<u32>,
    /// How many meetings run at once; above 1, there is no chat [default: 1; 8 for an experiment, or 128 if it has no model]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub concurrency: Option<u16>,
}

#[derive(Args)]
pub(crate) struct RunFlags {
    #[command(flatten)]
    pub plan: PlanFlags,
    /// Run part I, from 0, of N, with its share of the caps [default --db: shard-I-of-N.db]
    #[arg(long, value_name = "I/N", conflicts_with = "human")]
    pub shard: Option<Shard>,
    /// Play this participant yourself, at the terminal; may be given many times
    #[arg(long, value_name = "NAME")]
    pub human: Vec<String>,
    #[command(flatten)]
    pub spending: SpendingFlags,
}

impl RunFlags {
    pub(crate) fn options(&self) -> LoadOptions {
        let mut options = self.plan.changes.options(self.spending.dry_run);
        options.humans.clone_from(&self.human);
        options
    }
}

#[derive(Args)]
#[command(mut_arg("max_cost", |arg| arg.help("Pause any meeting that has cost this many US dollars")))]
#[command(mut_arg("max_tokens", |arg| arg.help("Pause any meeting that has used this many tokens, as in 500k")))]
pub(crate) struct ServeFlags {
    /// 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8080)]
    pub port: u16,
    /// The address to listen on. Any but loopback needs a token: $TOURMEET_TOKEN, or one made at the start
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    pub host: IpAddr,
    #[command(flatten)]
    pub caps: CapFlags,
}

#[derive(Args)]
pub(crate) struct ForkFlags {
    /// A meeting's id, or any unique start of it
    pub id: String,
    /// The last turn to keep
    #[arg(long, value_name = "N")]
    pub at_turn: u32,
    #[command(flatten)]
    pub changes: Changes,
    /// Other luck than the parent's
    #[arg(long, value_name = "N", value_parser = value_parser!(i64).range(0..))]
    pub seed: Option<i64>,
    #[command(flatten)]
    pub spending: SpendingFlags,
}
