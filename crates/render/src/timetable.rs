//! A plan in full, with its cost against the budget.

use comfy_table::{CellAlignment, ColumnConstraint};
use tourmeet_runner::names::inert;
use tourmeet_runner::{Constraints, Decision, Itinerary, Money, Outcome, Stop};

use crate::layout::{table, wrap};

const BAR_LENGTH: usize = 20;

/// An itinerary as a table of its stops, with its cost against the budget and what is still to be
/// confirmed.
pub fn timetable(plan: &Itinerary, constraints: &Constraints) -> String {
    let mut table = table(&["Time", "Stop", "Cost", "Getting there", "Verified"]);
    for (index, stop) in plan.stops.iter().enumerate() {
        let verified = if constraints.verified_place(stop).is_some() { "yes" } else { "no" };
        table.add_row([
            format!("{}-{}", stop.start_time, stop.end_time()),
            inert(&constraints.stop_title(stop)),
            constraints.describe_cost(stop),
            inert(&journey(index, stop)),
            verified.into(),
        ]);
    }
    for column in table.column_iter_mut().step_by(2) {
        column.set_constraint(ColumnConstraint::ContentWidth);
    }
    table.column_mut(2).into_iter().for_each(|cost| cost.set_cell_alignment(CellAlignment::Right));
    let in_words = format!("{} per person", constraints.describe_total(plan));
    let total = cost(plan.total_cost(constraints), &in_words, constraints.budget);
    let to_confirm =
        constraints.to_confirm(plan).into_iter().map(|line| wrap(&inert(&line), "   "));
    let to_confirm: Vec<String> = to_confirm.collect();
    let heading = if to_confirm.is_empty() { "" } else { "\n\n Confirm before travelling:\n" };
    format!("{}\n\n {total}{heading}{}", table.trim_fmt(), to_confirm.join("\n"))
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

fn journey(index: usize, stop: &Stop) -> String {
    let time = format!("{} {}", stop.travel_time_from_previous, stop.transport_mode);
    let fare = (!stop.transport_cost.is_zero()).then(|| stop.transport_cost.to_string());
    let parts = (index > 0).then(|| time.trim().to_owned()).into_iter().chain(fare);
    parts.collect::<Vec<_>>().join(", ")
}

fn cost(total: Money, in_words: &str, budget: Option<Money>) -> String {
    let Some(budget) = budget else { return format!("{in_words}; there is no budget") };
    let share = total.approximate() / budget.approximate();
    let filled = ((share * BAR_LENGTH as f64).round() as usize).min(BAR_LENGTH);
    let bar = "█".repeat(filled) + &"░".repeat(BAR_LENGTH - filled);
    format!("{bar} {in_words}, of a budget of {budget}")
}
