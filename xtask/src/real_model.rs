//! Holds meetings on a real model through both adapters, and reports what the log says.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::ollama::{MODEL, Server, WEIGHTS};
use crate::{cargo, run as execute};

const SCENARIOS: [&str; 3] =
    ["fixtures/lisbon.toml", "fixtures/meetings.json", "crates/runner/scenarios/demo.toml"];
/// `llamacpp` is the OpenAI-compatible adapter, here pointed at Ollama's `/v1`.
const PROVIDERS: [&str; 2] = ["ollama", "llamacpp"];
/// What suits a model this small on a CPU.
const SETTINGS: [&str; 6] = [
    "max_turns=12",
    "max_steps=2",
    "max_stops=4",
    "max_context_length=8192",
    "max_message_length=240",
    "temperature=0.7",
];
const LEAST_ADOPTED: usize = 5;
const MOST_FAILED: f64 = 0.05;

struct Program {
    binary: PathBuf,
    folder: PathBuf,
    server: Server,
}

impl Program {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(arguments).arg("--db").arg(self.folder.join("meetings.db"));
        command.env("OLLAMA_HOST", self.server.address.to_string());
        command.env("LLAMACPP_BASE_URL", format!("http://{}/v1", self.server.address));
        command.stderr(Stdio::inherit());
        command
    }

    fn json_lines(command: &mut Command) -> Result<Vec<Value>> {
        let output = String::from_utf8(command.arg("--json").output()?.stdout)?;
        output.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
    }
}

pub(crate) fn run(flags: &[String]) -> Result<()> {
    execute(&mut cargo("build --package tourmeet-cli"))?;
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or("target".into(), PathBuf::from);
    let cache = std::path::absolute(target.join("real-model"))?;
    let folder = cache.join("run");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    let binary = fs::copy(target.join("debug/tourmeet"), folder.join("tourmeet"))
        .map(|_| folder.join("tourmeet"))?;
    let program = Program { binary, folder, server: Server::start(&cache)? };
    println!("{WEIGHTS}, q8_0\n");
    println!(
        "| Scenario | Provider | End | Turns | Valid plan | Failed actions | Refused replies | Tokens in / out | Seconds |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let mut meetings = Vec::new();
    for (provider, scenario) in PROVIDERS.iter().flat_map(|p| SCENARIOS.map(|s| (p, s))) {
        let mut run =
            program.command(&["run", scenario, "--model", &format!("{provider}/{MODEL}")]);
        run.args(SETTINGS.map(|setting| format!("--set=settings.{setting}"))).args(flags);
        for line in Program::json_lines(&mut run)? {
            meetings.push(measure(
                &program,
                line["meeting_id"].as_str().unwrap_or_default(),
                provider,
                scenario,
            )?);
        }
    }
    conclude(&meetings, &program.folder)
}

struct Measured {
    valid_plan: bool,
    actions: usize,
    failed: usize,
}

fn measure(program: &Program, id: &str, provider: &str, scenario: &str) -> Result<Measured> {
    let transcript = program.command(&["show", id]).output()?.stdout;
    fs::write(program.folder.join(format!("{id}.txt")), transcript)?;
    let meeting =
        Program::json_lines(&mut program.command(&["show", id]))?.pop().unwrap_or_default();
    let events = meeting["events"].as_array().cloned().unwrap_or_default();
    let count = |holds: &dyn Fn(&Value) -> bool| events.iter().filter(|event| holds(event)).count();
    let failed = count(&|event| event["kind"] == "failed");
    // A proposal that fails was counted when it was announced.
    let actions = count(&|event| event["kind"] == "acted" || event["kind"] == "answered")
        + count(&|event| event["kind"] == "invited" && event["fallback"] == false)
        + count(&|event| event["kind"] == "failed" && event["task"] != "proposal");
    let adopted = |event: &&Value| {
        event["kind"] == "vote_opened" && event["tabled"]["number"] == meeting["final_proposal"]
    };
    let valid_plan = match events.iter().find(adopted) {
        Some(event) => passes_check(program, scenario, &event["tabled"]["proposal"])?,
        None => false,
    };
    println!(
        "| {} | {provider} | {} | {} | {} | {failed} of {actions} | {} of {} | {} / {} | {} |",
        meeting["title"].as_str().unwrap_or_default(),
        meeting["end_reason"].as_str().unwrap_or("failed"),
        meeting["turns"],
        if valid_plan { "yes" } else { "no" },
        count(&|event| event["kind"] == "refused"),
        meeting["model_calls"],
        meeting["tokens"]["input"],
        meeting["tokens"]["output"],
        meeting["duration_ms"].as_u64().unwrap_or_default() / 1000,
    );
    Ok(Measured { valid_plan, actions, failed })
}

/// Writes the plan as a user would, and has `check` read it afresh.
fn passes_check(program: &Program, scenario: &str, plan: &Value) -> Result<bool> {
    let mut stops = plan["stops"].as_array().cloned().unwrap_or_default();
    for stop in &mut stops {
        let minutes = stop["start_time"].as_u64().unwrap_or_default();
        stop["start_time"] = json!(format!("{:02}:{:02}", minutes / 60 % 24, minutes % 60));
        for key in ["cost", "transport_cost"] {
            let part = |name: &str| stop[key][name].as_str().unwrap_or_default().to_owned();
            stop[key] = json!(format!("{} {}", part("amount"), part("currency")));
        }
    }
    let file = program.folder.join("plan.json");
    fs::write(&file, json!(stops).to_string())?;
    Ok(program.command(&["check", scenario, "--itinerary"]).arg(file).output()?.status.success())
}

fn conclude(meetings: &[Measured], folder: &Path) -> Result<()> {
    let is_good =
        |m: &&Measured| m.valid_plan && (m.failed as f64) < MOST_FAILED * m.actions as f64;
    let good = meetings.iter().filter(is_good).count();
    let (failed, actions) =
        meetings.iter().fold((0, 0), |sum, m| (sum.0 + m.failed, sum.1 + m.actions));
    println!(
        "\n{good} of {} meetings adopted a valid plan with under 5% failed actions. In all, {failed} \
         of {actions} actions failed.\nTranscripts and database: {}",
        meetings.len(),
        folder.display()
    );
    ensure!(good >= LEAST_ADOPTED, "fewer than {LEAST_ADOPTED} meetings did");
    ensure!((failed as f64) < MOST_FAILED * actions as f64, "5% or more of all actions failed");
    Ok(())
}
