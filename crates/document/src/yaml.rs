//! Reads YAML into the tree, with a limit on how much its aliases may expand.

use std::collections::BTreeMap;
use std::rc::Rc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput};

use crate::limits::{DEEPEST_NESTING, MOST_TABLES, too_many_tables};
use crate::syntax::Malformed;
use crate::tree::{Entry, Location, Node, Value};

/// How many values anchors and aliases may copy in all. Nested aliases multiply, so without a limit
/// a small file could fill the memory.
const MOST_COPIED: usize = 200_000;
/// Towards that limit, a long text counts as one more value for every so many bytes.
const BYTES_PER_VALUE: usize = 200;

pub(crate) fn parse(text: &str) -> Result<Node, Malformed> {
    let mut builder = Builder {
        events: Parser::new_from_str(text),
        anchors: BTreeMap::new(),
        copied: 0,
        tables: 0,
    };
    let document = builder.node(0)?;
    match builder.node(0)? {
        Some(second) if !matches!(second.value, Value::Null) => {
            let message = "a second document begins; list scenarios under `meetings`".into();
            Err(Malformed { location: second.location, message })
        }
        _ => Ok(document.unwrap_or(Node { value: Value::Null, location: Location::File(1, 1) })),
    }
}

struct Builder<'a> {
    events: Parser<'a, StrInput<'a>>,
    anchors: BTreeMap<usize, Node>,
    copied: usize,
    /// The number of maps and lists so far.
    tables: usize,
}

fn location_of(marker: &Marker) -> Location {
    Location::File(marker.line().max(1), marker.col() + 1)
}

/// The number of values in a node, and its depth.
fn measure(node: &Node) -> (usize, usize) {
    let children: Vec<&Node> = match &node.value {
        Value::List(items) => items.iter().collect(),
        Value::Map(entries) => entries.iter().map(|entry| &entry.node).collect(),
        Value::Text(text) => return (1 + text.len() / BYTES_PER_VALUE, 0),
        Value::Null => Vec::new(),
    };
    children.into_iter().map(measure).fold((1, 0), |(n, depth), (m, d)| (n + m, depth.max(d + 1)))
}

impl Builder<'_> {
    /// Reads the next value, or returns `None` at the end of a list, a map or the file.
    #[expect(clippy::wildcard_enum_match_arm, reason = "every other event ends something")]
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Malformed> {
        let (event, location) = loop {
            match self.events.next().transpose() {
                Ok(Some((
                    Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd,
                    _,
                ))) => {}
                Ok(Some((event, span))) => break (event, location_of(&span.start)),
                Ok(None) => return Ok(None),
                Err(error) => {
                    return Err(Malformed {
                        location: location_of(error.marker()),
                        message: error.info().into(),
                    });
                }
            }
        };
        self.tables +=
            usize::from(matches!(event, Event::SequenceStart(..) | Event::MappingStart(..)));
        let (value, anchor) = match event {
            _ if self.tables > MOST_TABLES => {
                return Err(Malformed { location, message: format!("it {}", too_many_tables()) });
            }
            _ if depth > DEEPEST_NESTING => return Err(Malformed::too_deep(location)),
            Event::Scalar(text, style, anchor, _) => {
                let null = matches!(&*text, "" | "~" | "null" | "Null" | "NULL");
                let null = null && style == ScalarStyle::Plain;
                (if null { Value::Null } else { Value::Text(text.into()) }, anchor)
            }
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.node(depth + 1).transpose());
                (Value::List(Rc::new(items.collect::<Result<_, _>>()?)), anchor)
            }
            Event::MappingStart(anchor, _) => (Value::Map(self.entries(depth + 1)?.into()), anchor),
            Event::Alias(anchor) => {
                let Some(node) = self.anchors.get(&anchor).cloned() else {
                    return Err(Malformed {
                        location,
                        message: "an alias refers to itself".into(),
                    });
                };
                self.account_for_copy(&node, depth, &location)?;
                return Ok(Some(node));
            }
            _ => return Ok(None),
        };
        let node = Node { value, location };
        if anchor != 0 {
            self.account_for_copy(&node, depth, &node.location)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(Some(node))
    }

    fn account_for_copy(
        &mut self,
        node: &Node,
        depth: usize,
        location: &Location,
    ) -> Result<(), Malformed> {
        let (values, own_depth) = measure(node);
        self.copied += values;
        if self.copied > MOST_COPIED {
            let message = format!("aliases copy over {MOST_COPIED} values; use fewer");
            return Err(Malformed { location: location.clone(), message });
        }
        if depth + own_depth > DEEPEST_NESTING {
            return Err(Malformed::too_deep(location.clone()));
        }
        Ok(())
    }

    /// Reads the entries of a map. Its own keys win over those that `<<` merges in.
    fn entries(&mut self, depth: usize) -> Result<Vec<Entry>, Malformed> {
        let mut own = Vec::new();
        let mut merged = Vec::new();
        while let Some(Node { value: key, location: key_location }) = self.node(depth)? {
            let (Value::Text(key), Some(node)) = (key, self.node(depth)?) else {
                return Err(Malformed {
                    location: key_location,
                    message: "a key must be text".into(),
                });
            };
            match (&*key, node.value) {
                ("<<", Value::List(maps)) => {
                    merged.extend(maps.iter().map(|map| map.value.clone()))
                }
                ("<<", map) => merged.push(map),
                (_, value) => own.push(Entry { key, key_location, node: Node { value, ..node } }),
            }
        }
        let mut keys: std::collections::BTreeSet<_> = own.iter().map(|e| e.key.clone()).collect();
        for map in merged {
            if let Value::Map(entries) = map {
                own.extend(entries.iter().filter(|entry| keys.insert(entry.key.clone())).cloned());
            }
        }
        own.shrink_to_fit();
        Ok(own)
    }
}
