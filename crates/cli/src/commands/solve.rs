//! `solve`: shows the best days of a tour, or the best outcomes of a decision.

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
        let solution = solution(scenario, common.json)
            .map_err(|why| Failure::Input(vec![format!("{}: {why}", file.display())]))?;
        let gap = if index > 0 && !common.json { "\n" } else { "" };
        terminal::print(&format!("{gap}{solution}"));
    }
    Ok(())
}

/// A scenario's solution as text or as JSON, or else why it has none.
fn solution(scenario: &Scenario, as_json: bool) -> Result<String, String> {
    let lacks_profiles =
        || format!("solving needs everyone's `profile`; add one for {}", scenario.unprofiled());
    Ok(match scenario.matter() {
        Matter::Tour(constraints) if constraints.places.is_none() => {
            return Err("solving a tour needs a catalogue; name one in `places`".into());
        }
        Matter::Tour(_) => {
            let best = scenario.best_tours().ok_or_else(lacks_profiles)?;
            if as_json {
                render::tour_solution_json(scenario, best).to_string()
            } else {
                render::tour_solution(scenario, best)
            }
        }
        Matter::Decision(decision) => {
            let solved = scenario.solve().ok_or_else(lacks_profiles)?;
            if as_json {
                render::solution_json(scenario, &decision, solved).to_string()
            } else {
                render::solution(scenario, &decision, solved)
            }
        }
    })
}
