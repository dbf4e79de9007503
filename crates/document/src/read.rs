//! Reads a file as text, and parses the text in the format that its name implies.

use std::io::Read;
use std::path::Path;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::limits::{self, Format, LARGEST_FILE_MB};
use crate::problem::Problem;
use crate::syntax::{Lines, Malformed};
use crate::tree::{Location, Node};
use crate::{json, toml, yaml};

/// The limit on a table or a map, and on what an archive unpacks to.
pub(crate) const LARGEST_DATA_MB: u64 = 64;

/// Reads a text file of bounded size, and passes it through [`tidy`].
pub fn read_text(path: &Path) -> Result<String, Problem> {
    read_within(path, LARGEST_FILE_MB)
}

/// Like [`read_text`], for tables and maps, which programs write and which may be far larger.
pub fn read_large_text(path: &Path) -> Result<String, Problem> {
    read_within(path, LARGEST_DATA_MB)
}

fn read_within(path: &Path, most_mb: u64) -> Result<String, Problem> {
    let file = std::fs::File::open(path).map_err(|error| unreadable(path, &error))?;
    text_from(file, path, most_mb)
}

pub(crate) fn unreadable(path: &Path, error: &std::io::Error) -> Problem {
    Problem::of(path.display(), format!("cannot be read ({error}); check the path"))
}

pub(crate) fn text_from(reader: impl Read, path: &Path, most_mb: u64) -> Result<String, Problem> {
    let mut bytes = Vec::new();
    let mut reader = reader.take((most_mb << 20) + 1);
    reader.read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
    if bytes.len() as u64 > most_mb << 20 {
        return Err(Problem::of(path.display(), format!("is over {most_mb} MB; split it")));
    }
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(&bytes);
    match text.find(['\u{fffd}', '\0']).filter(|_| had_errors || text.contains('\0')) {
        Some(at) => {
            let location = Lines::new(&text).location(at);
            let file = path.display().to_string();
            Err(location.problem(&file, "", "is not UTF-8 text; save the file as UTF-8".into()))
        }
        None => Ok(tidy(&text)),
    }
}

/// Drops a byte order mark, replaces non-breaking spaces and normalizes accents, because two files
/// that look the same must give the same meeting.
pub fn tidy(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace('\u{a0}', " ");
    if is_nfc(&text) { text } else { text.nfc().collect() }
}

/// Parses `text` in the format that the extension of `file` names. The file itself is not opened.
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
    parse(text).map_err(|Malformed { location, message }| {
        let line = match location {
            Location::File(line, _) => text.lines().nth(line - 1).unwrap_or_default(),
            Location::Flag(_) | Location::Elsewhere(..) => "",
        };
        let fix = match line {
            _ if line.contains(['“', '”']) => {
                "; use straight quotes (\") in place of curly ones"
            }
            _ if line.starts_with("```") => "; remove the Markdown fence (```)",
            _ => "",
        };
        location.problem(file, "", format!("cannot be read as {name}: {message}{fix}"))
    })
}
