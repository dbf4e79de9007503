//! What a decision's best outcome gives up, and how firmly it is the best.

use serde_json::{Value, json};
use tourmeet_runner::names::{list, shorten};
use tourmeet_runner::{Attribute, Decision, Outcome, Scenario, Sensitivity, Solved, cared_for};

use crate::kinds::choices_json;
use crate::layout::{section, wrap};

const MOST_RIVALS: usize = 6;

/// The attributes that anyone cares about, or that anything is required of.
pub(crate) fn attributes_in_play(decision: &Decision, solved: &Solved) -> Vec<Attribute> {
    let profiles = || solved.people.iter().map(|person| &person.profile);
    let cared = profiles()
        .flat_map(|profile| profile.cares.keys())
        .filter_map(|key| Some(cared_for(key, decision)?.0.name));
    let required = profiles().flat_map(|profile| &profile.require).chain(&decision.require);
    let names: Vec<String> = cared.chain(required.map(|one| one.attribute.clone())).collect();
    let is_shown =
        |attribute: &Attribute| names.contains(&attribute.name) && attribute.name != "cost";
    decision.all_attributes().into_iter().filter(is_shown).collect()
}

/// An outcome's value for an attribute. If several issues have it, their values are joined by "+".
pub(crate) fn value_of(attribute: &Attribute, outcome: &Outcome, decision: &Decision) -> String {
    let issues = decision.issues_with(&attribute.name);
    let values = outcome.terms().filter(|term| issues.contains(&term.issue)).map(|term| {
        decision
            .value(term, &attribute.name)
            .map_or("unknown".into(), |value| attribute.show(&value))
    });
    values.collect::<Vec<_>>().join(" + ")
}

/// The options that `outcome` has and `answer` lacks.
fn changes(outcome: &Outcome, answer: &Outcome, decision: &Decision) -> String {
    list(outcome.terms().filter(|term| !answer.has(*term)).map(|term| decision.spoken_name(term)))
}

/// Sets the other Pareto-optimal outcomes, from the one with most welfare, against the best.
pub(crate) fn rivals(
    scenario: &Scenario,
    decision: &Decision,
    solved: &Solved,
    answer: &Outcome,
) -> Option<String> {
    let attributes = attributes_in_play(decision, solved);
    let welfare =
        |outcome: &Outcome| solved.people.iter().map(|person| person.utility(outcome)).sum::<f64>();
    let mut rivals: Vec<&Outcome> =
        solved.solution.frontier().filter(|outcome| *outcome != answer).collect();
    rivals.sort_by(|a, b| welfare(b).total_cmp(&welfare(a)));
    let row = |rival: &&Outcome| {
        let difference = |attribute: &Attribute| {
            let [new, old] = [rival, answer].map(|outcome| value_of(attribute, outcome, decision));
            (new != old).then(|| format!("{} {new} for {old}", attribute.name))
        };
        let differences: Vec<String> = attributes.iter().filter_map(difference).collect();
        let who = |sign: f64| {
            let people = scenario.participants.iter().zip(&solved.people);
            list(
                people
                    .filter(|(_, one)| sign * (one.utility(rival) - one.utility(answer)) > 1e-9)
                    .map(|(person, _)| person.name()),
            )
        };
        vec![changes(rival, answer, decision), differences.join("; "), who(1.0), who(-1.0)]
    };
    let rows: Vec<Vec<String>> = rivals.iter().take(MOST_RIVALS).map(row).collect();
    let header = ["Instead", "What it trades", "Better for", "Worse for"].map(String::from);
    (!attributes.is_empty() && !rows.is_empty())
        .then(|| section("Trade-offs against the most welfare", &header, &rows))
}

pub(crate) fn firmness(scenario: &Scenario, decision: &Decision, answer: &Outcome) -> String {
    let Some(all) = scenario.sensitivities() else {
        return "\nThe decision is too large to try other weights.".into();
    };
    let end = |end: &Option<(f64, Option<Outcome>)>| match end {
        Some((value, Some(outcome))) => {
            format!("{value:.2}: {}", shorten(&changes(outcome, answer, decision), 60))
        }
        Some((value, None)) => format!("{value:.2}: nothing is feasible"),
        None => "-".into(),
    };
    let matters = |one: &&Sensitivity| one.below.is_some() || one.above.is_some();
    let row = |one: &Sensitivity| {
        let name = scenario.participants[one.person].name();
        vec![
            name.into(),
            one.weight.clone(),
            format!("{:.2}", one.value),
            end(&one.below),
            end(&one.above),
        ]
    };
    let rows: Vec<Vec<String>> = all.iter().filter(matters).map(row).collect();
    let header = ["Person", "Weight", "Now", "Changes below", "Changes above"].map(String::from);
    match (rows.len(), all.len()) {
        (_, 0) => String::new(),
        (0, _) => "\nNo one weight changes which outcome has the most welfare.".into(),
        (shown, of) => {
            let rest = if shown < of { " No other weight changes it." } else { "" };
            let note = wrap(
                &format!(
                    "One weight moves at a time, and the options that then give the most welfare are named.{rest}"
                ),
                " ",
            );
            format!(
                "{}\n{note}",
                section("How far a weight can move before the answer changes", &header, &rows)
            )
        }
    }
}

pub(crate) fn sensitivities_json(scenario: &Scenario, decision: &Decision) -> Value {
    let end = |end: &Option<(f64, Option<Outcome>)>| {
        let (value, outcome) = end.as_ref()?;
        Some(
            json!({"value": value, "outcome": outcome.as_ref().map(|outcome| choices_json(outcome, decision))}),
        )
    };
    let one = |one: &Sensitivity| {
        let person = scenario.participants[one.person].name();
        json!({"person": person, "weight": one.weight, "value": one.value, "below": end(&one.below), "above": end(&one.above)})
    };
    scenario.sensitivities().map_or(Value::Null, |all| all.iter().map(one).collect())
}
