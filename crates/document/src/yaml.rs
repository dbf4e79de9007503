use std::collections::BTreeMap;
use std::rc::Rc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput};

use crate::limits::{MOST_TABLES, too_many_tables};
use crate::{DEEPEST_NESTING, Entry, Location, Malformed, Node, Value};

/// How many values anchors and aliases may copy in all. Nested ones multiply.
const MOST_COPIED: usize = 200_000;
/// A text counts as one more for every so many bytes.
const TEXT_OF_A_VALUE: usize = 200;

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
            Err(Malformed { spot: second.spot, message })
        }
        _ => Ok(document.unwrap_or(Node { value: Value::Null, spot: Location::File(1, 1) })),
    }
}

struct Builder<'a> {
    events: Parser<'a, StrInput<'a>>,
    anchors: BTreeMap<usize, Node>,
    copied: usize,
    /// The maps and lists so far.
    tables: usize,
}

fn spot(marker: &Marker) -> Location {
    Location::File(marker.line().max(1), marker.col() + 1)
}

/// The number of values in a node, and its depth.
fn measure(node: &Node) -> (usize, usize) {
    let children: Vec<&Node> = match &node.value {
        Value::List(items) => items.iter().collect(),
        Value::Map(entries) => entries.iter().map(|entry| &entry.node).collect(),
        Value::Text(text) => return (1 + text.len() / TEXT_OF_A_VALUE, 0),
        Value::Null => Vec::new(),
    };
    children.into_iter().map(measure).fold((1, 0), |(n, depth), (m, d)| (n + m, depth.max(d + 1)))
}

impl Builder<'_> {
    /// `None` at the end of a list, a map or the file.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Malformed> {
        let (event, spot) = loop {
            match self.events.next().transpose() {
                Ok(Some((
                    Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd,
                    _,
                ))) => {}
                Ok(Some((event, span))) => break (event, spot(&span.start)),
                Ok(None) => return Ok(None),
                Err(error) => {
                    return Err(Malformed {
                        spot: spot(error.marker()),
                        message: error.info().into(),
                    });
                }
            }
        };
        self.tables +=
            usize::from(matches!(event, Event::SequenceStart(..) | Event::MappingStart(..)));
        let (value, anchor) = match event {
            _ if self.tables > MOST_TABLES => {
                return Err(Malformed { spot, message: format!("it {}", too_many_tables()) });
            }
            _ if depth > DEEPEST_NESTING => return Err(Malformed::too_deep(spot)),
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
                    return Err(Malformed { spot, message: "an alias refers to itself".into() });
                };
                self.account_for_copy(&node, depth, &spot)?;
                return Ok(Some(node));
            }
            _ => return Ok(None),
        };
        let node = Node { value, spot };
        if anchor != 0 {
            self.account_for_copy(&node, depth, &node.spot)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(Some(node))
    }

    fn account_for_copy(
        &mut self,
        node: &Node,
        depth: usize,
        spot: &Location,
    ) -> Result<(), Malformed> {
        let (values, own_depth) = measure(node);
        self.copied += values;
        if self.copied > MOST_COPIED {
            let message = format!("aliases copy over {MOST_COPIED} values; use fewer");
            return Err(Malformed { spot: spot.clone(), message });
        }
        if depth + own_depth > DEEPEST_NESTING {
            return Err(Malformed::too_deep(spot.clone()));
        }
        Ok(())
    }

    /// A map's own keys win over those that `<<` merges in.
    fn entries(&mut self, depth: usize) -> Result<Vec<Entry>, Malformed> {
        let (mut own, mut merged) = (Vec::new(), Vec::new());
        while let Some(Node { value: key, spot: key_spot }) = self.node(depth)? {
            let (Value::Text(key), Some(node)) = (key, self.node(depth)?) else {
                return Err(Malformed { spot: key_spot, message: "a key must be text".into() });
            };
            match (&*key, node.value) {
                ("<<", Value::List(maps)) => {
                    merged.extend(maps.iter().map(|map| map.value.clone()))
                }
                ("<<", map) => merged.push(map),
                (_, value) => own.push(Entry { key, key_spot, node: Node { value, ..node } }),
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
