//! What tokens cost.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use tourmeet_core::chat::Usage;

/// List prices, in the form of the `[prices]` table of a config file.
pub const BUNDLED_PRICES: &str = include_str!("../prices.toml");

/// What a model charges, in US dollars for a million tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Price {
    /// The price of input that is neither read from the prompt cache nor written to it.
    pub input: Decimal,
    /// The price of input that is read from the cache.
    pub cached: Decimal,
    /// The price of input that is written to the cache.
    pub cache_write: Decimal,
    /// The price of output, including reasoning.
    pub output: Decimal,
}

impl Price {
    /// The cost of `usage` in US dollars.
    pub fn of(&self, usage: Usage) -> Decimal {
        let fresh = usage.input.saturating_sub(usage.cached.saturating_add(usage.cache_write));
        let classes = [
            (fresh, self.input),
            (usage.cached, self.cached),
            (usage.cache_write, self.cache_write),
            (usage.output, self.output),
        ];
        let millionths = classes.iter().map(|(tokens, price)| Decimal::from(*tokens) * price);
        (millionths.sum::<Decimal>() / Decimal::from(1_000_000)).normalize()
    }
}

/// Looks a price up by the exact name, then by the name without a snapshot's date, and then by
/// `endpoint/*`.
pub(crate) fn find(prices: &BTreeMap<String, Price>, name: &str) -> Option<Price> {
    let name = name.to_lowercase();
    let is_date = |rest: &str| rest.replace('-', "").parse::<u32>().is_ok_and(|n| n >= 200_000);
    let undated = name.rsplit_once("-20").filter(|(_, rest)| is_date(rest)).map(|(start, _)| start);
    let any = format!("{}/*", name.split('/').next()?);
    [Some(&*name), undated, Some(&any)]
        .into_iter()
        .flatten()
        .find_map(|key| prices.get(key).copied())
}
