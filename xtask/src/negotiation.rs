//! Our rule-based negotiators beside NegMAS's, and our solver beside NumPy, on the same problems.

use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::python::Python;
use crate::{cargo, json_lines};

pub(crate) const NEGMAS: &str = "negmas==0.16.0";
const FIRST_SEED: &str = "1";
/// NegMAS's negotiator of the same kind as each of our strategies.
const STRATEGIES: [(&str, Option<&str>); 5] = [
    ("integrative", None),
    ("boulware", Some("BoulwareTBNegotiator")),
    ("linear", Some("LinearTBNegotiator")),
    ("conceder", Some("ConcederTBNegotiator")),
    ("tit_for_tat", Some("NaiveTitForTatNegotiator")),
];
/// Its default, which is Boulware too. The ratio of speeds is taken against it.
const USUAL_PEER: &str = "AspirationNegotiator";

fn number(figures: &Value, key: &str) -> f64 {
    figures[key].as_f64().unwrap_or(f64::NAN)
}

pub(crate) fn run(problems: &str) -> Result<()> {
    let python = Python::with("peers", &[NEGMAS])?;
    let measure = |mut command: Command, task: &str, count: &str| {
        json_lines(command.args([task, FIRST_SEED, count]))
    };
    let ours = |task, count| {
        measure(
            cargo("bench --quiet --package tourmeet-bargaining --bench negotiation --"),
            task,
            count,
        )
    };
    let theirs = |task, count| {
        let mut command = python.command();
        command.args(["-W", "ignore", "xtask/peers/negotiation.py"]);
        measure(command, task, count)
    };
    println!(
        "| Negotiator | Agreed | Rounds | Welfare / best | Pareto-optimal | Runs per CPU-second |\n|---|---|---|---|---|---|"
    );
    let mut speeds = Vec::new();
    for (strategy, peer) in STRATEGIES {
        speeds.push(row(&format!("`{strategy}`"), &ours(strategy, problems)?)?);
        if let Some(peer) = peer {
            row(&format!("NegMAS {peer}"), &theirs(peer, problems)?)?;
        }
    }
    let usual = row(&format!("NegMAS {USUAL_PEER}"), &theirs(USUAL_PEER, problems)?)?;
    println!(
        "\n`integrative` holds {:.0} times as many negotiations as {USUAL_PEER}.\n",
        speeds[0] / usual
    );
    solvers(&ours("solve", "5")?, &theirs("solve", "5")?)
}

/// Returns its speed.
fn row(name: &str, lines: &[Value]) -> Result<f64> {
    ensure!(lines.len() == 1, "{name} gave no figures");
    let figure = |key| number(&lines[0], key);
    let (agreed, optimal) = (
        100.0 * figure("agreed") / figure("runs"),
        100.0 * figure("pareto_optimal") / figure("agreed"),
    );
    let (rounds, welfare, speed) =
        (figure("rounds"), figure("welfare_ratio"), figure("per_second"));
    println!("| {name} | {agreed:.1}% | {rounds:.1} | {welfare:.3} | {optimal:.1}% | {speed:.0} |");
    Ok(speed)
}

fn solvers(ours: &[Value], numpy: &[Value]) -> Result<()> {
    let agree = |(a, b): (&Value, &Value)| {
        ["pareto_size", "welfare", "nash"]
            .iter()
            .all(|key| (number(a, key) - number(b, key)).abs() < 1e-9)
    };
    ensure!(ours.len() == numpy.len() && ours.iter().zip(numpy).all(agree), "the solvers disagree");
    let mean = |lines: &[Value]| {
        lines.iter().map(|line| number(line, "seconds")).sum::<f64>() / lines.len() as f64
    };
    println!("| A million outcomes | Milliseconds | Peak MB |\n|---|---|---|");
    for (name, lines) in [("`solve`", ours), ("NumPy", numpy)] {
        let peak = lines.iter().map(|line| number(line, "peak_mb")).fold(0.0, f64::max);
        println!("| {name} | {:.1} | {peak:.0} |", 1_000.0 * mean(lines));
    }
    println!("\n`solve` is {:.0} times as fast, with the same answers.", mean(numpy) / mean(ours));
    Ok(())
}
