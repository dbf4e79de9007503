use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{DEEPEST_NESTING, Entry, Lines, Malformed, Node, Value};

pub(super) fn parse(text: &str) -> Result<Node, Malformed> {
    let lines = Lines::new(text);
    let table = DeTable::parse(text).map_err(|error| Malformed {
        spot: lines.spot(error.span().map_or(0, |span| span.start)),
        message: error.message().to_owned(),
    })?;
    node(&Spanned::new(0..0, DeValue::Table(table.into_inner())), &lines, 0)
}

fn node(toml: &Spanned<DeValue>, lines: &Lines, depth: usize) -> Result<Node, Malformed> {
    let spot = lines.spot(toml.span().start);
    let inner = |toml| node(toml, lines, depth + 1);
    let value = match toml.get_ref() {
        _ if depth > DEEPEST_NESTING => return Err(Malformed::too_deep(spot)),
        DeValue::String(text) => Value::Text(text.as_ref().into()),
        DeValue::Array(items) => Value::List(items.iter().map(inner).collect::<Result<_, _>>()?),
        DeValue::Table(table) => {
            let mut entries = Vec::new();
            for (key, value) in table {
                let key_spot = lines.spot(key.span().start);
                entries.push(Entry {
                    key: key.get_ref().as_ref().into(),
                    key_spot,
                    node: inner(value)?,
                });
            }
            Value::Map(entries)
        }
        _ => Value::Text(lines.text[toml.span()].replace('_', "").into()),
    };
    Ok(Node { value, spot })
}
