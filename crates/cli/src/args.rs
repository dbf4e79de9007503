//! Commands and flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use tourmeet_runner::{Caps, Currency, Decimal, LoadOptions, Money};

/// Persona agents hold a meeting, propose a group itinerary or a household decision, and vote until they agree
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
    /// Your endpoints and prices [default: $TOURMEET_CONFIG, or ~/.config/tourmeet/config.toml]
    #[arg(long, global = true, value_name = "PATH")]
    pub config: Option<PathBuf>,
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
    /// Find the frontier and the optima of a decision; needs no model or key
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
        id: String,
    },
    /// Branch a meeting after a turn, with changed settings, personas or models
    Fork(ForkFlags),
    /// Try each configured endpoint and model, with one short call
    Doctor {
        /// A scenario file, to try its models and search provider
        file: Option<PathBuf>,
        /// A model to try; may be given many times
        #[arg(long)]
        model: Vec<String>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Demo {
    /// Three friends plan a day in Lisbon
    Tour,
    /// A family chooses its holiday
    Decision,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Starter {
    /// A day's tour
    Tour,
    /// A household decision: a family trip, with profiles written as traits
    Decision,
    /// A decision on a car, with profiles written as tables
    Car,
    /// A decision on a flat, with both forms of profile
    Flat,
    /// A folder with the prompt templates, for `settings.prompts`
    Prompts,
    /// Your own endpoints and prices
    Config,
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
    pub(crate) fn options(&self, offline: bool) -> LoadOptions {
        let mut options = LoadOptions::default();
        (options.model, options.set, options.offline) =
            (self.model.clone(), self.set.clone(), offline);
        options
    }
}

#[derive(Args)]
pub(crate) struct RunFlags {
    #[command(flatten)]
    pub changes: Changes,
    /// Another seed gives another meeting
    #[arg(long, default_value_t = 0, value_name = "N", value_parser = value_parser!(i64).range(0..))]
    pub seed: i64,
    /// How many meetings to hold of each scenario
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub repeat: u32,
    /// How many meetings run at once; above 1, each gets a line in place of its chat
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub concurrency: u16,
    #[command(flatten)]
    pub spending: SpendingFlags,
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

#[derive(Args)]
pub(crate) struct SpendingFlags {
    /// Stop once these meetings have cost this many US dollars, stored calls included
    #[arg(long, value_name = "USD", value_parser = dollars)]
    max_cost: Option<Decimal>,
    /// Stop once they have used this many tokens, in and out, as in 500k or 3M
    #[arg(long, value_name = "N", value_parser = tokens)]
    max_tokens: Option<u64>,
    /// Show the plan, the first prompt and an estimate of the cost; call and store nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print a line for each meeting in place of its chat
    #[arg(long, short)]
    pub quiet: bool,
}

impl SpendingFlags {
    pub(crate) fn caps(&self) -> Caps {
        let mut caps = Caps::default();
        (caps.cost, caps.tokens) = (self.max_cost, self.max_tokens);
        caps
    }
}

fn dollars(typed: &str) -> Result<Decimal, String> {
    let money = Money::parse(typed, Currency::USD).map_err(|error| error.0)?;
    (money.currency == Currency::USD)
        .then_some(money.amount)
        .ok_or("prices are in US dollars".into())
}

fn tokens(typed: &str) -> Result<u64, String> {
    let typed = typed.trim().to_lowercase().replace('_', "");
    let scaled = [("k", 1_000), ("m", 1_000_000)].into_iter().find_map(|(suffix, scale)| {
        typed
            .strip_suffix(suffix)?
            .parse::<Decimal>()
            .ok()?
            .checked_mul(scale.into())?
            .try_into()
            .ok()
    });
    let in_thousands = typed.split(',').skip(1).all(|group| group.len() == 3);
    let whole = typed.replace(',', "").parse().ok().filter(|_| in_thousands);
    scaled.or(whole).ok_or("write a whole number, or one like 500k or 3M".into())
}
