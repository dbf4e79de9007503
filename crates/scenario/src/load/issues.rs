//! Reads the issues of a decision and their options, from a list or from a spreadsheet.

use std::collections::BTreeSet;

use rust_decimal::Decimal;
use tourmeet_core::{Currency, Money, Term, Unreadable, names, parse_decimal};
use tourmeet_decision::{Alternative, AttributeKind, Column, Issue, is_unknown};
use tourmeet_document::{Field, Problem};

use super::Context;
use super::attributes::{self, OPTION_KEYS, UnreadColumns};
use crate::option_sheet::{MOST_OPTIONS, OptionSheet, SheetColumn};

const LONGEST_NAME: usize = 80;
const LARGEST_AMOUNT: i64 = 10_000_000_000;

/// Reads costs, and checks that they are all in one currency.
#[derive(Default)]
pub(super) struct CostReader {
    pub currency: Option<Currency>,
    pub is_used: bool,
}

impl CostReader {
    pub(super) fn read(&mut self, field: &Field) -> Option<Decimal> {
        self.read_text(field.text()?, field)
    }

    fn read_text(&mut self, typed: &str, field: &Field) -> Option<Decimal> {
        let home = self.currency.unwrap_or(Currency::USD);
        let money = field.read(|_| Money::parse(typed, home))?;
        self.is_used = true;
        // An amount that reads the same in any currency is a bare number, and settles nothing.
        let is_bare = Money::parse(typed, "CHF".parse().ok()?)
            .is_ok_and(|other| other.currency != money.currency)
            && !typed.contains('$');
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

/// Reads items that are given as a list, or as a table whose keys are their names.
pub(super) fn named_items<'a>(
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

/// What the issues of one decision are read with.
pub(super) struct IssueReader<'a> {
    pub costs: CostReader,
    pub columns: UnreadColumns,
    pub context: &'a Context<'a>,
}

impl IssueReader<'_> {
    pub(super) fn issue(&mut self, at: u16, key: Option<&str>, field: &Field) -> Issue {
        let table = (key.is_none() || field.has_key("options")).then(|| field.table("in an issue"));
        let name = name(field, key.or_else(|| table.as_ref()?.get("name")?.text()));
        let Some(options) =
            table.as_ref().map_or(Some(field.clone()), |table| table.get("options"))
        else {
            field.fault("has no `options`; list them");
            return Issue { name, options: Vec::new() };
        };
        if let [only] = &options.list()[..]
            && attributes::is_sheet(only)
        {
            let sheet = table.as_ref().and_then(|table| table.get("sheet"));
            let read = attributes::sheet(only, sheet, &name, self.context);
            let options = read.map(|(file, sheet)| self.options_of_sheet(at, sheet, &file, only));
            return Issue { name, options: options.unwrap_or_default() };
        }
        let mut seen = BTreeSet::new();
        let read = |(position, (key, field)): (u16, (Option<&str>, Field))| {
            let option = self.option(Term { issue: at, option: position }, key, &field);
            if !seen.insert(names::plain(&option.name)) {
                field.fault(format!(
                    "\"{}\" is an option of this issue already; keep one",
                    option.name
                ));
            }
            option
        };
        Issue {
            name,
            options: (0..).zip(named_items(&options, MOST_OPTIONS, "option")).map(read).collect(),
        }
    }

    fn option(&mut self, term: Term, key: Option<&str>, field: &Field) -> Alternative {
        let mut option = Alternative::default();
        if key.is_none() && !field.is_table() {
            option.name = name(field, field.text());
            return option;
        }
        let table = field.table("in an option");
        table.allow_other_keys();
        option.name = name(field, key.or_else(|| table.get("name")?.text()));
        option.description = table.prose(&["description"]);
        let tags = table.get("tags").map(|tags| tags.list()).unwrap_or_default();
        option.tags = tags.iter().filter_map(Field::text).map(str::to_lowercase).collect();
        table.set("cost", &mut option.cost, |field| self.costs.read(field));
        table.set("days", &mut option.days, |field| field.read(days));
        table.set("comfort", &mut option.comfort, |field| field.number(-1e6..=1e6));
        table.set("risk", &mut option.risk, |field| field.number(-1e6..=1e6));
        if field.is_table() {
            self.columns.add_keys(field, &option.name, term);
        }
        option
    }

    fn options_of_sheet(
        &mut self,
        issue: u16,
        sheet: OptionSheet,
        file: &str,
        field: &Field,
    ) -> Vec<Alternative> {
        let mut seen = BTreeSet::new();
        let mut options = Vec::new();
        for (line, name) in sheet.names {
            let refuse = |why: String| field.diagnostics.add(Problem::on_line(file, line, why));
            if !seen.insert(names::plain(&name)) {
                refuse(format!("\"{name}\" is the name of an earlier row too; give each its own"));
            } else if name.chars().count() > LONGEST_NAME {
                refuse(format!(
                    "has a name of over {LONGEST_NAME} characters; shorten it, or head another column `name`"
                ));
            }
            let mut option = Alternative::default();
            option.name = name;
            options.push(option);
        }
        for column in sheet.columns {
            if self.read_as_built_in(&column, &mut options, field).is_none() {
                for (option, cell) in (0..).zip(column.cells) {
                    self.columns.add(&column.name, Term { issue, option }, cell);
                }
            }
        }
        options
    }

    /// Reads a column that is headed like one of [`OPTION_KEYS`]. Those that are numbers have no way to
    /// say "unknown", so such a column with a blank in it stays an attribute.
    fn read_as_built_in(
        &mut self,
        column: &SheetColumn,
        options: &mut [Alternative],
        field: &Field,
    ) -> Option<()> {
        let key = names::squash(&column.name);
        let key = OPTION_KEYS[1..7].iter().find(|known| **known == key)?;
        let Column { attribute, values, .. } = Column::read(&column.name, &column.cells);
        let is_plain = attribute.kind == AttributeKind::Quantity
            && !attribute.unit.contains('/')
            && (*key != "days" || ["", "days"].contains(&&*attribute.unit))
            && values.iter().all(|value| {
                value.as_ref().and_then(|value| value.number()).is_some_and(|number| {
                    *key != "cost" && *key != "days" || number >= Decimal::ZERO
                })
            });
        if !is_plain && !["description", "tags"].contains(key) {
            return None;
        }
        for ((option, cell), value) in options.iter_mut().zip(&column.cells).zip(values) {
            let text = if is_unknown(&cell.text) { "" } else { &cell.text };
            let number = value.as_ref().and_then(|value| value.number()).unwrap_or_default();
            match *key {
                "description" => option.description = text.into(),
                "tags" => {
                    option.tags = text
                        .split([',', ';', '|'])
                        .map(|tag| tag.trim().to_lowercase())
                        .filter(|tag| !tag.is_empty())
                        .collect()
                }
                "cost" => {
                    option.cost =
                        self.costs.read_text(&attribute.write(&value?), field).unwrap_or_default()
                }
                "days" => option.days = number,
                "comfort" => option.comfort = number.try_into().unwrap_or_default(),
                _ => option.risk = number.try_into().unwrap_or_default(),
            }
        }
        Some(())
    }
}

pub(super) fn days(typed: &str) -> Result<Decimal, Unreadable> {
    let days =
        parse_decimal(names::plain(typed).trim_end_matches('s').trim_end_matches("day").trim())?;
    let usable = (Decimal::ZERO..=100_000.into()).contains(&days);
    usable
        .then(|| days.round_dp(4).normalize())
        .ok_or_else(|| Unreadable::new(typed, "is not from 0 to 100000 days"))
}
