//! Cutting text into the words by which names are compared.

use std::ops::Range;

use tourmeet_core::names;

/// Punctuation after which the words before no longer govern the words that follow.
const CLAUSE_MARKS: &str = ",;:.!?()[]/|>–—→、。，；：！？（）\n";

/// The voicing marks of Japanese kana. They are ignored, as accents on Latin letters are.
const VOICING_MARKS: [char; 2] = ['\u{3099}', '\u{309a}'];

#[derive(Debug, Clone)]
pub(super) struct Word {
    /// The word in lower case, without accents.
    pub letters: String,
    pub begins_clause: bool,
    pub has_capital: bool,
    /// Where it stands in the text.
    pub bytes: Range<usize>,
}

/// Whether a character is of a script in which no space marks the end of a name: Chinese,
/// Japanese, Thai, and Korean, whose particles are joined to the name.
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{eff}' | '\u{1100}'..='\u{11ff}' | '\u{3005}' | '\u{3040}'..='\u{30fa}'
        | '\u{30fc}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}'
        | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Each character of an unspaced script is a word of its own, and `&` and `+` are the word "and".
pub(super) fn split(text: &str) -> Vec<Word> {
    let is_letter =
        |c: char| !is_unspaced(c) && (c.is_alphanumeric() || matches!(c, '\u{300}'..='\u{36f}'));
    let mut words = Vec::new();
    let mut begins_clause = true;
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let length = if is_letter(first) {
            rest.find(|c| !is_letter(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let letters = match first {
            '&' | '+' | '＆' => "and".to_owned(),
            _ if is_letter(first) || is_unspaced(first) => {
                names::squash(&rest[..length]).replace(VOICING_MARKS, "")
            }
            _ => String::new(),
        };
        if letters.is_empty() {
            begins_clause |= CLAUSE_MARKS.contains(first) || rest.starts_with(" - ");
        } else {
            let bytes = start..start + length;
            words.push(Word {
                letters,
                begins_clause,
                has_capital: rest[..length].contains(char::is_uppercase),
                bytes,
            });
            begins_clause = false;
        }
        start += length;
    }
    words
}

pub(super) fn join(words: &[Word]) -> String {
    words.iter().map(|word| word.letters.as_str()).collect()
}
