//! Negotiations and solving, in memory. `cargo xtask negotiation` runs this beside its peers.
#![allow(clippy::print_stdout)]

#[path = "../tests/support/mod.rs"]
mod support;

use std::time::Instant;

use serde_json::json;
use support::{Problem, negotiate};
use tourmeet_engine::Protocol;
use tourmeet_utility::{Strategy, solve};

fn main() {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|flag| flag != "--bench").collect();
    let number =
        |at: usize, usual| arguments.get(at).and_then(|text| text.parse().ok()).unwrap_or(usual);
    let seeds = number(1, 1)..number(1, 1) + number(2, 1_000);
    match arguments.first().map_or(Ok(Strategy::Integrative), |name| name.parse()) {
        Ok(strategy) => negotiations(strategy, seeds),
        Err(_) => solutions(seeds),
    }
}

/// The clock covers seating, every turn and every message. It is one thread that never waits, so
/// its time is at least its CPU time.
fn negotiations(strategy: Strategy, seeds: std::ops::Range<u64>) {
    let mut seconds = 0.0;
    let mut rounds = 0;
    let mut ratios = Vec::new();
    let mut optimal = 0;
    for seed in seeds.clone() {
        let problem = Problem::random(seed, 3, 5, 5, strategy);
        let started = Instant::now();
        let held = negotiate(&problem, Protocol::for_decision(), seed);
        let agreement = held.agreement.clone();
        let used = held.rounds;
        drop(held);
        seconds += started.elapsed().as_secs_f64();
        rounds += used;
        let (space, people) = problem.decision_utilities();
        let solution = solve(&space, &people);
        if let Some((outcome, best)) = agreement.zip(solution.max_welfare.as_ref()) {
            ratios.push(
                people.iter().map(|person| person.utility(&outcome)).sum::<f64>() / best.value,
            );
            optimal += u32::from(solution.improvement_on(&outcome, &people).is_none());
        }
    }
    let runs = seeds.count() as f64;
    let agreed = ratios.len() as f64;
    let figures = json!({
        "runs": runs, "agreed": agreed, "rounds": f64::from(rounds) / runs, "pareto_optimal": optimal,
        "welfare_ratio": ratios.iter().sum::<f64>() / agreed, "per_second": runs / seconds,
    });
    println!("{figures}");
}

/// Six issues of ten options are a million outcomes.
fn solutions(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let problem = Problem::random(seed, 3, 6, 10, Strategy::Integrative);
        let started = Instant::now();
        let (space, people) = problem.decision_utilities();
        let solution = solve(&space, &people);
        let seconds = started.elapsed().as_secs_f64();
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let peak_kb = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse::<f64>().ok()
        });
        let figures = json!({
            "seconds": seconds, "peak_mb": peak_kb.map(|kb| kb / 1024.0), "pareto_size": solution.pareto_size,
            "welfare": solution.max_welfare.map(|best| best.value), "nash": solution.nash.map(|best| best.value),
        });
        println!("{figures}");
    }
}
