//! A plan in full, with its cost against the budget.

use std::collections::BTreeSet;

use comfy_table::{CellAlignment, ColumnConstraint};
use console::style;
use tourmeet_runner::names::{self, inert};
use tourmeet_runner::{Constraints, Decision, Itinerary, Money, Outcome, Stop};

use crate::layout::{table, wrap};

const BAR_LENGTH: usize = 20;

/// An itinerary as a table of its stops, with its cost against the budget and what is still to be
/// confirmed. A trip has a table for each day.
pub fn timetable(plan: &Itinerary, constraints: &Constraints) -> String {
    // A plan that is only being checked may have stops on days that the trip lacks.
    let days: BTreeSet<u32> =
        (1..=constraints.day_count()).chain(plan.stops.iter().map(Stop::trip_day)).collect();
    let tables: Vec<String> = days.into_iter().map(|day| one_day(plan, day, constraints)).collect();
    let total = totals(plan, constraints);
    let to_confirm =
        constraints.to_confirm(plan).into_iter().map(|line| wrap(&inert(&line), "   "));
    let to_confirm: Vec<String> = to_confirm.collect();
    let heading = if to_confirm.is_empty() { "" } else { "\n\n Confirm before travelling:\n" };
    format!("{}\n\n {total}{heading}{}", tables.join("\n\n"), to_confirm.join("\n"))
}

fn one_day(plan: &Itinerary, day: u32, constraints: &Constraints) -> String {
    let mut table = table(&["Time", "Stop", "Cost", "Getting there", "Verified"]);
    for (index, stop) in plan.stops_on(day) {
        if let Some(time) = constraints.free_time_before(plan, index) {
            table.add_row([String::new(), format!("({time} free)")]);
        }
        let verified = if constraints.verified_place(stop).is_some() { "yes" } else { "no" };
        let remarks = constraints.remarks_on(stop).join("; ");
        let remarks = if remarks.is_empty() { remarks } else { format!(" ({remarks})") };
        table.add_row([
            format!("{}-{}", stop.start_time, stop.end_time()),
            inert(&(constraints.stop_title(stop) + &remarks)),
            constraints.describe_cost(stop),
            inert(&journey(stop, plan.has_journey_to(index))),
            verified.into(),
        ]);
    }
    for column in table.column_iter_mut().step_by(2) {
        column.set_constraint(ColumnConstraint::ContentWidth);
    }
    table.column_mut(2).into_iter().for_each(|cost| cost.set_cell_alignment(CellAlignment::Right));
    let sentences = |all: Vec<String>| (!all.is_empty()).then(|| wrap(&inert(&all.join(" ")), " "));
    let lines = [
        constraints.days.map(|_| format!(" {}", style(constraints.day_title(day)).bold())),
        sentences(constraints.beginning_of_day(plan, day)),
        plan.stops_on(day).next().map(|_| table.trim_fmt()),
        sentences(constraints.end_of_day(plan, day)),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// The cost against the budget, with a line for each person if they differ in either.
fn totals(plan: &Itinerary, constraints: &Constraints) -> String {
    let nights = |count| {
        if count > 0 { format!(" with {}", names::count(count, "night")) } else { String::new() }
    };
    let has_own_budgets = constraints.travellers.iter().any(|who| who.limits.budget.is_some());
    if !has_own_budgets && constraints.describe_bills(plan).is_none() {
        let nights = nights(plan.bill(&constraints.party()[0], constraints).nights);
        let in_words = format!("{} per person{nights}", constraints.describe_total(plan));
        return cost(plan.total_cost(constraints), &in_words, constraints.budget);
    }
    let prefix = if constraints.is_total_minimum(plan) { "at least " } else { "" };
    let lines = constraints.travellers.iter().map(|traveller| {
        let bill = plan.bill(traveller, constraints);
        let total = bill.total();
        let own =
            traveller.limits.budget.and_then(|budget| constraints.convert(budget, total.currency));
        let budget = own.into_iter().chain(constraints.budget).min_by_key(|budget| budget.amount);
        cost(
            total,
            &format!("{}: {prefix}{total}{}", inert(&traveller.name), nights(bill.nights)),
            budget,
        )
    });
    lines.collect::<Vec<_>>().join("\n ")
}

pub(crate) fn choices(outcome: &Outcome, decision: &Decision) -> String {
    let mut table = table(&["Issue", "Option"]);
    for term in outcome.terms() {
        table.add_row([decision.issue_of(term), &decision.option(term).name].map(inert));
    }
    let budget = decision.budget_as_money();
    let line = |total| format!("\n\n {}", cost(total, &format!("{total} in all"), budget));
    let cost = outcome.total_cost(decision).map(line);
    table.trim_fmt() + &cost.unwrap_or_default()
}

fn journey(stop: &Stop, has_journey: bool) -> String {
    let time = format!("{} {}", stop.travel_time_from_previous, stop.transport_mode);
    let fare = (!stop.transport_cost.is_zero()).then(|| stop.transport_cost.to_string());
    let parts = has_journey.then(|| time.trim().to_owned()).into_iter().chain(fare);
    parts.collect::<Vec<_>>().join(", ")
}

fn cost(total: Money, in_words: &str, budget: Option<Money>) -> String {
    let Some(budget) = budget else { return format!("{in_words}; there is no budget") };
    let share = total.approximate() / budget.approximate();
    let filled = ((share * BAR_LENGTH as f64).round() as usize).min(BAR_LENGTH);
    let bar = "█".repeat(filled) + &"░".repeat(BAR_LENGTH - filled);
    format!("{bar} {in_words}, of a budget of {budget}")
}
