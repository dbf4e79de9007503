//! Reads the attributes of a decision's options, from a spreadsheet or from the options' own keys.

use std::collections::BTreeMap;

use tourmeet_core::{Term, names};
use tourmeet_decision::{Cell, Column, DecimalMark, Decision, split_heading};
use tourmeet_document::{Field, read_table};

use super::Context;
use crate::option_sheet::OptionSheet;

pub(super) const OPTION_KEYS: [&str; 8] =
    ["name", "description", "tags", "cost", "days", "comfort", "risk", "attributes"];
const SHEET_EXTENSIONS: [&str; 7] = [".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers"];
const MOST_ATTRIBUTES: usize = 200;
const LONGEST_CELL: usize = 500;

/// The cells of each attribute, in the order in which the attributes first appear. They are read only
/// once all are known, since a column's cells together show what kind of values it has.
#[derive(Default)]
pub(super) struct UnreadColumns {
    columns: Vec<(String, Vec<Term>, Vec<Cell>)>,
    positions: BTreeMap<String, usize>,
}

impl UnreadColumns {
    pub(super) fn add(&mut self, name: &str, term: Term, mut cell: Cell) {
        let at = *self.positions.entry(names::squash(name)).or_insert(self.columns.len());
        if at == self.columns.len() {
            self.columns.push((names::shorten(name, 80).into(), Vec::new(), Vec::new()));
        }
        cell.text = names::shorten(&cell.text, LONGEST_CELL).into();
        self.columns[at].1.push(term);
        self.columns[at].2.push(cell);
    }

    /// Adds the keys of an option that are not among [`OPTION_KEYS`], and those under `attributes`.
    pub(super) fn add_keys(&mut self, option: &Field, name: &str, term: Term) {
        let mut add = |key: &str, field: &Field| {
            let (key, unit) = split_heading(key);
            let text = field.text().unwrap_or_default().into();
            self.add(
                key,
                term,
                Cell {
                    option: name.into(),
                    text,
                    heading_unit: unit.into(),
                    mark: DecimalMark::Point,
                },
            );
        };
        for (key, field) in option.pairs().into_iter().take(MOST_ATTRIBUTES + OPTION_KEYS.len()) {
            let squashed = names::squash(key);
            if squashed == "attributes" {
                field
                    .pairs()
                    .iter()
                    .take(MOST_ATTRIBUTES + 1)
                    .for_each(|(key, field)| add(key, field));
            } else if names::is_key(&squashed, &OPTION_KEYS) {
                continue;
            } else if let Some(meant) = misspelt_key(key) {
                field.fault(format!(
                    "is not a known key; did you mean `{meant}`? If not, put it under `attributes`"
                ));
            } else {
                add(key, &field);
            }
        }
    }

    pub(super) fn read_into(self, decision: &mut Decision, issues: &Field) {
        if self.columns.len() > MOST_ATTRIBUTES {
            return issues.fault(format!("have over {MOST_ATTRIBUTES} attributes; keep fewer"));
        }
        for (name, terms, cells) in self.columns {
            let Column { attribute, values, .. } = Column::read(&name, &cells);
            let known: Vec<_> = terms
                .into_iter()
                .zip(values)
                .filter_map(|(term, value)| Some((term, value?)))
                .collect();
            decision.attributes.extend((!known.is_empty()).then_some(attribute));
            for (term, value) in known {
                let issue = &mut decision.issues[usize::from(term.issue)];
                issue.options[usize::from(term.option)].attributes.insert(name.clone(), value);
            }
        }
    }
}

/// A misspelt `cost` must not pass for an attribute, or the budget would miss it.
fn misspelt_key(key: &str) -> Option<&'static str> {
    let starts_alike = |meant: &str| meant.chars().next() == key.to_lowercase().chars().next();
    names::nearest(key, OPTION_KEYS)
        .filter(|meant| meant.len().abs_diff(key.len()) <= 1 && starts_alike(meant))
}

/// Whether `options` names a spreadsheet, or is the text of one.
pub(super) fn is_sheet(options: &Field) -> bool {
    let text =
        options.is_text().then(|| options.text()).flatten().unwrap_or_default().to_lowercase();
    text.contains('\n') || SHEET_EXTENSIONS.iter().any(|extension| text.ends_with(extension))
}

/// Reads the spreadsheet that `options` names. `sheet` may name one sheet of a workbook. Returns the
/// file's name too.
pub(super) fn sheet(
    options: &Field,
    sheet: Option<Field>,
    issue: &str,
    context: &Context,
) -> Option<(String, OptionSheet)> {
    let report = |problem| options.diagnostics.add(problem);
    let (file, csv) = match options.text()? {
        text if text.contains('\n') => (format!("the options of {issue}"), text.to_owned()),
        _ => {
            let path = context.file(options)?;
            let (csv, others) =
                read_table(&path, sheet.as_ref().and_then(Field::text)).map_err(report).ok()?;
            if sheet.is_none() && !others.is_empty() {
                options.notice(format!(
                    "is read from its first sheet, and not from {}; `sheet` picks another",
                    names::list(others)
                ));
            }
            (path.display().to_string(), csv)
        }
    };
    let read = OptionSheet::read(&csv, &file, issue).map_err(report).ok()?;
    read.notices.iter().for_each(|notice| options.diagnostics.add_notice(notice.clone()));
    Some((file, read))
}

/// The fault in using an attribute's words as numbers. It names the cell that stands in the way.
pub(super) fn why_not_numbers(attribute: &str, decision: &Decision) -> String {
    let cells = |mark: DecimalMark| {
        let cell = |term: Term| {
            let text = decision.attribute(attribute).ok()?.show(&decision.value(term, attribute)?);
            Some(Cell {
                option: decision.option(term).name.clone(),
                text,
                heading_unit: String::new(),
                mark,
            })
        };
        decision.terms().filter_map(cell).collect::<Vec<_>>()
    };
    let why = [DecimalMark::Unknown, DecimalMark::Comma]
        .into_iter()
        .find_map(|mark| Column::read(attribute, &cells(mark)).why_not_numbers);
    let why = why.unwrap_or("its cells mix units".into());
    format!("needs numbers, but in {attribute}, {why}; correct that cell, or leave it blank")
}
