//! Works out the version of each part that shapes a meeting, as a digest of that part's source.
//!
//! A number that people raise by hand would be forgotten, and would miss a researcher's own edits.
//! A digest may change when the behaviour has not, but never stays the same when it has.
#![allow(clippy::print_stdout)]

mod digest;

use std::path::PathBuf;

/// The paths are from the `crates` folder. A part includes the parts whose words or results it uses.
const ENGINE: &[&str] = &["core/src", "engine/src"];
const CHECKER: &[&str] = &["core/src", "decision/src", "hours/src", "itinerary/src", "subject/src"];
const PROFILES: &[&str] = &[
    "bargaining/src/approval.rs",
    "bargaining/src/ledger.rs",
    "planner/src",
    "runner/src/seating.rs",
    "utility/src",
];
const RULES: &[&str] = &["bargaining/src", "measures/src"];
const PROMPTS: &[&str] = &["agents/prompts", "agents/src", "llm/src"];

fn main() -> std::io::Result<()> {
    let parts = [
        ("ENGINE", ENGINE.to_vec()),
        ("CHECKER", CHECKER.to_vec()),
        ("RULES", [CHECKER, PROFILES, RULES].concat()),
        ("PROMPTS", [ENGINE, CHECKER, PROFILES, PROMPTS].concat()),
    ];
    for (part, sources) in parts {
        let paths: Vec<PathBuf> = sources.iter().map(|path| format!("../{path}").into()).collect();
        for path in &paths {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        println!("cargo::rustc-env=TOURMEET_{part}_VERSION={}", digest::of_source(&paths)?);
    }
    Ok(())
}
