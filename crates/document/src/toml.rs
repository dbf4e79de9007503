//! Reads TOML into the tree.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::limits::DEEPEST_NESTING;
use crate::syntax::{Lines, Malformed};
use crate::tree::{Entry, Node, Value};

pub(crate) fn parse(text: &str) -> Result<Node, Malformed> {
    let lines = Lines::new(text);
    let table = DeTable::parse(text).map_err(|error| Malformed {
        location: lines.location(error.span().map_or(0, |span| span.start)),
        message: error.message().to_owned(),
    })?;
    node(Spanned::new(0..0, DeValue::Table(table.into_inner())), &lines, 0)
}

/// Converts the parser's tree, and frees it on the way so that the two are never both whole in
/// memory.
fn node(toml: Spanned<DeValue>, lines: &Lines, depth: usize) -> Result<Node, Malformed> {
    let span = toml.span();
    let location = lines.location(span.start);
    let inner = |toml| node(toml, lines, depth + 1);
    let value = match toml.into_inner() {
        _ if depth > DEEPEST_NESTING => return Err(Malformed::too_deep(location)),
        DeValue::String(text) => Value::Text(text.as_ref().into()),
        DeValue::Array(array) => {
            let mut items = Vec::with_capacity(array.len());
            for element in array {
                items.push(inner(element)?);
            }
            Value::List(items.into())
        }
        DeValue::Table(table) => {
            let mut entries = Vec::with_capacity(table.len());
            for (key, value) in table {
                let key_location = lines.location(key.span().start);
                entries.push(Entry {
                    key: key.get_ref().as_ref().into(),
                    key_location,
                    node: inner(value)?,
                });
            }
            Value::Map(entries.into())
        }
        DeValue::Integer(_) | DeValue::Float(_) | DeValue::Boolean(_) | DeValue::Datetime(_) => {
            Value::Text(lines.text[span].replace('_', "").into())
        }
    };
    Ok(Node { value, location })
}
