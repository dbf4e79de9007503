//! Numbers and yes-or-no values as they are typed.

use rust_decimal::Decimal;

use crate::{Unreadable, names};

/// Keeps sums and conversions far from the end of `Decimal`'s range.
const MOST_DIGITS: usize = 12;

/// Reads `true`, `yes`, `on`, `1` or their opposites.
pub fn parse_flag(typed: &str) -> Result<bool, Unreadable> {
    match names::plain(typed).as_str() {
        "true" | "yes" | "y" | "on" | "1" => Ok(true),
        "false" | "no" | "n" | "off" | "0" => Ok(false),
        _ => Err(Unreadable::new(typed, "is not true or false")),
    }
}

/// Reads a quantity that is never written in thousands: `0.5`, `0,5`, `-9.1393`, `1e-3`.
pub fn parse_decimal(typed: &str) -> Result<Decimal, Unreadable> {
    let text = names::plain(typed).replacen(',', ".", 1);
    text.parse::<Decimal>()
        .or_else(|_| Decimal::from_scientific(&text))
        .ok()
        .filter(|number| number.abs() < Decimal::from(10_u64.pow(MOST_DIGITS as u32)))
        .map(|number| number.normalize())
        .ok_or_else(|| Unreadable::new(typed, "is not a number; write one like 0.5"))
}

/// Refuses a number like `1,500`, for values in which a comma is as likely to mark decimals as
/// thousands.
pub fn refuse_ambiguous_comma(typed: &str) -> Result<&str, Unreadable> {
    for token in tokens(&names::plain(typed)) {
        if let Token::Digits(digits) = token
            && let Some((whole, fraction)) = digits.split_once(',')
            && could_be_thousands(whole, fraction)
        {
            let why = format!(
                "is ambiguous: the comma may mark thousands or decimals; write {whole}{fraction} or {digits}0"
            );
            return Err(Unreadable::new(typed, why));
        }
    }
    Ok(typed)
}

fn could_be_thousands(before: &str, after: &str) -> bool {
    after.len() == 3
        && (1..=3).contains(&before.len())
        && !before.starts_with('0')
        && before.bytes().all(|byte| byte.is_ascii_digit())
}

/// Why some digits are no amount.
#[derive(Debug, PartialEq)]
pub enum BadAmount {
    /// `1.500` is 1500 to some readers and 1.5 to others.
    Ambiguous,
    /// It has over 12 digits.
    TooLarge,
    /// Its marks are in the wrong places.
    Malformed,
}

/// Reads digits that may be grouped in thousands, with either decimal mark.
pub fn parse_grouped(digits: &str) -> Result<Decimal, BadAmount> {
    let (whole, fraction) = match decimal_mark(digits)? {
        Some(at) => (&digits[..at], &digits[at + 1..]),
        None => (digits, "0"),
    };
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\'']).collect();
    let well_grouped = match groups.as_slice() {
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && middle.iter().all(|group| (2..=3).contains(&group.len()))
                && last.len() == 3
        }
        _ => true,
    };
    let whole = groups.concat();
    if whole.len() > MOST_DIGITS {
        return Err(BadAmount::TooLarge);
    }
    format!("0{whole}.{fraction}").parse().ok().filter(|_| well_grouped).ok_or(BadAmount::Malformed)
}

fn decimal_mark(digits: &str) -> Result<Option<usize>, BadAmount> {
    let Some(at) = digits.rfind(['.', ',']) else { return Ok(None) };
    let before = &digits[..at];
    let mark = &digits[at..=at];
    let after = &digits[at + 1..];
    match mark {
        _ if before.contains(mark) => Ok(None),
        "," if could_be_thousands(before, after) => Ok(None),
        "." if could_be_thousands(before, after) => Err(BadAmount::Ambiguous),
        _ => Ok(Some(at)),
    }
}

/// A run of digits with its marks, a word, or one other character.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Token<'a> {
    Digits(&'a str),
    Word(&'a str),
    Sign(char),
}

impl Token<'_> {
    /// Whether this joins the two ends of a range.
    pub(crate) fn is_range_mark(self) -> bool {
        matches!(self, Self::Sign('-' | '~') | Self::Word("to"))
    }

    /// Whether this only says that the figure beside it is rough.
    pub(crate) fn is_approximation_mark(self) -> bool {
        matches!(
            self,
            Self::Sign('≈' | '.')
                | Self::Word("about" | "approx" | "approximately" | "around" | "roughly" | "ca")
                | Self::Word("circa" | "est" | "estimated" | "max" | "約")
        )
    }
}

/// Splits text that went through [`names::plain`].
pub(crate) fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let after_word = text[..text.len() - rest.len()].ends_with(char::is_alphabetic);
        let bare_fraction = first == '.' && !after_word && digits_at(&rest[1..]) > 0;
        let length = if first.is_ascii_digit() || bare_fraction {
            let length = number_length(rest);
            found.push(Token::Digits(&rest[..length]));
            length
        } else if first.is_alphabetic() {
            let length = rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len());
            found.push(Token::Word(&rest[..length]));
            length
        } else {
            found.push(Token::Sign(first));
            first.len_utf8()
        };
        rest = rest[length..].trim_start();
    }
    found
}

fn digits_at(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn number_length(text: &str) -> usize {
    let mut length = digits_at(text);
    loop {
        let following = match text.as_bytes().get(length) {
            Some(b'.' | b',' | b'\'') => digits_at(&text[length + 1..]),
            Some(b' ') if digits_at(&text[length + 1..]) == 3 => 3,
            _ => 0,
        };
        if following == 0 {
            return length;
        }
        length += 1 + following;
    }
}

/// `text` without a closing remark in brackets. A remark with an exact figure in it may change
/// the value, as in "$10 (plus $5 tip)", so it stays and makes the whole unreadable.
pub(crate) fn without_remark(text: &str) -> &str {
    let Some((value, remark)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) else {
        return text;
    };
    let restates =
        tokens(remark).first().is_some_and(|t| t.is_approximation_mark() || *t == Token::Sign('~'));
    let has_figure = remark.contains(|c: char| c.is_ascii_digit());
    if has_figure && !restates { text } else { value.trim_end() }
}

/// Whether plain text says that there is no value, as a first stop's fare or travel time does.
pub(crate) fn means_nothing(text: &str) -> bool {
    matches!(text, "" | "-" | "n/a" | "na" | "none" | "null" | "nil" | "not applicable")
}
