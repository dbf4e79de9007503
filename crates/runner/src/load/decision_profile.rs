//! What a `profile` says of a decision's options: as a table, or as traits.

use std::collections::BTreeMap;

use tourmeet_core::names;
use tourmeet_decision::{Alternative, Decision, Issue};
use tourmeet_utility::Profile;

use crate::document::{Field, Table};

const TRAITS: [&str; 4] = ["economy", "comfort", "risk_aversion", "likes"];

pub(super) fn read_table(table: &Table, decision: &Decision, profile: &mut Profile) {
    let (weights, values) = (table.get("weights"), table.get("values"));
    let Some(values) = values else {
        weights.iter().for_each(|weights| {
            weights.fault("needs `values` beside it, for each issue's options")
        });
        return notice_idle_traits(table, decision);
    };
    for field in TRAITS.iter().filter_map(|key| table.get(key)) {
        field.fault("is a trait, and this profile has `values`; use one form or the other");
    }
    for (issue, field) in by_issue(&values, decision) {
        profile
            .values
            .insert(issue.name.clone(), options(issue, &field, decision, &profile.vetoes));
    }
    let Some(weights) = weights else {
        notice_omitted(&values, decision, &profile.values);
        profile.weights = profile.values.keys().map(|issue| (issue.clone(), 1.0)).collect();
        return;
    };
    for (issue, field) in by_issue(&weights, decision) {
        let weight = field.number(0.0..=1e6).unwrap_or(1.0);
        if weight > 0.0 && !profile.values.contains_key(&issue.name) {
            field.fault(format!("has no `values`; give one for each option of {}", issue.name));
        }
        profile.weights.insert(issue.name.clone(), weight);
    }
    notice_omitted(&weights, decision, &profile.weights);
    let unweighted =
        names::list(profile.values.keys().filter(|issue| !profile.weights.contains_key(*issue)));
    if !unweighted.is_empty() {
        weights.fault(format!("has none for {unweighted}; give one, or 0"));
    } else if profile.weights.values().all(|weight| *weight == 0.0) {
        weights.fault("are all 0; give some issue a weight");
    }
}

fn notice_omitted<T>(field: &Field, decision: &Decision, given: &BTreeMap<String, T>) {
    let issues = decision.issues.iter().map(|issue| &issue.name);
    let omitted = names::list(issues.filter(|issue| !given.contains_key(*issue)));
    if !omitted.is_empty() {
        field.notice(format!("leaves out {omitted}, which will not matter to this person; give a weight of 0 if that is meant"));
    }
}

fn notice_idle_traits(table: &Table, decision: &Decision) {
    let any =
        |has: fn(&Alternative) -> bool| decision.terms().any(|term| has(decision.option(term)));
    for (key, attribute, is_given) in [
        ("economy", "cost", any(|option| !option.cost.is_zero())),
        ("comfort", "comfort", any(|option| option.comfort != 0.0)),
        ("risk_aversion", "risk", any(|option| option.risk != 0.0)),
    ] {
        if let Some(field) = table.get(key).filter(|_| !is_given) {
            field.notice(format!("has no effect, since no option has a `{attribute}`"));
        }
    }
}

fn by_issue<'a, 'd>(table: &Field<'a>, decision: &'d Decision) -> Vec<(&'d Issue, Field<'a>)> {
    let known: Vec<&str> = decision.issues.iter().map(|issue| &*issue.name).collect();
    let mut found: Vec<(&Issue, Field)> = Vec::new();
    for (typed, field) in table.pairs() {
        match names::choose(typed, &known, "an issue").map(|at| &decision.issues[at]) {
            Ok(issue) if found.iter().any(|(earlier, _)| earlier.name == issue.name) => {
                field.fault("is given twice; keep one")
            }
            Ok(issue) => found.push((issue, field)),
            Err(error) => field.fault(error),
        }
    }
    found
}

/// An option that is left out would silently be worth nothing, so only a vetoed one may be.
fn options(
    issue: &Issue,
    table: &Field,
    decision: &Decision,
    vetoes: &[String],
) -> BTreeMap<String, f64> {
    let mut values = BTreeMap::new();
    for (typed, field) in table.pairs() {
        let option = issue.choose(typed).map_err(|error| field.fault(error)).ok();
        let value = field.number(0.0..=1.0).unwrap_or_default();
        if option.is_some_and(|at| {
            values.insert(issue.options[usize::from(at)].name.clone(), value).is_some()
        }) {
            field.fault("is given twice; keep one");
        }
    }
    let vetoed =
        vetoes.iter().flat_map(|veto| decision.option_or_tag(veto)).flat_map(|(_, terms)| terms);
    let vetoed: Vec<&str> = vetoed
        .filter(|term| decision.issue_of(*term) == issue.name)
        .map(|term| &*decision.option(term).name)
        .collect();
    let names = issue.options.iter().map(|option| &*option.name);
    let missing =
        names::list(names.filter(|name| !values.contains_key(*name) && !vetoed.contains(name)));
    if !missing.is_empty() && table.is_table() {
        table.fault(format!("has no value for {missing}; give each option one, from 0 to 1"));
    }
    values
}
