//! Runs a recommender that is a program.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use serde_json::Value;
use tourmeet_config::Program;

const LARGEST_OUTPUT_MB: u64 = 16;
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// So many of the last lines of standard error are quoted when a program fails.
const LINES_QUOTED: usize = 3;

/// Gives the program `input`, and returns what it printed.
pub(super) fn run(program: &Program, input: &Value) -> Result<String, String> {
    let name = &program.command[0];
    let (status, printed, complaint) =
        run_with_files(program, input).map_err(|error| format!("{name}: {error}"))?;
    if status.success() {
        return Ok(printed);
    }
    let lines: Vec<&str> = complaint.lines().collect();
    let last_lines = lines[lines.len().saturating_sub(LINES_QUOTED)..].join(" ");
    Err(format!("{name} ended with {status}. {last_lines}"))
}

/// Files stand in for pipes, so that a program which never reads its input cannot block us.
fn run_with_files(program: &Program, input: &Value) -> io::Result<(ExitStatus, String, String)> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input.to_string().as_bytes())?;
    stdin.rewind()?;
    let outputs = [tempfile::tempfile()?, tempfile::tempfile()?];
    let mut child = Command::new(&program.command[0])
        .args(&program.command[1..])
        .current_dir(&program.folder)
        .stdin(stdin)
        .stdout(outputs[0].try_clone()?)
        .stderr(outputs[1].try_clone()?)
        .spawn()?;
    let status = wait(&mut child, program.timeout, &outputs).inspect_err(|_| {
        let _ = child.kill().and_then(|()| child.wait());
    })?;
    let [printed, complaint] = outputs.map(text_of);
    Ok((status, printed?, complaint?))
}

fn wait(child: &mut Child, timeout: Duration, outputs: &[File]) -> io::Result<ExitStatus> {
    let started = Instant::now();
    loop {
        let status = child.try_wait()?;
        for output in outputs {
            if output.metadata()?.len() > LARGEST_OUTPUT_MB << 20 {
                let why = format!("it printed over {LARGEST_OUTPUT_MB} MB; print only the plan");
                return Err(io::Error::other(why));
            }
        }
        if let Some(status) = status {
            return Ok(status);
        }
        if started.elapsed() > timeout {
            let seconds = timeout.as_secs_f64();
            let why = format!("it took over {seconds} seconds; raise its `timeout` in your config");
            return Err(io::Error::other(why));
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

fn text_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}
