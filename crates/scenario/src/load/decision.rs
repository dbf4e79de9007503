//! Reads a decision's `issues` and `constraints`.

use std::collections::BTreeSet;
use std::sync::Arc;

use tourmeet_core::{Currency, Term, names};
use tourmeet_decision::{Decision, OptionNames};
use tourmeet_document::{Field, Identity, KeyReader};
use tourmeet_utility::{DecisionUtility, Profile, Space};

use super::issues::{IssueReader, days, named_items};
use super::unchecked::split_constraints;
use super::{Context, requirements};

const MOST_ISSUES: usize = 50;
const MOST_FORBIDDEN: usize = 1_000;

/// Reads a decision. Scenarios with the same issues and constraints share the result.
pub(super) fn read_once(issues: &Field, top: &KeyReader, context: &Context) -> Arc<Space> {
    let constraints = top.get("constraints").map(|field| field.node.to_json().to_string());
    let key = (Identity::of(issues.node), constraints.unwrap_or_default());
    context.cache.decisions.get_or(key, || read(issues, top, context))
}

fn read(issues: &Field, top: &KeyReader, context: &Context) -> Arc<Space> {
    let (table, unchecked) = split_constraints(top);
    let mut decision = Decision::default();
    let mut reader =
        IssueReader { costs: Default::default(), columns: Default::default(), context };
    decision.unchecked = unchecked;
    decision.budget = table.get("budget").and_then(|budget| reader.costs.read(&budget));
    decision.max_days = table.get("max_days").and_then(|field| field.read(days));
    let mut seen = BTreeSet::new();
    for (at, (name, field)) in (0..).zip(named_items(issues, MOST_ISSUES, "issue")) {
        let issue = reader.issue(at, name, &field);
        if !seen.insert(names::squash(&issue.name)) {
            field.fault(format!(
                "\"{}\" is the name of an earlier issue; give each its own",
                issue.name
            ));
        }
        decision.issues.push(issue);
    }
    decision.currency = reader.costs.currency.or(reader.costs.is_used.then_some(Currency::USD));
    reader.columns.read_into(&mut decision, issues);
    let is_whole = !decision.issues.is_empty()
        && decision.issues.iter().all(|issue| !issue.options.is_empty());
    check_totals(&table, &decision);
    if let Some(require) = table.get("require").filter(|_| is_whole) {
        decision.require = requirements::require(&require, &decision);
    }
    if let Some(forbidden) = table.get("forbidden") {
        let sets = forbidden.list();
        if sets.len() > MOST_FORBIDDEN {
            forbidden.fault(format!("has over {MOST_FORBIDDEN} combinations; keep fewer"));
        }
        let known = OptionNames::new(&decision);
        decision.forbidden = sets
            .iter()
            .take(MOST_FORBIDDEN)
            .filter_map(|set| combination(set, &decision, &known))
            .collect();
    }
    let space = Arc::new(Space::new(Arc::new(decision)));
    if is_whole
        && space.any_feasible(&[DecisionUtility::new(Profile::default(), space.clone())]).is_none()
    {
        table.field.fault("no choice of options is found that meets them all; loosen one");
    }
    space
}

/// A limit on a total must not pass an option whose part in it is unknown.
fn check_totals(constraints: &KeyReader, decision: &Decision) {
    for (key, name) in [("budget", "cost"), ("max_days", "days")] {
        let Some(limit) = constraints.get(key).filter(|_| !decision.attributes.is_empty()) else {
            continue;
        };
        let instead =
            "`require` limits any attribute, as in require = { rent = { at_most = 1500 } }";
        if decision.attributes.iter().any(|attribute| names::squash(&attribute.name) == name) {
            limit.fault(format!("cannot be checked, since some option's {name} is unknown or is no plain amount; {instead}"));
        } else if decision.issues_with(name).is_empty() {
            limit.fault(format!("limits nothing, since no option has a `{name}`; {instead}"));
        }
    }
}

/// Reads a forbidden combination, which is a list of options or a table of issues and their
/// options.
fn combination(field: &Field, decision: &Decision, known: &OptionNames) -> Option<Vec<Term>> {
    let term = |(issue, item): (Option<&str>, Field)| {
        item.read(|typed| {
            known.term(&issue.map_or(typed.into(), |issue| format!("{issue}: {typed}")), decision)
        })
    };
    let terms: Vec<Option<Term>> = if field.is_table() {
        field.pairs().into_iter().map(|(issue, item)| term((Some(issue), item))).collect()
    } else {
        field.list().into_iter().map(|item| term((None, item))).collect()
    };
    let mut terms: Vec<Term> = terms.into_iter().collect::<Option<_>>()?;
    terms.sort();
    if terms.len() < 2 || terms.windows(2).any(|pair| pair[0].issue == pair[1].issue) {
        field.fault("must be options of two or more issues, as in [[\"camping\", \"winter\"]]");
        return None;
    }
    Some(terms)
}
