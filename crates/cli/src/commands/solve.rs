use std::path::Path;

use tourmeet_runner::{Config, Scenario, Study};

use crate::args::{Changes, Common};
use crate::{Failure, render, terminal};

pub(crate) fn solve(
    file: &Path,
    changes: &Changes,
    config: &Config,
    common: &Common,
) -> Result<(), Failure> {
    let study = Study::load(file, &changes.options(true), config)?;
    super::tell_notices(study.notices());
    for (index, scenario) in study.scenarios().iter().enumerate() {
        let (Some(decision), Some(solved)) = (&scenario.decision, scenario.solve()) else {
            return Err(Failure::Input(vec![format!("{}: {}", file.display(), why_not(scenario))]));
        };
        let gap = if index > 0 { "\n" } else { "" };
        terminal::print(&match common.json {
            true => render::solution_json(scenario, decision, solved).to_string(),
            false => format!("{gap}{}", render::solution(scenario, decision, solved)),
        });
    }
    Ok(())
}

fn why_not(scenario: &Scenario) -> String {
    match scenario.decision {
        None => {
            "has no `issues`, so it is a tour; `tourmeet init decision` writes a decision".into()
        }
        Some(_) => {
            format!("solving needs everyone's `profile`; add one for {}", scenario.unprofiled())
        }
    }
}
