//! An XML file as a tree of elements and their attributes. Its text is not kept.

use std::collections::BTreeMap;
use std::path::Path;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use tourmeet_document::{Problem, read_text};

const DEEPEST: usize = 64;

#[derive(Default)]
pub(crate) struct Element {
    pub tag: String,
    attributes: BTreeMap<String, String>,
    pub children: Vec<Element>,
}

impl Element {
    /// Reads a file. Its top element is the only child of the one that is returned.
    pub(crate) fn read(path: &Path) -> Result<Self, Problem> {
        let text = read_text(path)?;
        let mut reader = Reader::from_str(&text);
        let mut open = vec![Self::default()];
        let broken = |offset: u64, why: String| {
            let line = text.bytes().take(offset as usize).filter(|byte| *byte == b'\n').count() + 1;
            Problem::on_line(
                path.display(),
                line,
                format!("is not XML ({why}); correct it, or move it out of the folder"),
            )
        };
        loop {
            let event = reader
                .read_event()
                .map_err(|error| broken(reader.error_position(), error.to_string()))?;
            let start = |start: &BytesStart| {
                Self::of(start).map_err(|why| broken(reader.buffer_position(), why))
            };
            let finished = if let Event::Start(tag) = &event {
                open.push(start(tag)?);
                None
            } else if let Event::Empty(tag) = &event {
                Some(start(tag)?)
            } else {
                open.pop_if(|_| matches!(event, Event::End(_) | Event::Eof))
            };
            match (finished, open.len(), event == Event::Eof) {
                (Some(document), 0, _) => return Ok(document),
                (_, _, true) => {
                    return Err(broken(reader.buffer_position(), "it ends too soon".into()));
                }
                (_, DEEPEST.., _) => {
                    return Err(broken(
                        reader.buffer_position(),
                        format!("it nests over {DEEPEST} deep"),
                    ));
                }
                (finished, depth, false) => open[depth - 1].children.extend(finished),
            }
        }
    }

    fn of(start: &BytesStart) -> Result<Self, String> {
        let mut element =
            Self { tag: start.local_name().as_ref().to_lowercase(), ..Self::default() };
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| error.to_string())?;
            let value = attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .map_err(|error| error.to_string())?;
            element
                .attributes
                .insert(attribute.key.local_name().as_ref().to_lowercase(), value.trim().into());
        }
        Ok(element)
    }

    pub(crate) fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(String::as_str)
    }

    /// An attribute's value, if it is a finite number.
    pub(crate) fn number(&self, attribute: &str) -> Option<f64> {
        self.get(attribute)?
            .replace(',', ".")
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
    }

    /// Every element with this tag, at any depth below this one.
    pub(crate) fn all(&self, tag: &str) -> Vec<&Self> {
        let of_child = |child| {
            [
                Some(child).filter(|child: &&Self| child.tag == tag).into_iter().collect(),
                Self::all(child, tag),
            ]
            .concat()
        };
        self.children.iter().flat_map(of_child).collect()
    }
}
