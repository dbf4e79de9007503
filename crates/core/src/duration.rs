//! Lengths of time.

use std::fmt;
use std::str::FromStr;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde::{Deserialize, Serialize};

use crate::number::{BadAmount, Token, means_nothing, parse_grouped, tokens, without_remark};
use crate::{Unreadable, names, parse_decimal};

const LONGEST_DAYS: u32 = 30;
const UNITS: &[(&str, u32)] = &[
    ("s sec secs second seconds 秒", 1),
    ("m min mins minute minutes 分", 60),
    ("h hr hrs hour hours 時間", 3_600),
    ("d day days", 86_400),
];

/// A stay or a journey, in whole minutes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Minutes(pub u32);

impl Minutes {
    /// Reads a travel time, which unlike a stay may be left out or "N/A".
    pub fn parse_travel(typed: &str) -> Result<Self, Unreadable> {
        if means_nothing(without_remark(&names::plain(typed))) {
            return Ok(Self(0));
        }
        typed.parse()
    }
}

impl FromStr for Minutes {
    type Err = Unreadable;

    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        if parse_decimal(typed).is_ok_and(|bare| !bare.is_integer() && bare.is_sign_positive()) {
            let why = "is ambiguous: it may be hours or minutes; add h or min";
            return Err(Unreadable::new(typed, why));
        }
        Ok(Self(read(typed, 60)?.div_ceil(60)))
    }
}

/// Reads a running time, where a bare number is seconds.
pub fn parse_seconds(typed: &str) -> Result<u32, Unreadable> {
    read(typed, 1)
}

fn read(typed: &str, bare_unit: u32) -> Result<u32, Unreadable> {
    let plain = names::plain(typed);
    let mut tokens = tokens(without_remark(&plain));
    tokens.retain(|t| {
        !t.is_approximation_mark() && !matches!(t, Token::Word("and") | Token::Sign(','))
    });
    let tokens = tokens.strip_prefix(&[Token::Sign('~')]).unwrap_or(&tokens);
    let ends: Vec<&[Token]> = tokens.split(|token| token.is_range_mark()).collect();
    let seconds = match ends.as_slice() {
        [only] => seconds(only, bare_unit),
        // In "1-2 hours" the low end borrows its unit, so only the top is read in full.
        [[Token::Digits(_)], top] => seconds(top, bare_unit),
        // "09:00-10:30" is a span of the clock, and "1:00-1:30" may be.
        [[_, Token::Sign(':'), ..], _] => None,
        [low, top] => seconds(low, bare_unit).zip(seconds(top, bare_unit)).map(|(a, b)| a.max(b)),
        _ => None,
    }
    .ok_or_else(|| Unreadable::new(typed, "is not a duration; write one like 90 min or 1h 30m"))?;
    seconds
        .ceil()
        .to_u32()
        .filter(|seconds| *seconds <= LONGEST_DAYS * 86_400)
        .ok_or_else(|| Unreadable::new(typed, format!("is longer than {LONGEST_DAYS} days")))
}

fn seconds(tokens: &[Token], bare_unit: u32) -> Option<Decimal> {
    use Token::{Digits, Sign, Word};
    let times = |digits: &str, unit: u32| {
        let number = match parse_grouped(digits) {
            Err(BadAmount::Ambiguous) if unit >= 3_600 => digits.parse().ok(),
            other => other.ok(),
        };
        Some(number? * Decimal::from(unit))
    };
    let sixtieths =
        |digits: &str, unit| times(digits, unit).filter(|_| digits.len() == 2 && digits < "60");
    match tokens {
        [Digits(number)] => times(number, bare_unit),
        [Digits(hours), Sign(':'), Digits(minutes), rest @ ..] => {
            let seconds = match rest {
                [] => Decimal::ZERO,
                [Word(word)] if unit(word) == Some(3_600) => Decimal::ZERO,
                [Sign(':'), Digits(seconds)] => sixtieths(seconds, 1)?,
                _ => return None,
            };
            Some(times(hours, 3_600)? + sixtieths(minutes, 60)? + seconds)
        }
        [Word("half"), Word("an"), Word("hour")] => Some(Decimal::from(1_800)),
        [Word("an" | "one"), Word("hour")] => Some(Decimal::from(3_600)),
        [Word("pt"), rest @ ..] if rest.first() != Some(&Word("pt")) => seconds(rest, bare_unit),
        [Digits(number), Word(word)] => times(number, unit(word)?),
        [Digits(number), Word(word), rest @ ..] if rest.len() <= 6 => {
            let unit = unit(word)?;
            let smaller = seconds(rest, 60)?;
            let has_unit = unit == 3_600 || rest.len() > 1;
            (has_unit && smaller < Decimal::from(unit)).then_some(times(number, unit)? + smaller)
        }
        _ => None,
    }
}

fn unit(word: &str) -> Option<u32> {
    UNITS.iter().find(|(words, _)| words.split(' ').any(|w| w == word)).map(|(_, unit)| *unit)
}

impl fmt::Display for Minutes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} min", self.0)
    }
}
