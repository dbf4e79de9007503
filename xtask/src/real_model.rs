//! Holds meetings on a real model, and reports what the log says.

mod demo;
mod measure;
mod program;
mod study;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::ollama::{self, WEIGHTS};
use measure::Measured;
use program::Program;

const LISBON: &str = "fixtures/lisbon.toml";
const PAPER_SHAPED: &str = "fixtures/meetings.json";
const DEMO: &str = "crates/scenario/scenarios/demo.toml";
const DECISIONS: [&str; 2] =
    ["crates/scenario/scenarios/family_trip.toml", "crates/scenario/scenarios/car.toml"];
/// `llamacpp` is the OpenAI-compatible adapter, here pointed at Ollama's `/v1`.
const PROVIDERS: [&str; 2] = ["ollama", "llamacpp"];
const LEAST_ADOPTED: usize = 5;
const MOST_FAILED: f64 = 0.05;

/// The parts that run on SmolLM2-360M, which is quick enough for many meetings.
const PARTS_ON_OLLAMA: [&str; 5] = ["layouts", "adapters", "decisions", "study", "resume"];

/// With no part named, the demo alone.
pub(crate) fn run(parts: &[String]) -> Result<()> {
    if parts == ["serve"] {
        return demo::serve();
    }
    let is_known = |part: &&String| *part == "demo" || PARTS_ON_OLLAMA.contains(&part.as_str());
    if let Some(unknown) = parts.iter().find(|part| !is_known(part)) {
        bail!("`{unknown}` is not `serve` alone, or one of: demo, {}", PARTS_ON_OLLAMA.join(", "));
    }
    let is_named = |part: &str| parts.iter().any(|named| named == part);
    let mut program = Program::build()?;
    println!("The database is in {}", program.folder.display());
    if parts.is_empty() || is_named("demo") {
        demo::hold(&mut program)?;
    }
    if PARTS_ON_OLLAMA.into_iter().any(is_named) {
        let server = ollama::Server::start(&Program::cache()?)?;
        program.use_server_at(server.address);
        program.server = Some(server);
        println!("{WEIGHTS}, q8_0");
    }
    for part in PARTS_ON_OLLAMA.into_iter().filter(|part| is_named(part)) {
        match part {
            "adapters" => adapters(&program)?,
            "layouts" => layouts(&program)?,
            "decisions" => decisions(&program)?,
            "study" => study::run(&program)?,
            _ => resume(&mut program)?,
        }
    }
    Ok(())
}

fn hold(program: &Program, scenario: &str, provider: &str, layout: &str) -> Result<Vec<Measured>> {
    let mut run = program.run(scenario, provider);
    let lines = Program::json_lines(run.arg(format!("--set=settings.prompt_layout={layout}")))?;
    ensure!(!lines.is_empty(), "{scenario} did not run");
    lines.iter().map(|line| Measured::of(program, id(line), scenario)).collect()
}

fn id(line: &Value) -> &str {
    line["meeting_id"].as_str().unwrap_or_default()
}

fn adapters(program: &Program) -> Result<()> {
    println!(
        "\n| Scenario | Adapter | End | Turns | Valid plan | Failed actions | Refused replies | Tokens in / out |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let mut meetings = Vec::new();
    for (provider, scenario) in
        PROVIDERS.iter().flat_map(|p| [LISBON, PAPER_SHAPED, DEMO].map(|s| (p, s)))
    {
        for m in hold(program, scenario, provider, "per_speaker")? {
            let valid = if m.valid_plan { "yes" } else { "no" };
            println!(
                "| {} | `{provider}` | {} | {} | {valid} | {} of {} | {} of {} | {} / {} |",
                m.title, m.end, m.turns, m.failed, m.actions, m.refused, m.calls, m.input, m.output
            );
            meetings.push(m);
        }
    }
    let is_good =
        |m: &&Measured| m.valid_plan && (m.failed as f64) < MOST_FAILED * m.actions as f64;
    let good = meetings.iter().filter(is_good).count();
    println!(
        "\n{good} of {} meetings adopted a valid plan with under 5% failed actions.",
        meetings.len()
    );
    ensure!(good >= LEAST_ADOPTED, "fewer than {LEAST_ADOPTED} meetings did");
    Ok(())
}

/// Ollama counts no cached tokens, so a cache shows in the time that calls take.
fn layouts(program: &Program) -> Result<()> {
    println!(
        "\n| Layout | Calls | Tokens in | Seconds reading prompts | Seconds in all | Failed actions | Refused replies | Valid plans |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for layout in ["per_speaker", "shared"] {
        let mut meetings = hold(program, LISBON, "ollama", layout)?;
        meetings.extend(hold(program, PAPER_SHAPED, "ollama", layout)?);
        let sum = |part: fn(&Measured) -> u64| meetings.iter().map(part).sum::<u64>();
        println!(
            "| `{layout}` | {} | {} | {} | {} | {} of {} | {} | {} of {} |",
            sum(|m| m.calls),
            sum(|m| m.input),
            sum(|m| m.reading_ms) / 1000,
            sum(|m| m.duration_ms) / 1000,
            sum(|m| m.failed),
            sum(|m| m.actions),
            sum(|m| m.refused),
            sum(|m| m.valid_plan.into()),
            meetings.len(),
        );
    }
    Ok(())
}

fn decisions(program: &Program) -> Result<()> {
    println!(
        "\n| Seats | Agreed | Acts against the profile | Overridden | Results that break a veto or floor | Failed actions |"
    );
    println!("|---|---|---|---|---|---|");
    for agent in ["llm", "hybrid"] {
        let mut meetings = Vec::new();
        for scenario in DECISIONS {
            let mut run = program.run(scenario, "ollama");
            let settings = [
                &format!("agent={agent}"),
                "max_turns=none",
                "max_rounds=4",
                "prompt_layout=shared",
                "context_mode=fixed_turns",
                "fixed_turns_count=3",
            ];
            for line in Program::json_lines(
                run.args(settings.map(|setting| format!("--set=settings.{setting}"))),
            )? {
                meetings.extend(Program::json_lines(&mut program.command(&["show", id(&line)]))?);
            }
        }
        let items = |meeting: &Value, at: &str| {
            meeting.pointer(at).and_then(Value::as_array).cloned().unwrap_or_default()
        };
        let acts = |key: &str| {
            meetings
                .iter()
                .flat_map(|m| items(m, "/measures/people"))
                .filter_map(|p| p[key].as_u64())
                .sum::<u64>()
        };
        let events = |kind: &str| {
            meetings
                .iter()
                .flat_map(|m| items(m, "/events"))
                .filter(|event| event["kind"] == kind)
                .count()
        };
        let is_sold_out = |meeting: &&Value| {
            let at = meeting["final_proposal"].as_u64().map(|number| number as usize - 1);
            let loses = |p: &Value, at: usize| {
                p["over_time"][at][1] == true || p["utility"].as_f64() < p["reservation"].as_f64()
            };
            at.is_some_and(|at| {
                items(meeting, "/measures/people").iter().any(|person| loses(person, at))
            })
        };
        println!(
            "| `{agent}` | {} of {} | {} of {} | {} | {} | {} |",
            meetings.iter().filter(|meeting| meeting["measures"]["agreed"] == true).count(),
            meetings.len(),
            acts("against_profile"),
            acts("checked_acts"),
            events("overridden"),
            meetings.iter().filter(is_sold_out).count(),
            events("failed"),
        );
        ensure!(
            meetings.len() == DECISIONS.len() && meetings.iter().all(|m| m["status"] == "finished"),
            "a decision did not finish"
        );
    }
    Ok(())
}

/// Kills a meeting in mid-call, resumes it, stops the server and replays it.
fn resume(program: &mut Program) -> Result<()> {
    let listed = |program: &Program| Program::json_lines(&mut program.command(&["list"]));
    let earlier = listed(program)?.len();
    let mut run = program.run(LISBON, "ollama");
    let mut child = run.args(["--seed=1", "--quiet", "--set=settings.max_turns=6"]).spawn()?;
    let meeting = loop {
        std::thread::sleep(std::time::Duration::from_secs(2));
        ensure!(child.try_wait()?.is_none(), "the meeting ended before it could be killed");
        if let Some(row) =
            listed(program)?.get(earlier).filter(|row| row["turns"].as_u64() >= Some(3))
        {
            break id(row).to_owned();
        }
    };
    child.kill()?;
    child.wait()?;
    let before = Measured::of(program, &meeting, LISBON)?;
    Program::json_lines(&mut program.command(&["resume", &meeting]))?;
    let after = Measured::of(program, &meeting, LISBON)?;
    program.server = None;
    let replay =
        Program::json_lines(&mut program.command(&["replay", &meeting]))?.pop().unwrap_or_default();
    println!(
        "\nKilled in turn {} after {} calls; resumed to `{}` in turn {}, after {} calls. Replayed with \
         the server off: {} events, identical: {}.",
        before.turns,
        before.calls,
        after.end,
        after.turns,
        after.calls,
        replay["matching_events"],
        replay["identical"],
    );
    ensure!(
        after.end != "unfinished" && replay["identical"] == true,
        "it did not resume and replay"
    );
    Ok(())
}
