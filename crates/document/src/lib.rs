//! TOML, JSON and YAML as one tree that remembers where each value stood.
//!
//! Every scalar stays text until a key's reader knows what it should be, so `"40"` equals `40`
//! and `9.30` is not `9.3`.

mod fields;
mod json;
mod limits;
mod overrides;
mod problem;
mod report;
mod toml;
mod whole_file;
mod yaml;

use std::cmp::Ordering;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use fields::{Field, KeyReader};
use limits::{DEEPEST_NESTING, LARGEST_FILE_MB};
pub use overrides::steps;
pub use problem::{Problem, Problems, text_within};
pub use report::Diagnostics;
pub use whole_file::{WholeFile, replaceable};

#[derive(Clone, Copy)]
enum Format {
    Toml,
    Json,
    Yaml,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub value: Value,
    pub spot: Location,
}

/// A clone shares its lists and maps with the original until one of the two is changed. So the
/// conditions of an experiment share every part of a scenario that no factor touches.
#[derive(Debug, Clone)]
pub enum Value {
    Null,
    Text(Rc<str>),
    List(Rc<Vec<Node>>),
    Map(Rc<Vec<Entry>>),
}

/// A key for caches that is equal for a value and its unchanged clones. It holds on to the value,
/// so no other can be given the same address.
pub struct Identity(Value);

impl Identity {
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

#[derive(Debug, Clone)]
pub struct Entry {
    pub key: Rc<str>,
    pub key_spot: Location,
    pub node: Node,
}

#[derive(Debug, Clone)]
pub enum Location {
    /// A line and a column, from 1.
    File(usize, usize),
    Flag(Rc<str>),
    /// In a file other than the one being read.
    Elsewhere(Rc<str>, usize, usize),
}

impl Node {
    /// Marks it as coming from `file`, so that it can be mixed into another file's tree.
    pub fn claim_for(&mut self, file: &Rc<str>) {
        let mark = |spot: &mut Location| {
            if let Location::File(line, column) = *spot {
                *spot = Location::Elsewhere(file.clone(), line, column);
            }
        };
        mark(&mut self.spot);
        match &mut self.value {
            Value::List(items) => {
                Rc::make_mut(items).iter_mut().for_each(|item| item.claim_for(file))
            }
            Value::Map(entries) => Rc::make_mut(entries).iter_mut().for_each(|entry| {
                mark(&mut entry.key_spot);
                entry.node.claim_for(file);
            }),
            Value::Null | Value::Text(_) => {}
        }
    }

    /// Text that JSON would write just so as a number or a boolean becomes one.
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

/// A file that is not well formed.
struct Malformed {
    spot: Location,
    message: String,
}

impl Malformed {
    fn too_deep(spot: Location) -> Self {
        Self { spot, message: format!("is nested over {DEEPEST_NESTING} levels deep; flatten it") }
    }
}

impl Location {
    fn problem(&self, file: &str, key: &str, message: String) -> Problem {
        let (source, position) = match self {
            Self::File(line, column) => (file.to_owned(), Some((*line, *column))),
            Self::Elsewhere(file, line, column) => (file.to_string(), Some((*line, *column))),
            Self::Flag(flag) => (flag.to_string(), None),
        };
        Problem { source, position, key: key.to_owned(), message }
    }
}

/// Finds the line and column of a byte offset.
struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    /// Counting characters would take quadratic time on a file that is one long line.
    const COUNTED: usize = 2_000;

    fn new(text: &'a str) -> Self {
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Self { text, starts: starts.collect() }
    }

    fn spot(&self, offset: usize) -> Location {
        let line = self.starts.partition_point(|start| *start <= offset);
        let before = self.text.get(self.starts[line - 1]..offset).unwrap_or_default();
        let column =
            if before.len() > Self::COUNTED { before.len() } else { before.chars().count() };
        Location::File(line, column + 1)
    }
}

pub fn read_text(path: &Path) -> Result<String, Problem> {
    let problem = |message: String| Problem::of(path.display(), message);
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take((LARGEST_FILE_MB << 20) + 1).read_to_end(&mut bytes))
        .map_err(|error| problem(format!("cannot be read ({error}); check the path")))?;
    if bytes.len() as u64 > LARGEST_FILE_MB << 20 {
        return Err(problem(format!("is over {LARGEST_FILE_MB} MB; split it")));
    }
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(&bytes);
    match text.find(['\u{fffd}', '\0']).filter(|_| had_errors || text.contains('\0')) {
        Some(at) => {
            let (spot, file) = (Lines::new(&text).spot(at), path.display().to_string());
            Err(spot.problem(&file, "", "is not UTF-8 text; save the file as UTF-8".into()))
        }
        None => Ok(tidy(&text)),
    }
}

/// Text that looks the same must give the same meeting.
pub fn tidy(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace('\u{a0}', " ");
    if is_nfc(&text) { text } else { text.nfc().collect() }
}

/// Parses by the extension of `file`.
pub fn parse(file: &str, text: &str) -> Result<Node, Problem> {
    let extension =
        Path::new(file).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (format, name, parse): (_, _, fn(&str) -> _) = match extension.as_str() {
        "toml" => (Format::Toml, "TOML", toml::parse),
        "json" => (Format::Json, "JSON", json::parse),
        "yaml" | "yml" => (Format::Yaml, "YAML", yaml::parse),
        _ => return Err(Problem::of(file, "has no known format; name it .toml, .json or .yaml")),
    };
    limits::check(format, text).map_err(|why| Problem::of(file, why))?;
    parse(text).map_err(|Malformed { spot, message }| {
        let line = match spot {
            Location::File(line, _) => text.lines().nth(line - 1).unwrap_or_default(),
            _ => "",
        };
        let fix = match line {
            _ if line.contains(['“', '”']) => {
                "; use straight quotes (\") in place of curly ones"
            }
            _ if line.starts_with("```") => "; remove the Markdown fence (```)",
            _ => "",
        };
        spot.problem(file, "", format!("cannot be read as {name}: {message}{fix}"))
    })
}
