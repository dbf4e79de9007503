//! Matching names as people and models type them.

mod replacing;

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::Unreadable;

pub use replacing::{forms_of, replace_words};

/// The form in which names are compared: no case, accents, spaces or punctuation.
pub fn squash(text: &str) -> String {
    let ignored = |c: char| {
        c.is_whitespace()
            || c.is_ascii_punctuation()
            || matches!(c, '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{201f}' | '\u{feff}')
    };
    if text.is_ascii() {
        return text.chars().filter(|c| !ignored(*c)).map(|c| c.to_ascii_lowercase()).collect();
    }
    text.nfkd().filter(|c| !ignored(*c)).flat_map(char::to_lowercase).collect()
}

/// Whether `squashed` is what [`squash`] makes of one of `keys`, which are our own and in ASCII.
/// Reading a scenario asks this thousands of times, so it allocates nothing.
pub fn is_key(squashed: &str, keys: &[&str]) -> bool {
    keys.iter().any(|key| {
        let letters = key.bytes().filter(u8::is_ascii_alphanumeric);
        letters.map(|letter| letter.to_ascii_lowercase()).eq(squashed.bytes())
    })
}

/// Lower case, with full-width characters, odd spaces and dashes in their ASCII form.
pub fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.trim().to_ascii_lowercase();
    }
    let ascii = |c| match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{301c}' => '~',
        '\u{2019}' => '\'',
        other => other,
    };
    text.nfkc().map(ascii).collect::<String>().trim().to_lowercase()
}

/// The choice that `typed` is most likely a misspelling of.
pub fn nearest<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = squash(&shorten(typed, 80));
    let likeness = |choice: &str| {
        let choice = squash(choice);
        let abbreviates = typed.len() > 3 && (choice.contains(&typed) || typed.contains(&choice));
        let spelling = strsim::normalized_damerau_levenshtein(&typed, &choice);
        if abbreviates { spelling.max(0.6) } else { spelling }
    };
    choices
        .into_iter()
        .map(|choice| (likeness(choice), choice))
        .filter(|(likeness, _)| *likeness >= 0.6)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, choice)| choice)
}

/// The position of `typed` among `choices`; `what` reads like "a voting rule".
pub fn choose(typed: &str, choices: &[&str], what: &str) -> Result<usize, Unreadable> {
    let wanted = squash(typed);
    choices.iter().position(|choice| squash(choice) == wanted).ok_or_else(|| {
        Unreadable::new(typed, format_args!("is not {what}; {}", suggest(typed, choices)))
    })
}

/// The fix for an unknown name: the nearest choice, or else all of them.
pub fn suggest(typed: &str, choices: &[&str]) -> String {
    match nearest(typed, choices.iter().copied()) {
        Some(choice) => format!("did you mean `{choice}`?"),
        None => format!("use one of: {}", choices.join(", ")),
    }
}

/// At most `limit` characters of `text`.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// Joins items as "a", "a and b" or "a, b and c".
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// A number with its noun, as in "1 stop" or "2 stops".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or_default();
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text` trimmed, with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Text from a file or a model, on one line and with nothing in it that a terminal would obey.
pub fn inert(text: &str) -> String {
    without_controls(&one_line(text))
}

/// Whether a terminal, a browser or an editor would act on a character instead of showing it:
/// a control, a separator of lines, a change of direction, or what XML forbids.
pub fn is_obeyed(c: char) -> bool {
    c.is_control()
        || is_direction_mark(c)
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{206f}')
        || matches!(c, '\u{fff9}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}')
}

fn is_direction_mark(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}')
}

/// Keeps line feeds and tabs, and shows any other character that [would be obeyed](is_obeyed) as
/// U+FFFD, or as a space if it is white space.
pub fn without_controls(text: &str) -> String {
    let shown = |c: char| match c {
        '\n' | '\t' => Some(c),
        _ if !is_obeyed(c) => Some(c),
        _ if c.is_whitespace() => Some(' '),
        // Ordinary Arabic and Hebrew text has these marks, and reads well enough without them.
        _ if is_direction_mark(c) => None,
        _ => Some(char::REPLACEMENT_CHARACTER),
    };
    text.chars().filter_map(shown).collect()
}

/// Text on one line that Markdown shows as it is.
pub fn markdown_text(text: &str) -> String {
    on_one_line(text, |c| "\\`*_[]<>|#&~$".contains(c).then(|| format!("\\{c}")))
}

/// Text with no line break and no control in it. `escape` replaces the characters that are markup.
pub fn on_one_line(text: &str, escape: fn(char) -> Option<String>) -> String {
    let shown = |c: char| escape(c).unwrap_or_else(|| if c.is_control() { ' ' } else { c }.into());
    without_controls(text).chars().map(shown).collect()
}

/// Declares an enum whose variants have the same names in files, logs and SQL.
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* $vis:vis enum $type:ident: $what:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        $vis enum $type {
            $($(#[$variant_meta])* #[serde(rename = $name)] $variant,)+
        }

        impl $type {
            /// Every variant, in the order of its declaration.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name used in files, logs and SQL.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Unreadable;

            fn from_str(typed: &str) -> Result<Self, Self::Err> {
                let position = $crate::names::choose(typed, &[$($name),+], $what)?;
                Ok(Self::ALL[position])
            }
        }
    };
}
