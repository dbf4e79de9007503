//! The rows of a sheet that are not options: totals, remarks, section headings and further tables.

use tourmeet_core::names;
use tourmeet_decision::is_unknown;
use tourmeet_document::Problem;

use super::Row;

/// The words that begin the label of a row which sums up the others, or weighs the columns.
const SUMMARIES: &str = "total totals subtotal grandtotal sum average averages avg mean median minimum \
    maximum lowest highest best worst cheapest count weight weights weighting importance summe gesamt \
    durchschnitt mittelwert moyenne somme totaal gemiddelde totale promedio";

/// Removes those rows, and returns a notice for each.
pub(super) fn remove(
    rows: &mut Vec<Row>,
    headings: &[String],
    of_names: usize,
    file: &str,
) -> Result<Vec<Problem>, Problem> {
    let left_out = |line, what: &str| {
        Problem::on_line(file, line, format!("is taken for {what}, and is left out"))
    };
    let second_table = (1..rows.len()).find(|at| begins_another_table(rows, *at, of_names));
    let of_table =
        second_table.map(|at| left_out(rows.split_off(at)[0].0, "the start of another table"));
    let all = std::mem::take(rows);
    let any_has_values = all.iter().any(|(_, cells)| has_values(cells));
    let is_summary =
        |at: usize| has_summary_label(&all[at].1, headings) || is_extreme(&all, at, of_names);
    let is_bare = |at: usize| any_has_values && !has_values(&all[at].1);
    let is_option =
        |at: &usize| !all[*at].1[of_names].is_empty() && !is_summary(*at) && !is_bare(*at);
    let last = (0..all.len()).rfind(is_option);
    let mut notices = Vec::new();
    for (at, (line, cells)) in all.iter().enumerate() {
        if is_option(&at) {
            rows.push((*line, cells.clone()));
        } else if is_bare(at) {
            notices.push(left_out(*line, "a heading or a remark, since it has no values"));
        } else if is_summary(at) || last.is_some_and(|last| at > last) {
            notices.push(left_out(*line, "a row of totals or weights"));
        } else {
            let why = format!("has no name in column {}; give it one", of_names + 1);
            return Err(Problem::on_line(file, *line, why));
        }
    }
    notices.extend(of_table);
    Ok(notices)
}

fn has_values(cells: &[String]) -> bool {
    cells.iter().filter(|cell| !cell.is_empty()).count() > 1
}

/// "Total", "Total Rent" and "Average of all" are such labels, and "Best Western" is not.
fn has_summary_label(cells: &[String], headings: &[String]) -> bool {
    let label = cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
    let is_summary = |text: &str| SUMMARIES.split(' ').any(|word| word == names::squash(text));
    let (first_word, rest) = label.split_once([' ', '(', ':', '/']).unwrap_or((label, ""));
    let names_a_column = || {
        let rest = names::squash(rest);
        headings.iter().any(|heading| names::squash(heading).starts_with(&rest))
    };
    let is_a_name = rest.trim_start().starts_with(char::is_uppercase) && !names_a_column();
    is_summary(label) || (is_summary(first_word) && !is_a_name)
}

/// Max may be the name of a puppy, but not if every value in its row is another row's.
fn is_extreme(rows: &[Row], at: usize, of_names: usize) -> bool {
    let (line, cells) = &rows[at];
    let is_copied = |(column, cell): (usize, &String)| {
        let has_it = |(other, cells): &Row| other != line && cells[column] == *cell;
        column == of_names || cell.is_empty() || rows.iter().any(has_it)
    };
    ["min", "max"].contains(&&*names::squash(&cells[of_names]))
        && cells.iter().enumerate().all(is_copied)
}

/// Whether a row follows a gap, and has only words in the columns where the rows above have figures.
fn begins_another_table(rows: &[Row], at: usize, of_names: usize) -> bool {
    let has_figure = |cell: &String| cell.contains(|c: char| c.is_ascii_digit());
    let (line, cells) = &rows[at];
    let has_figures_above =
        |column: &usize| rows[..at].iter().any(|(_, above)| has_figure(&above[*column]));
    let columns = (0..cells.len()).filter(|column| *column != of_names).filter(has_figures_above);
    let mut known =
        columns.map(|column| &cells[column]).filter(|cell| !is_unknown(cell)).peekable();
    rows[at - 1].0 + 1 < *line && known.peek().is_some() && !known.any(has_figure)
}
