//! The route search on the standard orienteering instances, beside PyVRP.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::python::Python;
use crate::{cargo, json_lines};

const USAGE: &str = "usage: cargo xtask orienteering FILE… [--tours M] [--json]";

/// `caller` is the folder from which the files are named.
pub(crate) fn run(arguments: &[String], caller: &Path) -> Result<()> {
    let mut files: Vec<PathBuf> = Vec::new();
    let mut tours = 1;
    let mut is_json = false;
    let mut words = arguments.iter().flat_map(|word| match word.split_once('=') {
        Some((flag @ "--tours", value)) => vec![flag, value],
        _ => vec![word.as_str()],
    });
    while let Some(word) = words.next() {
        match word {
            "--json" => is_json = true,
            "--tours" => {
                tours = words.next().and_then(|count| count.parse::<u8>().ok()).context(USAGE)?
            }
            flag if flag.starts_with("--") => bail!(USAGE),
            file => files.push(caller.join(file)),
        }
    }
    ensure!(tours > 0 && !files.is_empty(), USAGE);
    let mut search = cargo("bench --quiet --package tourmeet-planner --bench orienteering --");
    search.arg(tours.to_string()).args(&files);
    if is_json {
        return crate::run(&mut search);
    }
    let ours = json_lines(&mut search)?;
    let mut peer = Python::with("pyvrp", &["pyvrp==0.14.*"])?.command();
    let theirs =
        json_lines(peer.arg("xtask/peers/orienteering.py").arg(tours.to_string()).args(&files))?;
    ensure!(
        ours.len() == files.len() && theirs.len() == files.len(),
        "some instance gave no result"
    );
    compare(&files, tours, [&ours, &theirs]);
    Ok(())
}

/// The score that `best_known.csv`, in the instance's folder, gives for it.
fn best_known(file: &Path, tours: u8) -> Option<f64> {
    let table = std::fs::read_to_string(file.with_file_name("best_known.csv")).ok()?;
    let start = format!("{},{tours},", file.file_stem()?.display());
    table.lines().find_map(|line| line.strip_prefix(&start)?.split(',').next()?.parse().ok())
}

fn compare(files: &[PathBuf], tours: u8, results: [&[Value]; 2]) {
    let figure = |line: &Value, key: &str| line[key].as_f64().unwrap_or(f64::NAN);
    println!(
        "| Instance | Best known | tourmeet | Seconds | PyVRP | Seconds |\n|---|---|---|---|---|---|"
    );
    let mut gaps: Vec<[f64; 2]> = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let lines = results.map(|lines| &lines[index]);
        let best = best_known(file, tours);
        gaps.extend(
            best.map(|best| lines.map(|line| 100.0 * (best - figure(line, "score")) / best)),
        );
        let cells =
            lines.map(|line| format!("{} | {:.2}", figure(line, "score"), figure(line, "seconds")));
        let best = best.map(|best| best.to_string()).unwrap_or_default();
        println!(
            "| {} | {best} | {} |",
            lines[0]["instance"].as_str().unwrap_or_default(),
            cells.join(" | ")
        );
    }
    if !gaps.is_empty() {
        let [ours, theirs] =
            [0, 1].map(|who| gaps.iter().map(|gap| gap[who]).sum::<f64>() / gaps.len() as f64);
        println!(
            "\nMean gap to the best known, over {} instances: tourmeet {ours:.2}%, PyVRP {theirs:.2}%.",
            gaps.len()
        );
    }
}
