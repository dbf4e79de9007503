//! `check`: validates a scenario file, or an itinerary against it.

use std::path::Path;

use serde_json::{Value, json};
use tourmeet_runner::names::{count, list};
use tourmeet_runner::{Config, Itinerary, Matter, Offer, Participant, Proposal, Scenario, Study};

use crate::args::{Changes, Common};
use crate::terminal::{self, inert};
use crate::{Failure, render};

pub(crate) fn check(
    file: &Path,
    itinerary: Option<&Path>,
    changes: &Changes,
    config: &Config,
    common: &Common,
) -> Result<(), Failure> {
    let study = Study::load(file, &changes.options(true), config);
    let sized = study.and_then(|study| Ok((study.size()?, study)));
    let (size, study) = sized.inspect_err(|problems| {
        if common.json {
            terminal::print(&json!({"valid": false, "problems": problems.0}).to_string());
        }
    })?;
    super::tell_notices(study.notices());
    let scenarios = study.scenarios();
    match (itinerary, scenarios) {
        (Some(itinerary), [first, rest @ ..]) => {
            match first.matter() {
                Matter::Tour(_) => {}
                Matter::Decision(_) => {
                    let why = "is a decision, and an itinerary is checked against a tour";
                    return Err(Failure::Input(vec![format!("{}: {why}", file.display())]));
                }
            }
            if rest.iter().any(|other| other.constraints != first.constraints) {
                let why = "its scenarios differ in their constraints; give a file with just one";
                return Err(Failure::Input(vec![format!("{}: {why}", file.display())]));
            }
            return check_itinerary(first, itinerary, common);
        }
        _ if common.json => {
            let titles: Vec<&str> = scenarios.iter().map(|scenario| &*scenario.title).collect();
            terminal::print(
                &json!({"valid": true, "problems": [], "scenarios": titles}).to_string(),
            );
        }
        _ if study.experiment().is_some() => {
            terminal::print(&inert(&format!(
                "{} is valid: {}.",
                file.display(),
                count(size.meetings, "meeting")
            )));
            for (condition, meetings) in size.conditions {
                terminal::print(&format!("  {meetings} × {}", inert(&condition)));
            }
        }
        _ => {
            let found = count(scenarios.len(), "scenario");
            terminal::print(&inert(&format!("{} is valid: {found}.", file.display())));
            for scenario in scenarios {
                terminal::print(&format!("\n{}", render::scenario(scenario)));
            }
        }
    }
    Ok(())
}

/// For each person who has a profile: their name, their utility, and whether they veto the plan.
fn utilities_of<'a>(plan: &Itinerary, scenario: &'a Scenario) -> Vec<(&'a str, f64, bool)> {
    let offer = Offer::Tour(plan.clone());
    let people = scenario.participants.iter().zip(scenario.utilities().0);
    let profiled = people.filter_map(|(person, utility)| Some((person.name(), utility?)));
    profiled.map(|(name, utility)| (name, utility.of(&offer), utility.vetoes(&offer))).collect()
}

fn check_itinerary(scenario: &Scenario, path: &Path, common: &Common) -> Result<(), Failure> {
    let plan = scenario.load_itinerary(path)?;
    let constraints = &scenario.constraints;
    let violations = plan.violations(constraints);
    let total = plan.total_cost(constraints);
    let unknown = plan.stops.iter().filter(|stop| constraints.verified_place(stop).is_none());
    let unknown = list(unknown.map(|stop| &stop.name));
    if constraints.places.is_some() && !unknown.is_empty() {
        terminal::tell(
            "note",
            &format!("not in the catalogue, so hours and prices are unchecked: {unknown}"),
        );
    }
    let utilities = utilities_of(&plan, scenario);
    if common.json {
        let place = |stop| constraints.verified_place(stop).map(|place| &place.name);
        let cost_of = |person: &Participant| {
            let bill = plan.bill(constraints.traveller(person.name()), constraints);
            (person.name().to_owned(), bill.total().approximate())
        };
        let result = json!({
            "violations": violations,
            "places": plan.stops.iter().map(place).collect::<Vec<_>>(),
            "total_cost": total.approximate(),
            "costs": scenario.participants.iter().map(cost_of).collect::<Value>(),
            "utilities": utilities.iter().map(|(name, utility, _)| (*name, *utility)).collect::<Value>(),
            "vetoed_by": utilities.iter().filter(|(.., vetoes)| *vetoes).map(|(name, ..)| *name).collect::<Value>(),
            "total_is_minimum": constraints.is_total_minimum(&plan),
            "to_confirm": constraints.to_confirm(&plan),
            "currency": total.currency,
            "ends_at": plan.ends_at().map(|time| time.to_string()),
        });
        terminal::print(&result.to_string());
    } else {
        terminal::print(&format!("{}\n", render::timetable(&plan, constraints)));
        let each = utilities.iter().map(|(name, utility, vetoes)| {
            format!("{name} {utility:.2}{}", if *vetoes { " (vetoed)" } else { "" })
        });
        if !utilities.is_empty() {
            terminal::print(&inert(&format!("Utility: {}.", each.collect::<Vec<_>>().join(", "))));
        }
        for violation in &violations {
            terminal::print(&format!("{}: {}", violation.code, inert(&violation.message)));
        }
        if violations.is_empty() {
            terminal::print("The itinerary meets every constraint.");
        }
    }
    if violations.is_empty() { Ok(()) } else { Err(Failure::Outcome(Vec::new())) }
}
