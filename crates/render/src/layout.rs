//! Paragraphs, tables and amounts that fit a terminal.

use comfy_table::{ColumnConstraint, ContentArrangement, Table, Width, presets};
use console::{Term, style};
use tourmeet_runner::Decimal;
use tourmeet_runner::names::{inert, is_obeyed};

const WIDEST: usize = 100;

/// Keeps text exactly as it is, line breaks included, but escapes the characters that a terminal
/// would obey.
pub(crate) fn escaped(text: &str) -> String {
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

pub(crate) fn table(header: &[&str]) -> Table {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width() as u16);
    table
}

/// An amount in US dollars. Under one dollar it has four decimal places, since calls cost so
/// little.
pub fn dollars(amount: Decimal) -> String {
    let places = if amount < Decimal::ONE { 4 } else { 2 };
    format!("${:.*}", places as usize, amount.round_dp(places))
}

const LONGEST_UNBROKEN_FIGURE: usize = "0.00 ± 0.00 [0.00, 10.00]".len();

/// A titled table whose columns never break a word, or a short figure with its interval.
pub fn section(title: &str, header: &[String], rows: &[Vec<String>]) -> String {
    let names: Vec<String> = header.iter().map(|cell| inert(cell)).collect();
    let mut table = table(&names.iter().map(String::as_str).collect::<Vec<_>>());
    table.add_rows(rows.iter().map(|row| row.iter().map(|cell| inert(cell)).collect::<Vec<_>>()));
    for (at, column) in table.column_iter_mut().enumerate() {
        let cells = rows.iter().map(|row| &row[at]).chain([&header[at]]);
        let words = cells.flat_map(|cell| {
            let is_figure = cell.ends_with(']') && cell.len() <= LONGEST_UNBROKEN_FIGURE;
            cell.split(move |letter| letter == ' ' && !is_figure)
        });
        let longest = words.map(|word| word.chars().count()).max().unwrap_or(0).min(40);
        column.set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(longest as u16 + 2)));
    }
    format!("\n{}\n{}", style(title).bold(), table.trim_fmt())
}
