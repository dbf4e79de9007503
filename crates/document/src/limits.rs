//! How large a file may be.
//!
//! Once parsed, a small table takes a thousand bytes and a key several hundred. So they are counted
//! in the text, before any memory is spent on them.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// The limit on a scenario or a catalogue.
pub const LARGEST_FILE_MB: u64 = 32;
pub(crate) const DEEPEST_NESTING: usize = 32;
pub(crate) const MOST_TABLES: usize = 250_000;
/// Enough for 100 people to give a value to each of 200 options of 50 issues.
const MOST_KEYS: usize = 1_200_000;
const MOST_SEPARATORS: usize = 2_000_000;

/// The format of a file, which decides how its tables and keys are counted.
#[derive(Clone, Copy)]
pub(crate) enum Format {
    Toml,
    Json,
    Yaml,
}

pub(crate) fn too_many_tables() -> String {
    format!("has over {MOST_TABLES} tables and lists; split it")
}

/// Fails with the limit that `text` exceeds, if any. YAML's tables need no brackets, so its parser
/// counts them again as it goes.
pub(crate) fn check(format: Format, text: &str) -> Result<(), String> {
    let mut counts = [0; 256];
    for byte in text.as_bytes() {
        counts[*byte as usize] += 1;
    }
    let count = |bytes: &[u8]| bytes.iter().map(|byte| counts[usize::from(*byte)]).sum::<usize>();
    // TOML also nests with dots, and YAML with dashes and question marks.
    let (nesting_marks, keys) = match format {
        Format::Toml => (count(b"."), count(b"=")),
        Format::Json => (0, count(b":")),
        Format::Yaml => (count(b"-?"), count(b":")),
    };
    if count(b",[{\n") + nesting_marks > MOST_SEPARATORS {
        let why =
            format!("has over {MOST_SEPARATORS} lines, commas and other separators; split it");
        return Err(why);
    }
    let brackets = count(b"[{");
    let has_too_many_tables = match format {
        Format::Toml => brackets + nesting_marks > MOST_TABLES && toml_has_too_many_tables(text),
        Format::Json | Format::Yaml => brackets > MOST_TABLES,
    };
    if has_too_many_tables {
        return Err(too_many_tables());
    }
    if keys > MOST_KEYS {
        return Err(format!("has over {MOST_KEYS} keys; split it"));
    }
    Ok(())
}

/// Counts TOML's tables exactly, for a file whose rough count is too high. A dot in a key makes a
/// table, but a dot in a number or a string does not. Nor does a dot in a prefix that the key or
/// the header before it also had.
#[expect(clippy::wildcard_enum_match_arm, reason = "no other token opens a table")]
fn toml_has_too_many_tables(text: &str) -> bool {
    let mut tables = 0;
    // The words of the dotted name that is being read, and the tables that the last ones named.
    let mut words = Vec::new();
    let mut last_key = Vec::new();
    let mut last_header = Vec::new();
    // A bracket is a header's only outside any value.
    let mut in_value = false;
    let mut open_brackets = 0_usize;
    for token in Source::new(text).lex() {
        match token.kind() {
            TokenKind::Whitespace | TokenKind::Dot => continue,
            TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString => {
                words.push(&text[token.span().start()..token.span().end()]);
                continue;
            }
            TokenKind::Equals => {
                tables += new_parents(&words, &mut last_key);
                in_value = true;
            }
            TokenKind::Newline => in_value = open_brackets > 0,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket if in_value => {
                tables += 1;
                open_brackets += 1;
                last_key.clear();
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket if in_value => {
                open_brackets = open_brackets.saturating_sub(1);
            }
            TokenKind::RightSquareBracket if !words.is_empty() => {
                tables += 1 + new_parents(&words, &mut last_header);
                last_header.extend(words.last());
                last_key.clear();
            }
            _ => {}
        }
        if tables > MOST_TABLES {
            return true;
        }
        words.clear();
    }
    false
}

/// Counts the parent tables of the dotted name `words` that are not in `known`, and then replaces
/// `known` with those parents.
fn new_parents<'a>(words: &[&'a str], known: &mut Vec<&'a str>) -> usize {
    let parents = &words[..words.len().saturating_sub(1)];
    let shared = parents.iter().zip(&*known).take_while(|(parent, known)| parent == known).count();
    parents.clone_into(known);
    parents.len() - shared
}
