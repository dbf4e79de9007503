//! Reads what a `profile` says of a decision's options, which is either a table of values or
//! traits.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use tourmeet_core::names;
use tourmeet_decision::{Alternative, Decision, Issue};
use tourmeet_document::{Field, KeyReader};
use tourmeet_utility::{Profile, Space};

const TRAITS: [&str; 5] = ["economy", "comfort", "risk_aversion", "likes", "cares"];

pub(super) fn read_table(table: &KeyReader, space: &Space, profile: &mut Profile) {
    let decision = &*space.decision;
    let weights = table.get("weights");
    let values = table.get("values");
    let Some(values) = values else {
        weights.iter().for_each(|weights| {
            weights.fault("needs `values` beside it, for each issue's options")
        });
        return notice_traits_without_effect(table, decision);
    };
    for field in TRAITS.iter().filter_map(|key| table.get(key)) {
        field.fault("is a trait, and this profile has `values`; use one form or the other");
    }
    let vetoed: BTreeSet<(&str, &str)> = (profile.vetoes.iter())
        .flat_map(|veto| space.option_or_tag(veto))
        .flat_map(|(_, terms)| terms)
        .map(|term| (decision.issue_of(term), &*decision.option(term).name))
        .collect();
    for (issue, field) in by_issue(&values, decision) {
        profile.values.insert(issue.name.clone(), options(issue, &field, &vetoed));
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

fn notice_traits_without_effect(table: &KeyReader, decision: &Decision) {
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
    for (typed, field) in table.pairs().into_iter().take_while(|_| !table.diagnostics.is_full()) {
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

/// Each option's position by a spelling of its name. Of two that are spelt alike, the first counts.
fn positions(issue: &Issue, spell: fn(&str) -> String) -> BTreeMap<String, usize> {
    let mut positions = BTreeMap::new();
    for (position, option) in issue.options.iter().enumerate() {
        positions.entry(spell(&option.name)).or_insert(position);
    }
    positions
}

/// Reads the value of each option of an issue. An option that is left out would silently be worth
/// nothing, so only a vetoed one may be. `vetoed` has pairs of an issue's name and an option's.
fn options(issue: &Issue, table: &Field, vetoed: &BTreeSet<(&str, &str)>) -> BTreeMap<String, f64> {
    let as_spelt = LazyCell::new(|| positions(issue, names::plain));
    let squashed = LazyCell::new(|| positions(issue, names::squash));
    let mut values = BTreeMap::new();
    let pairs = table.pairs().into_iter().take_while(|_| !table.diagnostics.is_full());
    for (position, (typed, field)) in pairs.enumerate() {
        // A file may hold a million values, and `Issue::choose` reads every option for each. They
        // are usually in the issue's own order, and otherwise they are looked up.
        let in_order = issue.options.get(position).filter(|option| option.name == typed);
        let option = in_order.or_else(|| {
            let found = as_spelt.get(&names::plain(typed));
            let found = found.or_else(|| squashed.get(&names::squash(typed))).copied();
            let chosen = || issue.choose(typed).map_err(|error| field.fault(error)).ok();
            Some(&issue.options[found.or_else(|| chosen().map(usize::from))?])
        });
        let value = field.number(0.0..=1.0).unwrap_or_default();
        if option.is_some_and(|option| values.insert(option.name.clone(), value).is_some()) {
            field.fault("is given twice; keep one");
        }
    }
    if values.len() == issue.options.len() {
        return values;
    }
    let is_missing =
        |name: &&str| !values.contains_key(*name) && !vetoed.contains(&(&*issue.name, *name));
    let missing = names::list(issue.options.iter().map(|option| &*option.name).filter(is_missing));
    if !missing.is_empty() && table.is_table() {
        table.fault(format!("has no value for {missing}; give each option one, from 0 to 1"));
    }
    values
}
