//! The figures of one stored meeting.

use std::fs;

use anyhow::Result;
use serde_json::{Value, json};

use super::Program;

pub(super) struct Measured {
    pub title: String,
    pub end: String,
    pub turns: u64,
    pub valid_plan: bool,
    pub actions: u64,
    pub failed: u64,
    pub calls: u64,
    pub refused: u64,
    pub input: u64,
    pub output: u64,
    pub reading_ms: u64,
    pub duration_ms: u64,
}

impl Measured {
    /// Also writes out its transcript.
    pub(super) fn of(program: &Program, id: &str, scenario: &str) -> Result<Self> {
        fs::write(
            program.folder.join(format!("{id}.txt")),
            program.command(&["show", id]).output()?.stdout,
        )?;
        let meeting =
            Program::json_lines(&mut program.command(&["show", id]))?.pop().unwrap_or_default();
        let events = meeting["events"].as_array().cloned().unwrap_or_default();
        let count = |holds: &dyn Fn(&Value) -> bool| {
            events.iter().filter(|event| holds(event)).count() as u64
        };
        let number = |value: &Value| value.as_u64().unwrap_or_default();
        let is_adopted = |e: &&Value| {
            e["kind"] == "vote_opened" && e["tabled"]["number"] == meeting["final_proposal"]
        };
        let plan = events.iter().find(is_adopted).map(|event| &event["tabled"]["proposal"]);
        Ok(Self {
            title: meeting["title"].as_str().unwrap_or_default().into(),
            end: meeting["end_reason"].as_str().unwrap_or("unfinished").into(),
            turns: number(&meeting["turns"]),
            valid_plan: plan.map_or(Ok(false), |plan| passes_check(program, scenario, plan))?,
            // A proposal that fails was counted when it was announced.
            actions: count(&|event| event["kind"] == "acted" || event["kind"] == "answered")
                + count(&|event| event["kind"] == "invited" && event["fallback"] == false)
                + count(&|event| event["kind"] == "failed" && event["task"] != "proposal"),
            failed: count(&|event| event["kind"] == "failed"),
            calls: number(&meeting["model_calls"]),
            refused: count(&|event| event["kind"] == "refused"),
            input: number(&meeting["tokens"]["input"]),
            output: number(&meeting["tokens"]["output"]),
            reading_ms: number(&meeting["tokens"]["reading_ms"]),
            duration_ms: number(&meeting["duration_ms"]),
        })
    }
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
    Ok(program
        .command(&["check", scenario])
        .arg("--itinerary")
        .arg(file)
        .output()?
        .status
        .success())
}
