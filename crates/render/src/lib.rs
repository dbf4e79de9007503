//! From records to text. All text from files and models passes through [`inert`].

mod analysis;
mod calls;
mod chat;
mod header;
mod preview;
mod solution;
mod spending;
mod summary;
mod timetable;

use comfy_table::{ColumnConstraint, ContentArrangement, Table, Width, presets};
use console::{Term, style};
use serde_json::{Value, json};
use tourmeet_runner::names::{count, inert, is_obeyed, shorten};
use tourmeet_runner::{Decimal, Matter, MeetingRow, Record};

pub use calls::{call, call_json};
pub use chat::Chat;
pub use header::{header, scenario};
pub use preview::{preview, preview_json};
pub use solution::{solution, solution_json};
pub use spending::spending;
pub use summary::summary;
pub use timetable::timetable;

const WIDEST: usize = 100;

/// Text exactly as it is, with its lines, and with escapes for what a terminal would obey.
fn escaped(text: &str) -> String {
    let shown = |c: char| {
        if c != '\n' && is_obeyed(c) { c.escape_default().collect() } else { String::from(c) }
    };
    text.chars().map(shown).collect()
}

fn width() -> usize {
    Term::stdout()
        .size_checked()
        .map_or(WIDEST, |(_, columns)| usize::from(columns).clamp(40, WIDEST))
}

/// A paragraph that fits the terminal.
pub fn wrap(text: &str, indent: &str) -> String {
    let options = textwrap::Options::new(width());
    textwrap::fill(&inert(text), options.initial_indent(indent).subsequent_indent(indent))
}

fn table(header: &[&str]) -> Table {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width() as u16);
    table
}

pub fn dollars(amount: Decimal) -> String {
    let places = if amount < Decimal::ONE { 4 } else { 2 };
    format!("${:.*}", places as usize, amount.round_dp(places))
}

pub fn line(record: &Record) -> String {
    let row = &record.row;
    let plan =
        record.final_plan().map_or("no plan".into(), |tabled| match record.scenario.matter() {
            Matter::Tour(constraints) => {
                let plan = tabled.proposal.tour();
                format!("{}, {}", count(plan.stops.len(), "stop"), constraints.describe_total(plan))
            }
            Matter::Decision(decision) => {
                let options: Vec<&str> = tabled
                    .proposal
                    .outcome()
                    .terms()
                    .map(|term| &*decision.option(term).name)
                    .collect();
                inert(&shorten(&options.join(", "), 60))
            }
        });
    let (id, outcome, turns) = (&row.meeting_id, row.outcome(), count(row.turns, "turn"));
    format!("{id}  {outcome:<10} {turns:>9}  {plan:<20}  {}", inert(&row.title))
}

pub fn json(record: &Record) -> Value {
    let totals = record.totals();
    let total = record.final_plan().and_then(|t| t.proposal.total_cost(&record.scenario.matter()));
    let mut value = json!(record.row);
    value["proposals"] = record.proposals().count().into();
    value["final_proposal"] = json!(record.final_plan().map(|tabled| tabled.number));
    value["total_cost"] = json!(total.map(|total| total.approximate()));
    value["currency"] = json!(total.map(|total| total.currency));
    if let Some((decision, tabled)) = record.scenario.decision.as_ref().zip(record.final_plan()) {
        value["choices"] = solution::choices_json(tabled.proposal.outcome(), decision);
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

/// A titled table whose columns never break a word.
pub fn section(title: &str, header: &[String], rows: &[Vec<String>]) -> String {
    let names: Vec<String> = header.iter().map(|cell| inert(cell)).collect();
    let mut table = table(&names.iter().map(String::as_str).collect::<Vec<_>>());
    table.add_rows(rows.iter().map(|row| row.iter().map(|cell| inert(cell)).collect::<Vec<_>>()));
    for (at, column) in table.column_iter_mut().enumerate() {
        let cells = rows.iter().map(|row| &row[at]).chain([&header[at]]);
        let words = cells.flat_map(|cell| cell.split(' '));
        let longest = words.map(|word| word.chars().count()).max().unwrap_or(0).min(40);
        column.set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(longest as u16 + 2)));
    }
    format!("\n{}\n{}", style(title).bold(), table.trim_fmt())
}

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
