//! `solve`: shows the frontier and the optima of a decision.

use std::path::Path;

use tourmeet_runner::{Config, Matter, Scenario, Study};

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
            return Err(Failure::Input(vec![format!(
                "{}: {}",
                file.display(),
                why_unsolvable(scenario)
            )]));
        };
        let gap = if index > 0 { "\n" } else { "" };
        terminal::print(&if common.json {
            render::solution_json(scenario, decision, solved).to_string()
        } else {
            format!("{gap}{}", render::solution(scenario, decision, solved))
        });
    }
    Ok(())
}

fn why_unsolvable(scenario: &Scenario) -> String {
    match scenario.matter() {
        Matter::Tour(_) => {
            "has no `issues`, so it is a tour; `tourmeet init decision` writes a decision".into()
        }
        Matter::Decision(_) => {
            format!("solving needs everyone's `profile`; add one for {}", scenario.unprofiled())
        }
    }
}
