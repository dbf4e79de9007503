//! Typed reading of a document, which goes on after a fault so that all are reported at once.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rust_decimal::prelude::ToPrimitive;
use tourmeet_core::{Unreadable, names, parse_decimal, parse_flag};

use crate::diagnostics::Diagnostics;
use crate::problem::Problem;
use crate::tree::{Entry, Location, Node, Value};

impl Diagnostics {
    /// The field for the top of a document. Its faults, and those of the fields below it, are
    /// collected here.
    pub fn root<'a>(&'a self, node: &'a Node) -> Field<'a> {
        Field { node, path: String::new(), diagnostics: self }
    }
}

/// One value, and the path to it. A method that cannot read the value records a fault and returns
/// nothing, so the caller can go on to the next one.
#[derive(Clone)]
pub struct Field<'a> {
    /// The value, and where it was written.
    pub node: &'a Node,
    path: String,
    /// Where its faults are collected.
    pub diagnostics: &'a Diagnostics,
}

impl<'a> Field<'a> {
    fn problem(&self, message: impl Display) -> Problem {
        self.node.location.problem(&self.diagnostics.file, &self.path, message.to_string())
    }

    /// Records a fault. `message` is written to follow the path, as in "must be text".
    pub fn fault(&self, message: impl Display) {
        self.diagnostics.add(self.problem(message));
    }

    /// Records a warning about something that is allowed, but will not do what it seems to.
    pub fn notice(&self, message: impl Display) {
        self.diagnostics.add_notice(self.problem(message));
    }

    /// Whether a command-line flag set this value.
    pub fn is_from_flag(&self) -> bool {
        matches!(self.node.location, Location::Flag(_))
    }

    fn child(&self, key: &str, node: &'a Node) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self {
            node,
            path: format!("{}{dot}{}", self.path, names::shorten(key, 60)),
            diagnostics: self.diagnostics,
        }
    }

    /// A field with the same path, for a node that was made from this one.
    pub fn with_node<'b>(&self, node: &'b Node) -> Field<'b>
    where
        'a: 'b,
    {
        Field { node, path: self.path.clone(), diagnostics: self.diagnostics }
    }

    /// The text of a scalar, trimmed. A null is the empty string.
    pub fn text(&self) -> Option<&'a str> {
        match &self.node.value {
            Value::Text(text) => Some(text.trim()),
            Value::Null => Some(""),
            Value::List(_) | Value::Map(_) => {
                self.fault("must be one value, not a list or a table");
                None
            }
        }
    }

    /// Reads text, or a list of sentences, which it joins with semicolons.
    pub fn prose(&self) -> String {
        let items = self.list();
        items.iter().filter_map(Field::text).collect::<Vec<_>>().join("; ").replace("\r\n", "\n")
    }

    /// Reads a scalar with `read`, whose error becomes a fault.
    pub fn read<T>(&self, read: impl FnOnce(&str) -> Result<T, Unreadable>) -> Option<T> {
        let text = self.text().filter(|_| !self.diagnostics.is_full())?;
        read(text).map_err(|error| self.fault(error)).ok()
    }

    /// Reads a scalar with its type's `FromStr`.
    pub fn parse<T: FromStr<Err = Unreadable>>(&self) -> Option<T> {
        self.read(str::parse)
    }

    /// Reads a boolean, in any of its usual spellings.
    pub fn flag(&self) -> Option<bool> {
        self.read(parse_flag)
    }

    /// Reads a number that must be within `range`.
    pub fn number(&self, range: RangeInclusive<f64>) -> Option<f64> {
        self.read(|typed| {
            let why = || format!("is not from {} to {}", range.start(), range.end());
            let number = parse_decimal(typed)?.to_f64().filter(|number| range.contains(number));
            number.ok_or_else(|| Unreadable::new(typed, why()))
        })
    }

    /// Reads a whole number that must be within `range`. It may have separators between its
    /// thousands.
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

    /// The items of a list. A single value counts as a list of one.
    pub fn list(&self) -> Vec<Self> {
        let Value::List(items) = &self.node.value else { return vec![self.clone()] };
        let item = |(index, node)| Self {
            node,
            path: format!("{}[{index}]", self.path),
            diagnostics: self.diagnostics,
        };
        items.iter().enumerate().map(item).collect()
    }

    fn entries(&self) -> &'a [Entry] {
        match &self.node.value {
            Value::Map(entries) => entries,
            Value::Null => &[],
            Value::Text(_) | Value::List(_) => {
                self.fault("must be a table of keys and values");
                &[]
            }
        }
    }

    /// The entries of a table whose keys the user chooses, such as the names of endpoints.
    pub fn pairs(&self) -> Vec<(&'a str, Self)> {
        let pair = |entry: &'a Entry| (entry.key.trim(), self.child(&entry.key, &entry.node));
        self.entries().iter().map(pair).collect()
    }

    /// Whether this is a table. It records no fault.
    pub fn is_table(&self) -> bool {
        matches!(self.node.value, Value::Map(_))
    }

    /// Whether this is a scalar or null. It records no fault.
    pub fn is_text(&self) -> bool {
        !matches!(self.node.value, Value::Map(_) | Value::List(_))
    }

    /// Whether this is a table with `key`, which must be given in lower case and without
    /// punctuation.
    pub fn has_key(&self, key: &str) -> bool {
        self.is_table() && self.entries().iter().any(|entry| names::squash(&entry.key) == key)
    }

    /// Starts to read a table whose keys are fixed. `section` says where it is, as in "under
    /// `settings`", for the message about a key that is in the wrong table.
    pub fn table(&self, section: &'static str) -> KeyReader<'a> {
        let listed = |entry: &'a Entry| TrackedEntry {
            squashed_key: names::squash(&entry.key),
            entry,
            is_known: Cell::new(false),
        };
        let entries = self.entries().iter().map(listed).collect();
        KeyReader { field: self.clone(), section, entries, known: RefCell::default() }
    }
}

/// Reads a table whose keys are fixed. Keys match in any letter case and with any punctuation. When
/// the reader is dropped, it reports every key that was never asked for as unknown.
pub struct KeyReader<'a> {
    /// The table itself.
    pub field: Field<'a>,
    section: &'static str,
    entries: Vec<TrackedEntry<'a>>,
    /// Every key that was asked for, some of them more than once.
    known: RefCell<Vec<&'static str>>,
}

struct TrackedEntry<'a> {
    squashed_key: String,
    entry: &'a Entry,
    is_known: Cell<bool>,
}

impl<'a> KeyReader<'a> {
    /// The value of `key`, or `None` if it is missing, null or empty.
    pub fn get(&self, key: &'static str) -> Option<Field<'a>> {
        self.get_any(&[key])
    }

    /// Like [`Self::get`], for a key that has several names.
    pub fn get_any(&self, keys: &[&'static str]) -> Option<Field<'a>> {
        self.find(keys).filter(|field| match &field.node.value {
            Value::Null => false,
            Value::Text(text) => !text.trim().is_empty(),
            Value::List(_) | Value::Map(_) => true,
        })
    }

    /// Like [`Self::get_any`], but it also returns a value that is null or empty.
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

    /// Reports no key of this table as unknown, because the caller reads the others itself.
    pub fn allow_other_keys(&self) {
        self.entries.iter().for_each(|listed| listed.is_known.set(true));
    }

    /// The [`Field::prose`] of a key that has several names, or the empty string if it is missing.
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
    pub fn table(&self, key: &'static str, section: &'static str) -> KeyReader<'a> {
        self.get(key).map_or_else(|| self.empty_table(key, section), |field| field.table(section))
    }

    /// A reader that has no entries, in place of the table `key`.
    pub fn empty_table(&self, key: &'static str, section: &'static str) -> KeyReader<'a> {
        let field = self.field.child(key, self.field.node);
        KeyReader { field, section, entries: Vec::new(), known: RefCell::default() }
    }
}

impl Drop for KeyReader<'_> {
    fn drop(&mut self) {
        let diagnostics = self.field.diagnostics;
        let known = diagnostics.add_section(self.section, &self.known.borrow());
        for TrackedEntry { entry, is_known, .. } in &self.entries {
            if !is_known.get() && !diagnostics.is_full() {
                let path = self.field.child(&entry.key, &entry.node).path;
                let unknown_key =
                    entry.key_location.problem(&diagnostics.file, &path, entry.key.to_string());
                diagnostics.add_unknown_key(unknown_key, &known);
            }
        }
    }
}
