//! Runs the search on instances of the team orienteering problem with time windows, and prints a
//! line of JSON for each. `cargo xtask orienteering` calls it with the number of tours and the files.
#![allow(clippy::print_stdout)]

use std::path::Path;
use std::time::Instant;

use tourmeet_core::Seed;
use tourmeet_planner::{Matrix, Problem, RouteLimits, Schedule, Search, Site, Tactics};

/// Times are counted in hundredths, which is the finest that either set of instances needs.
const HUNDREDTHS: f64 = 100.0;
/// This takes about one second.
const STEPS: u64 = 12_000_000;

struct Node {
    number: u64,
    x: f64,
    y: f64,
    stay: u32,
    score: f64,
    opens: u32,
    closes: u32,
}

/// Reads `number x y stay score … open close`.
fn read_node(line: &str) -> Option<Node> {
    let is_usable = |number: &f64| number.abs() < 1e6;
    let numbers = line.split_whitespace().map(|word| word.parse().ok().filter(is_usable));
    let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
    let &[number, x, y, stay, score, .., opens, closes] = &numbers[..] else { return None };
    let [stay, opens, closes] =
        [stay, opens, closes].map(|time| (time * HUNDREDTHS).round() as u32);
    Some(Node { number: number as u64, x, y, stay, score, opens, closes })
}

fn read_nodes(path: &Path) -> Result<Vec<Node>, String> {
    let shown = path.display();
    let text = std::fs::read_to_string(path).map_err(|error| format!("{shown}: {error}"))?;
    let lines = (1..).zip(text.lines()).skip(2).filter(|(_, line)| !line.trim().is_empty());
    let read = |(number, line): (u32, &str)| {
        read_node(line).ok_or(format!("{shown}:{number}: write number x y stay score … open close"))
    };
    let nodes: Vec<Node> = lines.map(read).collect::<Result<_, _>>()?;
    if nodes.is_empty() { Err(format!("{shown}: has no nodes")) } else { Ok(nodes) }
}

/// The first node is the base. Distances are rounded down to a multiple of `precision` hundredths.
fn problem(nodes: &[Node], tours: usize, precision: u32) -> Problem<Matrix> {
    let distance = |from: usize, to: usize| {
        let across = nodes[from].x - nodes[to].x;
        let up = nodes[from].y - nodes[to].y;
        ((across * across + up * up).sqrt() * HUNDREDTHS) as u32 / precision * precision
    };
    let site = |(place, node): (usize, &Node)| {
        let Node { opens: earliest, closes: latest, stay, .. } = *node;
        Site { place, earliest, latest, stay, cost: 0, days: 1, roles: 0 }
    };
    Problem {
        sites: nodes.iter().enumerate().skip(1).map(site).collect(),
        places: nodes.len(),
        routes: vec![RouteLimits::round_trip(0, nodes[0].opens, nodes[0].closes); tours],
        budget: 0,
        journeys: Matrix::new(nodes.len(), distance),
    }
}

fn solve(path: &Path, tours: usize) -> Result<serde_json::Value, String> {
    let instance = path.file_stem().unwrap_or_default().to_string_lossy();
    let nodes = read_nodes(path)?;
    let started = Instant::now();
    let is_cordeaus = instance.to_lowercase().starts_with("pr");
    let problem = problem(&nodes, tours, if is_cordeaus { 1 } else { 10 });
    let scores: Vec<f64> = nodes.iter().map(|node| node.score).collect();
    let total =
        |schedule: &Schedule| schedule.visits().map(|visit| scores[visit.place]).sum::<f64>();
    let sites: Vec<usize> = (0..problem.sites.len()).collect();
    let tactics = Tactics::for_sum_of_scores(&problem, &scores);
    let search = Search {
        problem: &problem,
        sites: &sites,
        scores: &scores,
        tactics,
        steps: STEPS,
        seed: Seed(0),
    };
    let best = search.run(Schedule::empty(&problem), total);
    let routes: Vec<Vec<u64>> = (best.routes().iter())
        .map(|route| route.visits().iter().map(|visit| nodes[visit.place].number).collect())
        .collect();
    let seconds = started.elapsed().as_secs_f64();
    Ok(
        serde_json::json!({"instance": instance, "score": total(&best), "routes": routes, "seconds": seconds}),
    )
}

fn main() -> Result<(), String> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    // `cargo test --all-targets` runs this with no arguments.
    let Some(tours) = arguments.next().and_then(|tours| tours.parse().ok()) else { return Ok(()) };
    for file in arguments {
        println!("{}", solve(Path::new(&file), tours)?);
    }
    Ok(())
}
