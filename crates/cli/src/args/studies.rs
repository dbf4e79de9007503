//! The flags of the commands that make and measure a study.

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use tourmeet_runner::{Conflict, Kind, Order};

use super::CapFlags;

#[derive(Args)]
#[command(mut_arg("max_cost", |arg| arg.help("Stop once the writing has cost this many US dollars")))]
#[command(mut_arg("max_tokens", |arg| arg.help("Stop once it has used this many tokens, as in 500k")))]
pub(crate) struct GenerateFlags {
    /// How many scenarios the file is to have at this level and size
    #[arg(long, short = 'n', default_value_t = 10, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    pub count: u32,
    /// aligned, mixed or conflicting
    #[arg(long, default_value = "mixed", value_name = "LEVEL")]
    pub conflict: Conflict,
    /// The size of each group
    #[arg(long, default_value_t = 3, value_name = "N", value_parser = value_parser!(u32).range(i64::from(*Order::PEOPLE.start())..=i64::from(*Order::PEOPLE.end())))]
    pub people: u32,
    /// Draw an aligned group with so many people against it, labelled majority and minority
    #[arg(long, default_value_t = 0, value_name = "N", conflicts_with = "conflict", value_parser = value_parser!(u32).range(..=i64::from(*Order::OUTSIDERS.end())))]
    pub outsiders: u32,
    /// tour or decision; a model writes only tours
    #[arg(long, default_value = "tour")]
    pub kind: Kind,
    /// Where the tours are; without a model, lisbon, new_york, rome or tokyo
    #[arg(long)]
    pub city: Option<String>,
    /// Draw the tours from this catalogue, in place of a bundled city
    #[arg(long, value_name = "CSV", conflicts_with_all = ["city", "model"])]
    pub places: Option<PathBuf>,
    /// How many days each tour has; drawn trips also get meals, a base, a booking and limits
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = value_parser!(u32).range(i64::from(*Order::DAYS.start())..=i64::from(*Order::DAYS.end())))]
    pub days: u32,
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub seed: u64,
    /// The model that writes; with none, scenarios are drawn from the seed
    #[arg(long)]
    pub model: Option<String>,
    /// What else the model is to keep to, such as "Families with small children"
    #[arg(long, requires = "model", value_name = "TEXT")]
    pub instruction: Option<String>,
    /// In place of scenarios, draft one persona from a line about them
    #[arg(long, requires = "model", value_name = "LINE", conflicts_with = "profiles")]
    pub persona: Option<String>,
    /// In place of scenarios, copy this scenario with a drafted profile for each person who has none
    #[arg(long, requires = "model", value_name = "FILE")]
    pub profiles: Option<PathBuf>,
    /// The model's context length, in tokens
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(512..))]
    pub max_context_length: Option<u32>,
    /// A .json or .toml file [default: scenarios.json, persona.toml or profiled.toml]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub caps: CapFlags,
}

#[derive(Args)]
pub(crate) struct JudgeFlags {
    /// Meetings' ids, or any unique start of each [default: every finished meeting]
    pub ids: Vec<String>,
    /// Only this experiment's meetings
    #[arg(long, value_name = "NAME", conflicts_with = "ids")]
    pub experiment: Option<String>,
    /// A separate judge; with none, each seat rates its own satisfaction
    #[arg(long)]
    pub model: Option<String>,
    /// Have the judge rate each transcript too, for consistency, plausibility and fairness
    #[arg(long, requires = "model")]
    pub transcripts: bool,
    /// A file of your own questions, to put to the judge or else to each seat
    #[arg(long, value_name = "FILE")]
    pub rubric: Option<PathBuf>,
    /// The judge's context length, in tokens
    #[arg(long, value_name = "N", requires = "model", value_parser = value_parser!(u32).range(512..))]
    pub max_context_length: Option<u32>,
    /// How many meetings are rated at once
    #[arg(long, default_value_t = 8, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub concurrency: u16,
    #[command(flatten)]
    pub caps: CapFlags,
}

#[derive(Args)]
pub(crate) struct ReportFlags {
    /// The experiment to report on [default: the one run last, or else all meetings]
    #[arg(long, value_name = "NAME")]
    pub experiment: Option<String>,
    /// Every stored meeting but forks, in an experiment or not
    #[arg(long, conflicts_with = "experiment")]
    pub all: bool,
    /// Group by these: the experiment's factors, label, model, turn_rule, voting_rule, conflict, people, title, seed, rotation, or a study's setting
    #[arg(long, value_name = "FACTOR", value_delimiter = ',')]
    pub by: Vec<String>,
    /// Whose ratings to use: `own`, a judge's model, or each person's `latest` [default: own, or else a judge's]
    #[arg(long, value_name = "WHO")]
    pub rated_by: Option<String>,
    /// The level that the others are compared with, as in procedure=vote_only; may be given many times
    #[arg(long, value_name = "LEVEL")]
    pub reference: Vec<String>,
    /// Write only this table, such as outcomes, main-effects or labels
    #[arg(long, value_name = "NAME")]
    pub table: Option<String>,
    /// [default: by the extension of --output, or else text]
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Option<ReportFormat>,
    /// A file to write, in place of standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// A folder in which to write each chart as a file too
    #[arg(long, value_name = "FOLDER")]
    pub charts: Option<PathBuf>,
    /// The format of those files
    #[arg(long, value_enum, ignore_case = true, requires = "charts", default_value_t = ChartFormat::Svg, value_name = "FORMAT")]
    pub chart_format: ChartFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ChartFormat {
    Svg,
    Pdf,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ReportFormat {
    #[value(alias = "txt")]
    Text,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    Json,
    #[value(alias = "htm")]
    Html,
}

#[derive(Args)]
pub(crate) struct ExportFlags {
    /// Meetings' ids, or any unique start of each [default: every meeting]
    pub ids: Vec<String>,
    /// Only this experiment's meetings
    #[arg(long, value_name = "NAME", conflicts_with = "ids")]
    pub experiment: Option<String>,
    /// [default: by the extension of --output, or else csv]
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Option<ExportFormat>,
    /// For csv and parquet, a folder [default: export]; for a bundle, a file [default: bundle.zip]; for the rest, a file [default: standard output]
    #[arg(long, short, value_name = "PATH")]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum ExportFormat {
    /// A file for each table, safe to open in a spreadsheet
    Csv,
    /// A file for each table, with the text as it is
    Parquet,
    /// A line for each event
    Jsonl,
    /// A line for each model reply that stood, with the messages that led to it
    Finetune,
    /// Transcripts
    #[value(alias = "md")]
    Markdown,
    /// One tour's final plan, as iCalendar
    #[value(alias = "ical", alias = "icalendar")]
    Ics,
    /// One tour's final plan, as a page for a phone or for print
    #[value(alias = "html", alias = "htm")]
    Plan,
    /// One tour's final plan, as GeoJSON for a map app
    Geojson,
    /// One tour's final plan, as GPX for a map app
    Gpx,
    /// A zip archive for a reviewer: the experiment, scenarios, catalogues, prompts, versions and database
    #[value(alias = "zip")]
    Bundle,
}

#[derive(Args)]
#[command(mut_arg("max_cost", |arg| arg.help("Stop once the audition has cost this many US dollars, stored calls included")))]
#[command(mut_arg("max_tokens", |arg| arg.help("Stop once it has used this many tokens, in and out, as in 500k")))]
pub(crate) struct AuditionFlags {
    /// The model to try, such as ollama/qwen3:8b
    #[arg(long)]
    pub model: String,
    /// Change a key in every situation, as in settings.deliberation=none; may be given many times
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Another seed gives other situations
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(i64).range(0..))]
    pub seed: i64,
    /// How many situations each part has
    #[arg(long, short = 'n', value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub situations: u32,
    /// Try only this part, such as valid_plan; may be given many times
    #[arg(long, value_name = "NAME")]
    pub part: Vec<tourmeet_runner::Part>,
    #[command(flatten)]
    pub caps: CapFlags,
}
