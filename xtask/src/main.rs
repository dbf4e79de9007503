//! Checks and measurements for contributors: `cargo xtask TASK`.
#![allow(clippy::print_stdout, clippy::print_stderr)]

mod fuzz;
mod llama_cpp;
mod negotiation;
mod ollama;
mod orienteering;
mod packages;
mod prices;
mod python;
mod real_model;
mod report;
mod web;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

const PYTHON_SOURCE: &str =
    "xtask/peers xtask/scripts crates/server/examples crates/python/python crates/python/examples";
const STUB: &[&str] = &["httptools", "uvloop"];
const PEERS: &[&str] = &[
    "autogen-agentchat==0.7.5",
    "autogen-ext[openai]==0.7.5",
    "langchain-openai==1.8.11",
    "langgraph==1.3.6",
    "langgraph-checkpoint-sqlite==3.1.2",
];
const USAGE: &str = "usage: cargo xtask TASK
  lint                 rustfmt and clippy, with warnings denied; ruff and mypy; prettier, eslint and tsc
  browser              test the web app in headless Chromium
  python               build the Python package, and test it
  dist                 write a release archive, with completions and manual pages
  prices               rewrite the bundled prices from the table in the latest LiteLLM
  install-test         try `cargo install`, the archive and the wheel, each in an empty folder
  slurm-test           run an experiment on real Slurm, on loopback
  bench [PART…]        measure beside AutoGen and LangGraph: cpu, varied, crowd, rules, turns, length (release)
  soak                 hold 1,000 meetings against a model that fails one request in five (release)
  fuzz [PARSER…]       fuzz for ten minutes each: money, time, hours, reply
  schemathesis         send generated requests to every route of the API
  watchers [PROFILE]   200 watchers over 50 meetings, and the cost of a stalled one (release)
  pages                the CPU time and the size of the web app's pages, with 5,000 meetings (release)
  negotiation [N]      hold N negotiations (1000) and solve, beside NegMAS and NumPy
  genius FILE          negotiate the domains in a file of scenarios, beside NegMAS
  scorable FOLDER      play the scorable games in a folder, under the voting rule `quota`
  casino FILE…         fit `human_like` to CaSiNo's files, and cross-validate it
  orienteering FILE… [--tours M] [--json]
                       the route search on standard instances, beside PyVRP; with --json, alone
  osrm-test EXTRACT    run `places travel` against a real OSRM, and a meeting with its times
  hours COUNTRY=FILE…  compare opening hours with the reference evaluator's, as in fi=city.osm.pbf
  report [PROFILE]     time a report on 10,000 and 100,000 meetings, beside pandas (release)
  real-model [PART…]   on SmolLM3-3B: demo (the default), or serve;
                       on SmolLM2-360M: layouts, adapters, decisions, study, resume";

fn main() -> Result<()> {
    let caller = std::env::current_dir()?;
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let on_data = |script, packages: &[&str], paths: &[String]| {
        let paths: Vec<String> =
            paths.iter().map(|path| caller.join(path).display().to_string()).collect();
        python::script(script, packages, "dev", &paths)
    };
    match arguments.split_first().map(|(task, flags)| (task.as_str(), flags)) {
        Some(("lint", [])) => lint(),
        Some(("browser", [])) => web::browser(),
        Some(("bench", parts)) => {
            python::script("bench", &[STUB, PEERS].concat(), "release", parts)
        }
        Some(("soak", [])) => python::script("soak", STUB, "release", &[]),
        Some(("pages", [])) => python::script("pages", &[], "release", &[]),
        Some(("fuzz", parsers)) => fuzz::run_each(parsers),
        Some(("python", [])) => packages::test_python(),
        Some(("dist", [])) => packages::archive().map(drop),
        Some(("prices", [])) => prices::update(),
        Some(("install-test", [])) => packages::test_installing(),
        Some(("slurm-test", [])) => python::script("cluster", STUB, "dev", &[]),
        Some(("schemathesis", [])) => python::script("conformance", &["schemathesis"], "dev", &[]),
        Some(("watchers", profile @ ([] | [_]))) => python::script(
            "watchers",
            &["aiohttp"],
            profile.first().map_or("release", String::as_str),
            &[],
        ),
        Some(("negotiation", count @ ([] | [_]))) => {
            negotiation::run(count.first().map_or("1000", String::as_str))
        }
        Some(("genius", file @ [_])) => on_data("genius", &[negotiation::NEGMAS], file),
        Some(("scorable", folder @ [_])) => on_data("scorable", &[], folder),
        Some(("casino", files @ [_, ..])) => on_data("casino", &[], files),
        Some(("orienteering", arguments)) => orienteering::run(arguments, &caller),
        Some(("osrm-test", extract @ [_])) => on_data("routing", &["osrm-bindings"], extract)
            .context("OSRM's wheel needs Python 3.12 or later; name one in PYTHON"),
        Some(("hours", files @ [_, ..])) => {
            let from_caller = |file: &String| {
                file.replacen(
                    '=',
                    &format!("={}/", caller.display()),
                    usize::from(!file.contains("=/")),
                )
            };
            python::script(
                "hours",
                &["osmium"],
                "dev",
                &files.iter().map(from_caller).collect::<Vec<_>>(),
            )
        }
        Some(("report", profile @ ([] | [_]))) => {
            report::benchmark(profile.first().map_or("release", String::as_str))
        }
        Some(("real-model", parts)) => real_model::run(parts),
        _ => bail!(USAGE),
    }
}

fn lint() -> Result<()> {
    run(&mut cargo("fmt --all --check")).context("fix the layout with `cargo fmt --all`")?;
    run(&mut cargo(
        "clippy --workspace --all-targets --features tourmeet-fuzz/engine --locked -- -D warnings",
    ))?;
    let python = python::Python::with(
        "lint",
        &["ruff", "mypy", "numpy", "aiohttp", "httptools", "uvloop", "polars"],
    )?;
    for check in [
        "ruff format --check --no-cache crates/python/tests",
        "ruff check --no-cache crates/python/tests",
        "mypy --strict --ignore-missing-imports --cache-dir=/dev/null",
    ] {
        run(&mut python.module(&format!("{check} {PYTHON_SOURCE}")))?;
    }
    run(web::npm()?.args(["run", "--silent", "lint"]))
}

/// Builds the program, and returns its path.
fn build(profile: &str) -> Result<PathBuf> {
    match profile {
        // With the tests' features, so that Polars is not built twice.
        "dev" => run(&mut cargo("build --workspace --all-targets")),
        _ => run(cargo("build --package tourmeet-cli --profile").arg(profile)),
    }?;
    let folder = target().join(if profile == "dev" { "debug" } else { profile });
    Ok(std::path::absolute(folder.join("tourmeet"))?)
}

fn empty_folder(path: PathBuf) -> Result<PathBuf> {
    if path.exists() {
        std::fs::remove_dir_all(&path)?;
    }
    std::fs::create_dir_all(&path)?;
    Ok(std::path::absolute(path)?)
}

fn target() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or("target".into(), PathBuf::from)
}

fn json_lines(command: &mut Command) -> Result<Vec<serde_json::Value>> {
    let output = String::from_utf8(command.stderr(Stdio::inherit()).output()?.stdout)?;
    output.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}

fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split(' '));
    command
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}
