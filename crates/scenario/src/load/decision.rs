//! Reads a decision's `issues` and `constraints`.

use std::collections::BTreeSet;
use std::sync::Arc;

use rust_decimal::Decimal;
use tourmeet_core::{Currency, Money, Term, Unreadable, names, parse_decimal};
use tourmeet_decision::{Alternative, Decision, Issue, OptionNames};
use tourmeet_document::{Field, Identity, KeyReader};
use tourmeet_utility::{DecisionUtility, Profile, Space};

use super::Context;
use super::unchecked::split_constraints;

const MOST_ISSUES: usize = 50;
const MOST_OPTIONS: usize = 200;
const MOST_FORBIDDEN: usize = 1_000;
const LONGEST_NAME: usize = 80;
const LARGEST_AMOUNT: i64 = 10_000_000_000;

/// Reads costs, and checks that they are all in one currency.
struct CostReader {
    currency: Option<Currency>,
    is_used: bool,
}

impl CostReader {
    fn read(&mut self, field: &Field) -> Option<Decimal> {
        let home = self.currency.unwrap_or(Currency::USD);
        let money = field.read(|typed| Money::parse(typed, home))?;
        self.is_used = true;
        // An amount that reads the same in any currency is a bare number, and settles nothing.
        let is_bare = Money::parse(field.text()?, "CHF".parse().ok()?)
            .is_ok_and(|other| other.currency != money.currency)
            && !field.text()?.contains('$');
        if !is_bare
            && !money.is_zero()
            && *self.currency.get_or_insert(money.currency) != money.currency
        {
            field.fault(format!(
                "is in {}, and others in {home}; give a decision's costs in one currency",
                money.currency
            ));
        }
        if money.amount > LARGEST_AMOUNT.into() {
            field.fault(format!("is over {LARGEST_AMOUNT}; use a larger unit"));
        }
        Some(money.amount.min(LARGEST_AMOUNT.into()).round_dp(4).normalize())
    }
}

/// Reads a decision. Scenarios with the same issues and constraints share the result.
pub(super) fn read_once(issues: &Field, top: &KeyReader, context: &Context) -> Arc<Space> {
    let constraints = top.get("constraints").map(|field| field.node.to_json().to_string());
    let key = (Identity::of(issues.node), constraints.unwrap_or_default());
    context.cache.decisions.get_or(key, || read(issues, top))
}

fn read(issues: &Field, top: &KeyReader) -> Arc<Space> {
    let (table, unchecked) = split_constraints(top);
    let mut decision = Decision::default();
    let mut costs = CostReader { currency: None, is_used: false };
    decision.unchecked = unchecked;
    decision.budget = table.get("budget").and_then(|budget| costs.read(&budget));
    decision.max_days = table.get("max_days").and_then(|field| field.read(days));
    let mut seen = BTreeSet::new();
    for (name, field) in named_items(issues, MOST_ISSUES, "issue") {
        let issue = issue(name, &field, &mut costs);
        if !seen.insert(names::squash(&issue.name)) {
            field.fault(format!(
                "\"{}\" is the name of an earlier issue; give each its own",
                issue.name
            ));
        }
        decision.issues.push(issue);
    }
    decision.currency = costs.currency.or(costs.is_used.then_some(Currency::USD));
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
    let is_whole = !decision.issues.is_empty()
        && decision.issues.iter().all(|issue| !issue.options.is_empty());
    let space = Arc::new(Space::new(Arc::new(decision)));
    if is_whole
        && space.any_feasible(&[DecisionUtility::new(Profile::default(), space.clone())]).is_none()
    {
        table.field.fault("no choice of options is found that meets them all; loosen one");
    }
    space
}

/// Reads items that are given as a list, or as a table whose keys are their names.
fn named_items<'a>(
    field: &Field<'a>,
    most: usize,
    what: &str,
) -> Vec<(Option<&'a str>, Field<'a>)> {
    // A table with a `name` is one item, unless that key holds options: a puppy's name can be an
    // issue too.
    let is_one_item = field.has_key("name")
        && field.pairs().iter().any(|(key, item)| names::squash(key) == "name" && item.is_text());
    let mut items: Vec<_> = if field.is_table() && !is_one_item {
        field.pairs().into_iter().map(|(name, item)| (Some(name), item)).collect()
    } else {
        field.list().into_iter().map(|item| (None, item)).collect()
    };
    if !(1..=most).contains(&items.len()) {
        field.fault(format!("must have from 1 to {most} {what}s"));
    }
    items.truncate(most);
    items
}

fn name(field: &Field, typed: Option<&str>) -> String {
    let name = names::one_line(typed.unwrap_or_default());
    if name.is_empty() || name.chars().count() > LONGEST_NAME {
        field.fault(format!("needs a `name` of at most {LONGEST_NAME} characters"));
    }
    name
}

fn issue(key: Option<&str>, field: &Field, costs: &mut CostReader) -> Issue {
    let table = (key.is_none() || field.has_key("options")).then(|| field.table("in an issue"));
    let name = name(field, key.or_else(|| table.as_ref()?.get("name")?.text()));
    let Some(options) = table.as_ref().map_or(Some(field.clone()), |table| table.get("options"))
    else {
        field.fault("has no `options`; list them");
        return Issue { name, options: Vec::new() };
    };
    let mut seen = BTreeSet::new();
    let mut read = |(key, field): (Option<&str>, Field)| {
        let option = option(key, &field, costs);
        if !seen.insert(names::plain(&option.name)) {
            field
                .fault(format!("\"{}\" is an option of this issue already; keep one", option.name));
        }
        option
    };
    Issue {
        name,
        options: named_items(&options, MOST_OPTIONS, "option").into_iter().map(&mut read).collect(),
    }
}

fn option(key: Option<&str>, field: &Field, costs: &mut CostReader) -> Alternative {
    let mut option = Alternative::default();
    if key.is_none() && !field.is_table() {
        option.name = name(field, field.text());
        return option;
    }
    let table = field.table("in an option");
    option.name = name(field, key.or_else(|| table.get("name")?.text()));
    option.description = table.prose(&["description"]);
    let tags = table.get("tags").map(|tags| tags.list()).unwrap_or_default();
    option.tags = tags.iter().filter_map(Field::text).map(str::to_lowercase).collect();
    table.set("cost", &mut option.cost, |field| costs.read(field));
    table.set("days", &mut option.days, |field| field.read(days));
    table.set("comfort", &mut option.comfort, |field| field.number(-1e6..=1e6));
    table.set("risk", &mut option.risk, |field| field.number(-1e6..=1e6));
    option
}

fn days(typed: &str) -> Result<Decimal, Unreadable> {
    let days =
        parse_decimal(names::plain(typed).trim_end_matches('s').trim_end_matches("day").trim())?;
    let usable = (Decimal::ZERO..=100_000.into()).contains(&days);
    usable
        .then(|| days.round_dp(4).normalize())
        .ok_or_else(|| Unreadable::new(typed, "is not from 0 to 100000 days"))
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
