//! Reads one entry of `[prices]`.

use rust_decimal::Decimal;
use tourmeet_core::{Currency, Money, Unreadable, refuse_ambiguous_comma};
use tourmeet_document::Field;
use tourmeet_llm::Price;

/// The highest price accepted, in US dollars for a million tokens. A higher one must be a mistake.
const HIGHEST_PRICE: u32 = 100_000;

/// Reads a price. Cached input costs as much as other input unless the entry says otherwise.
pub(crate) fn read(field: &Field) -> Option<Price> {
    let table = field.table("in a price");
    let dollars = |key| table.get(key).and_then(|field| field.read(dollars_a_million));
    let cached = dollars("cached");
    let cache_write = dollars("cache_write");
    if ["input", "output"].map(|key| table.get(key).is_none()).contains(&true) {
        field.fault("needs `input` and `output`, in US dollars for a million tokens");
    }
    // Both are read before either is required, so that a fault in each is reported.
    let input = dollars("input");
    let output = dollars("output");
    let mut price = Price::default();
    price.input = input?;
    price.output = output?;
    price.cached = cached.unwrap_or(price.input);
    price.cache_write = cache_write.unwrap_or(price.input);
    Some(price)
}

fn dollars_a_million(typed: &str) -> Result<Decimal, Unreadable> {
    // A plain number is tried first. Prices often have three decimals, and `Money::parse` refuses
    // those as ambiguous, since the point could mark thousands.
    let exact = refuse_ambiguous_comma(typed)?.trim_start_matches('$').parse::<Decimal>().ok();
    let money = exact
        .map_or_else(|| Money::parse(typed, Currency::USD), |n| Ok(Money::new(n, Currency::USD)))?;
    let usable = money.currency == Currency::USD
        && (Decimal::ZERO..=HIGHEST_PRICE.into()).contains(&money.amount);
    usable.then_some(money.amount).ok_or_else(|| {
        Unreadable::new(typed, format!("is not from 0 to {HIGHEST_PRICE} US dollars"))
    })
}
