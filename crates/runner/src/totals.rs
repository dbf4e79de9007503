//! The tokens and the cost of a number of model calls.

use rust_decimal::Decimal;
use tourmeet_core::chat::{ModelCall, Usage};

/// Sums over model calls, failed ones included.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// The number of calls.
    pub calls: u64,
    /// The tokens that the servers counted.
    pub usage: Usage,
    /// The cost in US dollars of the calls whose cost is known.
    pub cost: Decimal,
    /// The calls whose cost is unknown: the model has no price, or its tokens went uncounted.
    pub unpriced_calls: u64,
    /// The calls for which the server counted no tokens, or only some.
    pub uncounted_calls: u64,
    /// A guess at the tokens that those calls add to `usage`.
    pub guessed_tokens: u64,
    /// A guess at the US dollars that those calls add to `cost`.
    pub guessed_cost: Decimal,
}

impl Totals {
    pub(crate) fn of_call(usage: Usage, cost: Option<Decimal>) -> Self {
        Self {
            calls: 1,
            usage,
            cost: cost.unwrap_or_default(),
            unpriced_calls: cost.is_none().into(),
            ..Self::default()
        }
    }

    pub(crate) fn of_stored_call(call: &ModelCall) -> Self {
        let mut totals = Self::of_call(call.usage, call.known_cost());
        if let Some(guess) = call.unreported {
            totals.uncounted_calls = 1;
            totals.guessed_tokens = guess.tokens;
            totals.guessed_cost = guess.cost;
        }
        totals
    }
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.usage += other.usage;
        self.cost = self.cost.saturating_add(other.cost);
        self.unpriced_calls += other.unpriced_calls;
        self.uncounted_calls += other.uncounted_calls;
        self.guessed_tokens = self.guessed_tokens.saturating_add(other.guessed_tokens);
        self.guessed_cost = self.guessed_cost.saturating_add(other.guessed_cost);
    }
}
