//! The tree of values that every format is read into.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::problem::Problem;

/// A value, and where it was written.
#[derive(Debug, Clone)]
pub struct Node {
    /// The value itself.
    pub value: Value,
    /// Where the value starts.
    pub location: Location,
}

/// The content of a [`Node`].
///
/// A clone shares its lists and maps with the original until one of the two is changed. So the
/// conditions of an experiment share every part of a scenario that no factor touches.
#[derive(Debug, Clone)]
pub enum Value {
    /// An explicit null, or a value that was left empty.
    Null,
    /// Any other scalar, including a number, a date or a boolean, as it was written.
    Text(Rc<str>),
    /// The items of a list.
    List(Rc<Vec<Node>>),
    /// The entries of a table, in order. A key may appear more than once.
    Map(Rc<Vec<Entry>>),
}

/// A key for caches that is equal for a value and its unchanged clones. It holds on to the value,
/// so no other can be given the same address.
pub struct Identity(Value);

impl Identity {
    /// The identity of this node's value. Its location plays no part.
    pub fn of(node: &Node) -> Self {
        Self(node.value.clone())
    }

    fn address(&self) -> usize {
        match &self.0 {
            Value::Null => 0,
            Value::Text(text) => Rc::as_ptr(text).addr(),
            Value::List(items) => Rc::as_ptr(items).addr(),
            Value::Map(entries) => Rc::as_ptr(entries).addr(),
        }
    }
}

impl Ord for Identity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.address().cmp(&other.address())
    }
}

impl PartialOrd for Identity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Eq for Identity {}

/// One key of a table, and its value.
#[derive(Debug, Clone)]
pub struct Entry {
    /// The key as it was written.
    pub key: Rc<str>,
    /// Where the key starts.
    pub key_location: Location,
    /// Its value.
    pub node: Node,
}

/// Where a value came from.
#[derive(Debug, Clone)]
pub enum Location {
    /// A line and a column of the file that is being read, each counted from 1.
    File(usize, usize),
    /// A command-line flag, as it was typed.
    Flag(Rc<str>),
    /// The name of another file, with a line and a column in it.
    Elsewhere(Rc<str>, usize, usize),
}

impl Node {
    /// Marks this node and all below it as coming from `file`, so that their faults still name that
    /// file after they are mixed into another file's tree.
    pub fn claim_for(&mut self, file: &Rc<str>) {
        let mark = |location: &mut Location| {
            if let Location::File(line, column) = *location {
                *location = Location::Elsewhere(file.clone(), line, column);
            }
        };
        mark(&mut self.location);
        match &mut self.value {
            Value::List(items) => {
                Rc::make_mut(items).iter_mut().for_each(|item| item.claim_for(file))
            }
            Value::Map(entries) => Rc::make_mut(entries).iter_mut().for_each(|entry| {
                mark(&mut entry.key_location);
                entry.node.claim_for(file);
            }),
            Value::Null | Value::Text(_) => {}
        }
    }

    /// Converts to JSON. Text becomes a number or a boolean only if JSON would write that value in
    /// exactly the same way, so `9.30` stays a string.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Text(text) => (text.parse::<serde_json::Value>().ok())
                .filter(|value| {
                    (value.is_number() || value.is_boolean())
                        && value.to_string().as_str() == &**text
                })
                .unwrap_or_else(|| (**text).into()),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(entries) => {
                entries.iter().map(|entry| (&*entry.key, entry.node.to_json())).collect()
            }
        }
    }
}

impl Location {
    pub(crate) fn problem(&self, file: &str, key: &str, message: String) -> Problem {
        let (source, position) = match self {
            Self::File(line, column) => (file.to_owned(), Some((*line, *column))),
            Self::Elsewhere(file, line, column) => (file.to_string(), Some((*line, *column))),
            Self::Flag(flag) => (flag.to_string(), None),
        };
        Problem { source, position, key: key.to_owned(), message }
    }
}
