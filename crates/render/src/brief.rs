//! Meetings in brief: as one line, as JSON, or as a row of a list.

use comfy_table::ContentArrangement;
use serde_json::{Value, json};
use tourmeet_runner::names::{count, inert, shorten};
use tourmeet_runner::{MeetingRow, Record};

use crate::layout::table;
use crate::{kinds, spending};

/// A meeting on one line: its id, outcome, turns, final plan and title.
pub fn line(record: &Record) -> String {
    let row = &record.row;
    let matter = record.scenario.matter();
    let plan = record.final_plan().and_then(|tabled| kinds::in_brief(&tabled.proposal, &matter));
    let plan = plan.unwrap_or_else(|| "no plan".into());
    let (id, outcome, turns) = (&row.meeting_id, row.outcome(), count(row.turns, "turn"));
    format!("{id}  {outcome:<10} {turns:>9}  {plan:<20}  {}", inert(&row.title))
}

/// A meeting's row, final plan, measures and spending, without its events.
pub fn json(record: &Record) -> Value {
    let totals = record.totals();
    let matter = record.scenario.matter();
    let plan = record.final_plan().map(|tabled| &tabled.proposal);
    let total = plan.and_then(|plan| plan.total_cost(&matter));
    let mut value = json!(record.row);
    value["proposals"] = record.proposals().count().into();
    value["final_proposal"] = json!(record.final_plan().map(|tabled| tabled.number));
    value["total_cost"] = json!(total.map(|total| total.approximate()));
    value["currency"] = json!(total.map(|total| total.currency));
    for (key, field) in plan.and_then(|plan| kinds::json_fields(plan, &matter)).unwrap_or_default()
    {
        value[key] = field;
    }
    value["measures"] = json!(record.analysis().map(|analysis| analysis.measures));
    value["model_calls"] = totals.calls.into();
    value["tokens"] = json!(totals.usage);
    value["model_cost"] =
        json!(f64::try_from(totals.cost).ok().filter(|_| totals.unpriced_calls == 0));
    if totals.uncounted_calls > 0 {
        value["guessed"] = spending::guess_json(totals.guessed_tokens, totals.guessed_cost);
    }
    value
}

/// A table with a row for each meeting.
pub fn list(rows: &[MeetingRow]) -> String {
    let mut table = table(&["Id", "Started (UTC)", "Outcome", "Turns", "Seats", "Title"]);
    table.set_content_arrangement(ContentArrangement::Disabled);
    for row in rows {
        let started = row.started_at.get(..16).unwrap_or_default().replace('T', " ");
        let cells = [&row.meeting_id, &started, row.outcome(), &row.turns.to_string(), &row.models];
        table.add_row(cells.into_iter().chain([&*shorten(&row.title, 48)]).map(inert));
    }
    table.trim_fmt()
}
