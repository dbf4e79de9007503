//! Typed reading of a document, which goes on after a fault so that all are reported at once.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rust_decimal::prelude::ToPrimitive;
use tourmeet_core::{Unreadable, names, parse_decimal, parse_flag};

use crate::Problem;
use crate::{Diagnostics, Entry, Location, Node, Value};

impl Diagnostics {
    pub fn root<'a>(&'a self, node: &'a Node) -> Field<'a> {
        Field { node, path: String::new(), report: self }
    }
}

/// One value, and the path to it.
#[derive(Clone)]
pub struct Field<'a> {
    pub node: &'a Node,
    path: String,
    pub report: &'a Diagnostics,
}

impl<'a> Field<'a> {
    fn problem(&self, message: impl Display) -> Problem {
        self.node.spot.problem(&self.report.file, &self.path, message.to_string())
    }

    pub fn fault(&self, message: impl Display) {
        self.report.add(self.problem(message));
    }

    /// For something that is allowed, but will not do what it seems to.
    pub fn notice(&self, message: impl Display) {
        self.report.add_notice(self.problem(message));
    }

    pub fn is_from_flag(&self) -> bool {
        matches!(self.node.spot, Location::Flag(_))
    }

    fn child(&self, key: &str, node: &'a Node) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self {
            node,
            path: format!("{}{dot}{}", self.path, names::shorten(key, 60)),
            report: self.report,
        }
    }

    /// The same path, for a node that was made from this one.
    pub fn with_node<'b>(&self, node: &'b Node) -> Field<'b>
    where
        'a: 'b,
    {
        Field { node, path: self.path.clone(), report: self.report }
    }

    pub fn text(&self) -> Option<&'a str> {
        match &self.node.value {
            Value::Text(text) => Some(text.trim()),
            Value::Null => Some(""),
            _ => {
                self.fault("must be one value, not a list or a table");
                None
            }
        }
    }

    /// Text, or a list of sentences.
    pub fn prose(&self) -> String {
        let items = self.list();
        items.iter().filter_map(Field::text).collect::<Vec<_>>().join("; ").replace("\r\n", "\n")
    }

    pub fn read<T>(&self, read: impl FnOnce(&str) -> Result<T, Unreadable>) -> Option<T> {
        let text = self.text().filter(|_| !self.report.is_full())?;
        read(text).map_err(|error| self.fault(error)).ok()
    }

    pub fn parse<T: FromStr<Err = Unreadable>>(&self) -> Option<T> {
        self.read(str::parse)
    }

    pub fn flag(&self) -> Option<bool> {
        self.read(parse_flag)
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Option<f64> {
        self.read(|typed| {
            let why = || format!("is not from {} to {}", range.start(), range.end());
            let number = parse_decimal(typed)?.to_f64().filter(|number| range.contains(number));
            number.ok_or_else(|| Unreadable::new(typed, why()))
        })
    }

    pub fn whole(&self, range: RangeInclusive<u32>) -> Option<u32> {
        self.read(|typed| {
            let plain = names::plain(typed);
            let mut groups = plain.trim_end_matches(".0").split([',', ' ', '_']);
            let first = groups.next().unwrap_or_default().to_owned();
            let digits =
                groups.try_fold(first, |all, group| (group.len() == 3).then(|| all + group));
            let why = format!("is not a whole number from {} to {}", range.start(), range.end());
            let number =
                digits.and_then(|digits| digits.parse().ok()).filter(|n| range.contains(n));
            number.ok_or_else(|| Unreadable::new(typed, why))
        })
    }

    /// A single value is a list of one.
    pub fn list(&self) -> Vec<Self> {
        let Value::List(items) = &self.node.value else { return vec![self.clone()] };
        let item = |(index, node)| Self {
            node,
            path: format!("{}[{index}]", self.path),
            report: self.report,
        };
        items.iter().enumerate().map(item).collect()
    }

    fn entries(&self) -> &'a [Entry] {
        match &self.node.value {
            Value::Map(entries) => entries,
            Value::Null => &[],
            _ => {
                self.fault("must be a table of keys and values");
                &[]
            }
        }
    }

    /// A table whose keys are the user's own.
    pub fn pairs(&self) -> Vec<(&'a str, Self)> {
        let pair = |entry: &'a Entry| (entry.key.trim(), self.child(&entry.key, &entry.node));
        self.entries().iter().map(pair).collect()
    }

    pub fn is_table(&self) -> bool {
        matches!(self.node.value, Value::Map(_))
    }

    pub fn is_text(&self) -> bool {
        !matches!(self.node.value, Value::Map(_) | Value::List(_))
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.is_table() && self.entries().iter().any(|entry| names::squash(&entry.key) == key)
    }

    /// A table of known keys. `home` reads like "under `settings`".
    pub fn table(&self, home: &'static str) -> KeyReader<'a> {
        let listed = |entry: &'a Entry| TableEntry {
            squashed_key: names::squash(&entry.key),
            entry,
            is_known: Cell::new(false),
        };
        let entries = self.entries().iter().map(listed).collect();
        KeyReader { field: self.clone(), home, entries, known: RefCell::default() }
    }
}

/// When it is dropped, every key that was never asked for is reported.
pub struct KeyReader<'a> {
    pub field: Field<'a>,
    home: &'static str,
    entries: Vec<TableEntry<'a>>,
    /// Every key that was asked for, some of them more than once.
    known: RefCell<Vec<&'static str>>,
}

struct TableEntry<'a> {
    squashed_key: String,
    entry: &'a Entry,
    is_known: Cell<bool>,
}

impl<'a> KeyReader<'a> {
    /// A key that may be left out, or null, or empty.
    pub fn get(&self, key: &'static str) -> Option<Field<'a>> {
        self.get_any(&[key])
    }

    /// One key under several names.
    pub fn get_any(&self, keys: &[&'static str]) -> Option<Field<'a>> {
        self.find(keys).filter(|field| match &field.node.value {
            Value::Null => false,
            Value::Text(text) => !text.trim().is_empty(),
            _ => true,
        })
    }

    /// Like [`Self::get_any`], where a null means something.
    pub fn find(&self, keys: &[&'static str]) -> Option<Field<'a>> {
        self.known.borrow_mut().extend_from_slice(keys);
        let mut first = None;
        let mut last = None;
        for listed in &self.entries {
            if names::is_key(&listed.squashed_key, keys) {
                listed.is_known.set(true);
                first = first.or(last);
                last = Some(listed.entry);
            }
        }
        let last = last.map(|entry| self.field.child(&entry.key, &entry.node))?;
        if let Some(first) = first.filter(|_| !last.is_from_flag()) {
            last.fault(format!("is given twice, the first time as `{}`; keep one", first.key));
        }
        Some(last)
    }

    pub fn prose(&self, keys: &[&'static str]) -> String {
        self.get_any(keys).map(|field| field.prose()).unwrap_or_default()
    }

    /// Sets `target` if the key is there and can be read.
    pub fn set<T>(
        &self,
        key: &'static str,
        target: &mut T,
        read: impl FnOnce(&Field<'a>) -> Option<T>,
    ) {
        if let Some(value) = self.get(key).and_then(|field| read(&field)) {
            *target = value;
        }
    }

    /// A table inside this one, empty if it is left out.
    pub fn table(&self, key: &'static str, home: &'static str) -> KeyReader<'a> {
        self.get(key).map_or_else(|| self.empty_table(key, home), |field| field.table(home))
    }

    pub fn empty_table(&self, key: &'static str, home: &'static str) -> KeyReader<'a> {
        let field = self.field.child(key, self.field.node);
        KeyReader { field, home, entries: Vec::new(), known: RefCell::default() }
    }
}

impl Drop for KeyReader<'_> {
    fn drop(&mut self) {
        let report = self.field.report;
        let known = report.add_home(self.home, &self.known.borrow());
        for TableEntry { entry, is_known, .. } in &self.entries {
            if !is_known.get() && !report.is_full() {
                let path = self.field.child(&entry.key, &entry.node).path;
                let stray = entry.key_spot.problem(&report.file, &path, entry.key.to_string());
                report.add_stray(stray, &known);
            }
        }
    }
}
