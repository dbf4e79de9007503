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
    /// The amount, in whole units such as euros.
    pub amount: Decimal,
    /// The currency that the amount is in.
    pub currency: Currency,
}

impl Money {
    /// The amount as text that reads back unchanged.
    pub fn exactly(self) -> String {
        let amount = self.amount.normalize();
        let decimals = match amount.scale() {
            0 => 0,
            scale if scale <= self.currency.decimals() => self.currency.decimals(),
            // In most currencies, three decimals could be taken for thousands.
            3 => 4,
            scale => scale,
        };
        format!("{amount:.*} {}", decimals as usize, self.currency)
    }

    /// Drops trailing zeros, so that equal amounts are stored alike.
    pub fn new(amount: Decimal, currency: Currency) -> Self {
        Self { amount: amount.normalize(), currency }
    }

    /// The price of something free.
    pub fn zero(currency: Currency) -> Self {
        Self::new(Decimal::ZERO, currency)
    }

    /// Whether the amount is zero.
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

/// A number as it was typed. What `1.250` means is known only once its currency is.
#[derive(Clone, Copy)]
struct Figure<'a> {
    digits: &'a str,
    /// 1,000 after a `k`, 10,000 after a `万`, and otherwise 1.
    multiplier: u32,
}

impl Figure<'_> {
    fn amount_in(self, currency: Currency) -> Result<Decimal, String> {
        let amount = read_amount(self.digits, currency)? * Decimal::from(self.multiplier);
        if self.multiplier > 1 {
            // It is read again, so that it is held to the same limit as if it were written out.
            read_amount(&amount.trunc().to_string(), currency)?;
        }
        Ok(amount)
    }
}

/// A range counts at its top, so that a plan which passes the check is really affordable.
fn read_range(tokens: &[Token], home: Currency) -> Result<Money, String> {
    let tokens = tokens.strip_prefix(&[Token::Sign('~')]).unwrap_or(tokens);
    let ends = tokens.split(|token| token.is_range_mark()).map(|end| read_end(end, home));
    let (low, high, currency) = match *ends.collect::<Result<Vec<_>, _>>()?.as_slice() {
        [(Some(only), currency)] => (only, only, currency),
        [(Some(_), Some(first)), (Some(_), Some(second))] if first != second => {
            return Err("names two currencies; give one".into());
        }
        [(Some(low), first), (Some(high), second)] => (low, high, first.or(second)),
        [(None, _), (Some(_), _)] => return Err("is negative; a cost is zero or more".into()),
        _ => return Err(format!("is not an amount of money; {HOW}")),
    };
    let currency = currency.unwrap_or(home);
    Ok(Money::new(low.amount_in(currency)?.max(high.amount_in(currency)?), currency))
}

fn read_end<'a>(
    tokens: &[Token<'a>],
    home: Currency,
) -> Result<(Option<Figure<'a>>, Option<Currency>), String> {
    let mut figure: Option<Figure> = None;
    let mut before = String::new();
    let mut after = String::new();
    for token in tokens.iter().filter(|token| !token.is_approximation_mark()) {
        let sign = if figure.is_none() { &mut before } else { &mut after };
        match (*token, figure) {
            (Token::Digits(digits), None) => figure = Some(Figure { digits, multiplier: 1 }),
            (Token::Digits(_), Some(_)) => return Err(format!("has two numbers; {HOW}")),
            (Token::Word(word @ ("k" | "万" | "万円")), Some(Figure { digits, multiplier: 1 }))
                if sign.is_empty() =>
            {
                let multiplier = if word == "k" { 1_000 } else { 10_000 };
                figure = Some(Figure { digits, multiplier });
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
        _ => Ok((figure, last.or(first))),
    }
}

fn read_amount(digits: &str, currency: Currency) -> Result<Decimal, String> {
    let amount = match parse_grouped(digits) {
        // Where prices have three decimals, `1.250` is the ordinary way to write one.
        Err(BadAmount::Ambiguous) if currency.decimals() == 3 => {
            digits.parse().map_err(|_| BadAmount::Malformed)
        }
        amount => amount,
    };
    amount.map_err(|fault| match fault {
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
        let amount = self.amount.round_dp(self.currency.decimals()).normalize();
        let decimals = if amount.scale() == 0 { 0 } else { self.currency.decimals() as usize };
        write!(f, "{amount:.decimals$} {}", self.currency)
    }
}
