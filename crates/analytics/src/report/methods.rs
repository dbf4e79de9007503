//! How a report's figures were worked out, and from which versions and seeds.

use std::collections::BTreeSet;

use tourmeet_core::names;

use super::{Report, Sources};
use crate::Result;
use crate::aggregate::distinct;

const INTERVALS: &str = "Intervals are 95% intervals over those units. A mean has a t interval with a \
    jackknife standard error. A rate has a Clopper-Pearson interval for the number of independent \
    observations that its units are worth, after Korn and Graubard (1998).";
const DIFFERENCES: &str = "A difference is between the means of the units. Its interval and its p-value \
    are from one t-test, which is paired where the conditions share their units and is otherwise Welch's. \
    A main effect is averaged over the other factors, and an interaction is a difference of two \
    differences. Holm's correction is applied within each metric, and not across metrics. The findings \
    give the corrected p-value, beside the uncorrected interval.";
const MOST_SEEDS_LISTED: usize = 20;

pub(super) fn of(report: &Report, sources: &Sources) -> Result<Vec<String>> {
    let finished = || sources.listing.entries.iter().filter(|entry| entry.finished().is_some());
    let meetings = finished().map(|entry| entry.meeting).collect::<BTreeSet<_>>().len();
    let scenarios = finished().map(|entry| entry.scenario).collect::<BTreeSet<_>>().len();
    let unit = if sources.grouping.cells.iter().any(|cell| cell.has_one_scenario) {
        "Where a condition has only one scenario, the unit of analysis is the meeting, and its figures say \
         nothing of other scenarios. Elsewhere the unit is the scenario."
    } else {
        "The unit of analysis is the scenario, since the meetings and the people of one are not independent."
    };
    let counts = format!(
        "{} of {}",
        names::count(meetings, "finished meeting"),
        names::count(scenarios, "scenario")
    );
    let mut methods = vec![format!("The figures are from {counts}. {unit} {INTERVALS}")];
    let has_differences =
        report.comparisons.len() + report.seat_comparisons.len() + report.label_effects.len() > 0;
    methods.extend(has_differences.then(|| DIFFERENCES.into()));
    if report.conditions.iter().all(|condition| condition.utility.n == 0) {
        methods.push(
            "Utility, welfare and Gini are not reported, since they need a plan and profiles."
                .into(),
        );
    }
    let seeds: BTreeSet<i64> =
        finished().filter_map(|entry| Some(entry.finished()?.seed)).collect();
    let mut listed: Vec<String> =
        seeds.iter().take(MOST_SEEDS_LISTED).map(i64::to_string).collect();
    listed.extend(
        (seeds.len() > listed.len()).then(|| format!("{} more", seeds.len() - MOST_SEEDS_LISTED)),
    );
    let versions = |part: &str| {
        let all = report.versions.iter().filter(|one| one.part == part).map(|one| &one.version);
        names::list(all.collect::<BTreeSet<_>>())
    };
    let facts = [
        ("This report is by tourmeet", env!("CARGO_PKG_VERSION").to_owned()),
        (
            "The meetings were held by version",
            names::list(distinct(&sources.outcomes.versions, "program")?),
        ),
        ("Seeds:", names::list(listed)),
        ("Engine:", versions("engine")),
        ("Checker:", versions("checker")),
        ("Rule-based seats:", versions("rules")),
        (
            "Prompts:",
            Some(versions("prompts"))
                .filter(|all| !all.is_empty())
                .unwrap_or("none were sent".into()),
        ),
        ("Models, as their servers named them:", versions("served_model")),
    ];
    let facts = facts.iter().filter(|(_, value)| !value.is_empty());
    methods
        .push(facts.map(|(name, value)| format!("{name} {value}.")).collect::<Vec<_>>().join(" "));
    Ok(methods)
}
