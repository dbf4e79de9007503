//! A plan in full, with its cost against the budget.

use comfy_table::{CellAlignment, ColumnConstraint};
use tourmeet_runner::{Constraints, Decision, Itinerary, Money, Outcome, Stop};

use super::table;
use crate::inert;

const BAR_LENGTH: usize = 20;

pub fn timetable(plan: &Itinerary, constraints: &Constraints) -> String {
    let mut table = table(&["Time", "Stop", "Cost", "Getting there"]);
    for (index, stop) in plan.stops.iter().enumerate() {
        let time = format!("{}-{}", stop.start_time, stop.end_time());
        let cost = if stop.cost.is_zero() { "free".into() } else { stop.cost.to_string() };
        table.add_row([time, inert(&stop.name), cost, inert(&journey(index, stop))]);
    }
    for column in table.column_iter_mut().step_by(2) {
        column.set_constraint(ColumnConstraint::ContentWidth);
    }
    table.column_mut(2).into_iter().for_each(|cost| cost.set_cell_alignment(CellAlignment::Right));
    format!(
        "{}\n\n {}",
        table.trim_fmt(),
        cost(plan.total_cost(constraints), "per person", constraints.budget)
    )
}

pub(super) fn choices(outcome: &Outcome, decision: &Decision) -> String {
    let mut table = table(&["Issue", "Option"]);
    for term in outcome.terms() {
        table.add_row([decision.issue_of(term), &decision.option(term).name].map(inert));
    }
    let budget = decision.budget_as_money();
    let cost =
        outcome.total_cost(decision).map(|total| format!("\n\n {}", cost(total, "in all", budget)));
    table.trim_fmt() + &cost.unwrap_or_default()
}

fn journey(index: usize, stop: &Stop) -> String {
    let time = format!("{} {}", stop.travel_time_from_previous, stop.transport_mode);
    let fare = (!stop.transport_cost.is_zero()).then(|| stop.transport_cost.to_string());
    let parts = (index > 0).then(|| time.trim().to_owned()).into_iter().chain(fare);
    parts.collect::<Vec<_>>().join(", ")
}

fn cost(total: Money, whose: &str, budget: Option<Money>) -> String {
    let Some(budget) = budget else { return format!("{total} {whose}; there is no budget") };
    let share = total.approximate() / budget.approximate();
    let filled = ((share * BAR_LENGTH as f64).round() as usize).min(BAR_LENGTH);
    let bar = "█".repeat(filled) + &"░".repeat(BAR_LENGTH - filled);
    format!("{bar} {total} {whose}, of a budget of {budget}")
}
