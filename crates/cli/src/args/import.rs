//! The flags of `import`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

#[derive(Args)]
pub(crate) struct ImportFlags {
    #[command(subcommand)]
    pub source: ImportSource,
    /// Where to write the scenarios: a .json or .toml file, or a folder to hold scenarios.json
    #[arg(long, short, value_name = "PATH", global = true, default_value = "scenarios.json")]
    pub output: PathBuf,
}

#[derive(Subcommand)]
pub(crate) enum ImportSource {
    /// Import CaSiNo's negotiations, with what the people agreed as `observed`
    Casino {
        /// One of the corpus's JSON files
        file: PathBuf,
    },
    /// Import a survey, with a decision for each group
    Ratings {
        /// CSV or xlsx, with the columns group, person, option and rating
        file: PathBuf,
        /// CSV or xlsx, with the columns group and choice; "none" means no agreement
        #[arg(long, value_name = "FILE")]
        choices: Option<PathBuf>,
        /// The lowest and the highest possible rating, as in 1-5 [default: those in the file]
        #[arg(long, value_name = "LOW-HIGH", value_parser = scale, allow_hyphen_values = true)]
        scale: Option<(f64, f64)>,
    },
    /// Import a Genius domain with additive profiles
    Genius {
        /// The folder of a domain's XML files, or a folder of such folders
        folder: PathBuf,
    },
}

fn scale(typed: &str) -> Result<(f64, f64), String> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let mut splits =
        typed.match_indices(['-', ',', ':']).map(|(at, _)| (&typed[..at], &typed[at + 1..]));
    let ends = splits.find_map(|(lowest, highest)| number(lowest).zip(number(highest)));
    ends.filter(|(lowest, highest)| lowest < highest).ok_or("write it like 1-5".into())
}
