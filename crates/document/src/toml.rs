use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{DEEPEST_NESTING, Entry, Lines, Malformed, Node, Value};

pub(crate) fn parse(text: &str) -> Result<Node, Malformed> {
    let lines = Lines::new(text);
    let table = DeTable::parse(text).map_err(|error| Malformed {
        spot: lines.spot(error.span().map_or(0, |span| span.start)),
        message: error.message().to_owned(),
    })?;
    node(Spanned::new(0..0, DeValue::Table(table.into_inner())), &lines, 0)
}

/// Takes the parser's tree apart as it goes, so that the two are never both whole in memory.
fn node(toml: Spanned<DeValue>, lines: &Lines, depth: usize) -> Result<Node, Malformed> {
    let span = toml.span();
    let spot = lines.spot(span.start);
    let inner = |toml| node(toml, lines, depth + 1);
    let value = match toml.into_inner() {
        _ if depth > DEEPEST_NESTING => return Err(Malformed::too_deep(spot)),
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
                let key_spot = lines.spot(key.span().start);
                entries.push(Entry {
                    key: key.get_ref().as_ref().into(),
                    key_spot,
                    node: inner(value)?,
                });
            }
            Value::Map(entries.into())
        }
        _ => Value::Text(lines.text[span].replace('_', "").into()),
    };
    Ok(Node { value, spot })
}
