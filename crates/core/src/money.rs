//! Exact amounts of money.

use std::fmt;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde::{Deserialize, Serialize};

use crate::number::{BadAmount, Token, means_nothing, parse_grouped, tokens, without_remark};
use crate::{Currency, Unreadable, names};

const HOW: &str = "write a number and a currency, like 12.50 EUR";
const PER_PERSON: &[&str] =
    &["per person", "per adult", "per head", "/person", "/ person", "each", "p.p.", "pp"];

/// An exact amount in one currency.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Money {
    pub amount: Decimal,
    pub currency: Currency,
}

impl Money {
    /// As text that reads back the same: three decimals alone could be taken for thousands.
    pub fn exactly(self) -> String {
        let amount = self.amount.normalize();
        let places = [0, 2, 2, 4].get(amount.scale() as usize).copied();
        format!("{amount:.*} {}", places.unwrap_or(amount.scale() as usize), self.currency)
    }

    pub fn new(amount: Decimal, currency: Currency) -> Self {
        Self { amount: amount.normalize(), currency }
    }

    pub fn zero(currency: Currency) -> Self {
        Self::new(Decimal::ZERO, currency)
    }

    pub fn is_zero(self) -> bool {
        self.amount.is_zero()
    }

    /// The amount for charts, SQL and utilities. Checks use the exact one.
    pub fn approximate(self) -> f64 {
        // Plain division is exact for everyday prices, and many times quicker.
        match (i32::try_from(self.amount.mantissa()), 10_u32.checked_pow(self.amount.scale())) {
            (Ok(digits), Some(unit)) => f64::from(digits) / f64::from(unit),
            _ => self.amount.to_f64().unwrap_or_default(),
        }
    }

    /// Reads a price. A bare number, or a sign that `home` shares, is in `home`.
    pub fn parse(typed: &str, home: Currency) -> Result<Self, Unreadable> {
        let plain = names::plain(typed);
        let text = without_remark(&plain);
        let text = PER_PERSON.iter().find_map(|tail| text.strip_suffix(tail)).unwrap_or(text);
        let text = text.strip_prefix("up to").unwrap_or(text).trim();
        if matches!(text, "free" | "free entry" | "free admission" | "gratis" | "no cost" | "無料")
        {
            return Ok(Self::zero(home));
        }
        read_range(&tokens(text), home).map_err(|why| Unreadable::new(typed, why))
    }

    /// Reads a fare, which unlike a price may be left out or "N/A".
    #[doc(hidden)]
    pub fn parse_fare(typed: &str, home: Currency) -> Result<Self, Unreadable> {
        if means_nothing(without_remark(&names::plain(typed))) {
            return Ok(Self::zero(home));
        }
        Self::parse(typed, home)
    }
}

/// A range counts at its top, so that a plan which passes the check is really affordable.
fn read_range(tokens: &[Token], home: Currency) -> Result<Money, String> {
    let tokens = tokens.strip_prefix(&[Token::Sign('~')]).unwrap_or(tokens);
    let ends = tokens.split(|token| token.spans()).map(|end| read_end(end, home));
    let (amount, currency) = match ends.collect::<Result<Vec<_>, _>>()?.as_slice() {
        [(Some(amount), currency)] => (*amount, *currency),
        [(Some(_), Some(low)), (Some(_), Some(high))] if low != high => {
            return Err("names two currencies; give one".into());
        }
        [(Some(low), first), (Some(high), second)] => (*low.max(high), first.or(*second)),
        [(None, _), (Some(_), _)] => return Err("is negative; a cost is zero or more".into()),
        _ => return Err(format!("is not an amount of money; {HOW}")),
    };
    Ok(Money::new(amount, currency.unwrap_or(home)))
}

fn read_end(
    tokens: &[Token],
    home: Currency,
) -> Result<(Option<Decimal>, Option<Currency>), String> {
    let mut amount = None;
    let (mut before, mut after) = (String::new(), String::new());
    for token in tokens.iter().filter(|token| !token.hedges()) {
        let sign = if amount.is_none() { &mut before } else { &mut after };
        match (*token, amount) {
            (Token::Digits(digits), None) => amount = Some(read_amount(digits)?),
            (Token::Digits(_), Some(_)) => return Err(format!("has two numbers; {HOW}")),
            (Token::Word(word @ ("k" | "万" | "万円")), Some(small)) if sign.is_empty() => {
                let scale = if word == "k" { 1_000 } else { 10_000 };
                // Read again, so that it is held to the same limit as if it were written out.
                let large = small * Decimal::from(scale);
                read_amount(&large.trunc().to_string())?;
                amount = Some(large);
                sign.push_str(word.trim_start_matches(['k', '万']));
            }
            (Token::Word(word), _) => sign.push_str(word),
            (Token::Sign(symbol), _) => sign.push(symbol),
        }
    }
    // In "$35 SGD" the later, fuller name says which dollar is meant.
    let read = |sign: &str, home| (!sign.is_empty()).then(|| Currency::from_sign(sign, home));
    let last = read(&after, home).transpose()?;
    let first = read(&before, last.unwrap_or(home)).transpose()?;
    match (first, last) {
        (Some(first), Some(last)) if first != last => Err("names two currencies; give one".into()),
        _ => Ok((amount, last.or(first))),
    }
}

fn read_amount(digits: &str) -> Result<Decimal, String> {
    parse_grouped(digits).map_err(|fault| match fault {
        BadAmount::Ambiguous => format!(
            "is ambiguous: the point may mark thousands or decimals; write {} or {}",
            digits.replace('.', ""),
            &digits[..digits.len() - 1]
        ),
        BadAmount::TooLarge => "is too large; an amount has at most 12 digits".into(),
        BadAmount::Malformed => format!("is not an amount of money; {HOW}"),
    })
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let amount = self.amount.round_dp(2).normalize();
        let decimals = if amount.scale() == 0 { 0 } else { 2 };
        write!(f, "{amount:.decimals$} {}", self.currency)
    }
}
