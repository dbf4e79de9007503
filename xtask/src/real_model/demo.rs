//! The demo, played by SmolLM3-3B on llama.cpp.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::program::Program;
use crate::llama_cpp::{CONTEXT_OF_A_SLOT, MODEL, Server, WEIGHTS};

/// Fails unless a plan is adopted, all its stops are verified, and the meeting replays.
pub(super) fn hold(program: &mut Program) -> Result<()> {
    let server = Server::start()?;
    program.use_server_at(server.address);
    let context = format!("--set=settings.max_context_length={CONTEXT_OF_A_SLOT}");
    let settings = ["--set=settings.temperature=0.6", "--set=settings.max_turns=30", &context];
    let mut demo = program.command(&["demo", "--model", MODEL]);
    crate::run(demo.args(settings))?;
    drop(server);

    let ask = |arguments: &[&str]| -> Result<Value> {
        Program::json_lines(&mut program.command(arguments))?.pop().context("no answer came")
    };
    let row = ask(&["list"])?;
    let id = super::id(&row);
    let meeting = ask(&["show", id])?;
    let adopted = meeting["final_proposal"].as_u64().context("no plan was adopted")?;
    let events = meeting["events"].as_array().into_iter().flatten();
    let mut proposals = events.map(|event| &event["tabled"]);
    let plan = proposals.find(|tabled| tabled["number"] == adopted).context("no such proposal")?;
    let stops = plan["proposal"]["stops"].as_array().context("it has no stops")?;
    let verified = stops.iter().filter(|stop| stop["place"].is_string()).count();
    println!(
        "\n{WEIGHTS} at Q4_0: `{}` after {} turns, {} calls and {} seconds. {verified} of the {} \
         stops of the adopted plan are verified.",
        meeting["end_reason"].as_str().unwrap_or_default(),
        meeting["turns"],
        meeting["model_calls"],
        meeting["duration_ms"].as_u64().unwrap_or_default() / 1000,
        stops.len(),
    );
    ensure!(verified == stops.len(), "some stops are not verified");
    ensure!(ask(&["replay", id])?["identical"] == true, "the meeting does not replay");
    Ok(())
}

/// Keeps the model running, for meetings of one's own.
pub(super) fn serve() -> Result<()> {
    let mut server = Server::start()?;
    println!("{WEIGHTS} is running until Ctrl-C. In another terminal:\n");
    println!("export LLAMACPP_BASE_URL=http://{}/v1", server.address);
    println!("tourmeet demo --model {MODEL} --set settings.max_context_length={CONTEXT_OF_A_SLOT}");
    server.wait()
}
