//! The `{placeholders}` in a participant's own `system_prompt`.

use std::collections::BTreeSet;

use tourmeet_core::{Unreadable, names};

const MOST_UNKNOWN_REPORTED: usize = 20;

/// What `{…}` may name in a participant's own `system_prompt`.
const PLACEHOLDERS: &[&str] = &[
    "name",
    "background",
    "personality",
    "preferences",
    "personal_goals",
    "goals",
    "knowledge",
    "role",
    "speaking_style",
    "tone",
    "explanation_style",
    "title",
    "global_goals",
    "constraints",
    "participants",
    "voting",
];

/// Describes each `{word}` that is not a placeholder, and that will therefore be sent as it stands.
pub fn check_system_prompt(template: &str) -> Vec<Unreadable> {
    let mut unknown = BTreeSet::new();
    fill(template, |word| {
        if placeholder(word).is_none() && unknown.len() < MOST_UNKNOWN_REPORTED {
            unknown.insert(word.to_owned());
        }
        None
    });
    let describe = |word: String| {
        let fix = names::suggest(&word, PLACEHOLDERS);
        let why = format!("is not a placeholder, and is sent as it stands; {fix}");
        Unreadable::new(&format!("{{{word}}}"), why)
    };
    unknown.into_iter().map(describe).collect()
}

pub(super) fn placeholder(word: &str) -> Option<&'static str> {
    let word = names::squash(word);
    PLACEHOLDERS.iter().copied().find(|known| names::is_key(&word, &[known]))
}

/// Replaces each `{word}` that has a value. Other braces, as in a JSON example, are text, and `{{`
/// is one brace.
pub(super) fn fill(template: &str, mut value: impl FnMut(&str) -> Option<String>) -> String {
    let doubles_braces = template.contains("{{");
    let mut filled = String::new();
    let mut rest = template;
    while let Some(at) = rest.find(['{', '}']) {
        filled.push_str(&rest[..at]);
        let (brace, after) = rest[at..].split_at(1);
        let word_ends = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (word, after_word) = after.split_at(word_ends.unwrap_or(after.len()));
        rest = match after_word.strip_prefix('}') {
            Some(after) if brace == "{" && !word.is_empty() => {
                filled.push_str(&value(word).unwrap_or_else(|| format!("{{{word}}}")));
                after
            }
            _ => {
                filled.push_str(brace);
                after.strip_prefix(brace).filter(|_| doubles_braces).unwrap_or(after)
            }
        };
    }
    filled + rest
}
