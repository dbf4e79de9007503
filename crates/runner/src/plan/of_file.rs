//! Lists the meetings of a file of scenarios, or of an experiment.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tourmeet_scenario::{self as scenario, ScenarioFile};
use tourmeet_store::{Condition, Experiment, ExperimentFile};

use super::{Group, Plan, Repeats, Setup};
use crate::Scenario;

impl Plan {
    pub(crate) fn of_file(file: &ScenarioFile, seed: Option<i64>, repeat: Option<u32>) -> Plan {
        let design = file.design.as_ref();
        let seed = seed.or(design.map(|d| d.seed)).unwrap_or(0);
        let count = repeat.or(design.map(|d| d.repeat)).unwrap_or(1);
        let mut groups = Vec::new();
        let mut positions = BTreeMap::new();
        let mut members_of = Vec::new();
        for (at, scenario) in file.scenarios.iter().enumerate() {
            let rotates = design.is_some_and(|design| design.rotate_seats);
            let member = |rotation: usize| {
                let setup = Setup::new(rotated(scenario, rotation));
                let unit = design.map_or(&setup.scenario_id, |design| &design.units[at]).clone();
                // Two conditions share a meeting if what they differ in has no effect on it.
                let position = *positions.entry(setup.setup_id.clone()).or_insert_with(|| {
                    let unit = unit.clone();
                    let numbers = (0..count).step_by(1);
                    let rotation = rotation as u32;
                    groups.push(Group::Repeats(Repeats {
                        setup,
                        unit,
                        seed,
                        numbers,
                        rotation,
                        salt: None,
                    }));
                    groups.len() - 1
                });
                (position, unit)
            };
            let rotations = if rotates { scenario.participants.len() } else { 1 };
            members_of.push((0..rotations).map(member).collect::<Vec<_>>());
        }
        let conditions = || design.into_iter().flat_map(|design| &design.conditions);
        let experiment = design.map(|design| Experiment {
            name: design.name.clone(),
            title: design.title.clone(),
            design: scenario::id(&serde_json::json!([
                design.source,
                BTreeSet::from_iter(&design.units),
                seed,
                count
            ])),
            file: ExperimentFile {
                name: design.file_name.clone(),
                text: design.text.clone(),
                flags: [
                    &design.flags[..],
                    &[format!("--seed={seed}"), format!("--repeat={count}")],
                ]
                .concat(),
            },
            conditions: conditions()
                .map(|(factors, _)| Condition { factors: factors.clone() })
                .collect(),
        });
        let members = conditions().map(|(_, range)| members_of[range.clone()].concat()).collect();
        Plan { experiment, members, ..Plan::of(groups) }.with_unique_ids(Scenario::has_guests)
    }
}

fn rotated(scenario: &Arc<Scenario>, seats: usize) -> Arc<Scenario> {
    if seats == 0 { scenario.clone() } else { Arc::new(scenario.rotated(seats)) }
}
