//! Reads JSON into the tree.

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};

use crate::limits::DEEPEST_NESTING;
use crate::syntax::{Lines, Malformed};
use crate::tree::{Entry, Node, Value};

/// Comments and trailing commas are allowed.
pub(crate) fn parse(text: &str) -> Result<Node, Malformed> {
    let lines = Lines::new(text);
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed =
        parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| Malformed {
            location: lines.location(error.range().start),
            message: error.kind().to_string(),
        })?;
    let empty = || Ok(Node { value: Value::Null, location: lines.location(0) });
    parsed.value.map_or_else(empty, |json| node(json, &lines, 0))
}

/// Converts the parser's tree, and frees it on the way so that the two are never both whole in
/// memory.
fn node(json: ast::Value, lines: &Lines, depth: usize) -> Result<Node, Malformed> {
    let location = lines.location(json.start());
    let inner = |json| node(json, lines, depth + 1);
    let value = match json {
        _ if depth > DEEPEST_NESTING => return Err(Malformed::too_deep(location)),
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::StringLit(text) => Value::Text(text.value.as_ref().into()),
        ast::Value::Array(array) => {
            let mut items = Vec::with_capacity(array.elements.len());
            for element in array.elements {
                items.push(inner(element)?);
            }
            Value::List(items.into())
        }
        ast::Value::Object(object) => {
            let mut entries = Vec::with_capacity(object.properties.len());
            for property in object.properties {
                let key = property.name.as_str().into();
                let key_location = lines.location(property.start());
                entries.push(Entry { key, key_location, node: inner(property.value)? });
            }
            Value::Map(entries.into())
        }
        ast::Value::NumberLit(_) | ast::Value::BooleanLit(_) => {
            Value::Text(json.text(lines.text).into())
        }
    };
    Ok(Node { value, location })
}
