//! A small study, from `generate` through `judge` to `report`.

use anyhow::{Result, ensure};

use super::program::Program;
use crate::ollama::MODEL;

const STUDY: &str = "scenarios = 'scenarios.json'
settings = { prompt_layout = 'shared', enable_post_eval = false }
factors.voting_rule = ['majority', 'least_misery']";

pub(super) fn run(program: &Program) -> Result<()> {
    let (file, model) = (program.folder.join("study.toml"), format!("--model=ollama/{MODEL}"));
    std::fs::write(&file, STUDY)?;
    let step =
        |arguments: &[&str]| crate::run(program.command(arguments).current_dir(&program.folder));
    step(&["generate", "--count=2", "--people=2", &model, "--max-context-length=8192"])?;
    crate::run(
        program
            .run(&file.to_string_lossy(), "ollama")
            .args(["--concurrency=1", "--set=settings.max_turns=4"]),
    )?;
    step(&[
        "judge",
        "--experiment=study",
        "--transcripts",
        "--concurrency=1",
        &model,
        "--max-context-length=8192",
    ])?;
    step(&["report", "--output=report.html"])?;
    step(&["report", "--format=markdown"])?;
    let report = Program::json_lines(&mut program.command(&["report"]))?.pop().unwrap_or_default();
    ensure!(
        [0, 1].iter().all(|at| report["conditions"][at]["finished"] == 2),
        "a meeting did not finish"
    );
    Ok(())
}
