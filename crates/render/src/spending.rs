//! Tokens and dollars. What is unknown is never shown as zero, and a guess is called one.

use serde_json::{Value, json};
use tourmeet_runner::names::count;
use tourmeet_runner::{Decimal, Totals, Usage};

use crate::layout::dollars;

/// The tokens and the cost of some model calls, as a phrase.
pub fn spending(totals: Totals) -> String {
    let Usage { input, cached, output, reasoning, .. } = totals.usage;
    let calls = count(totals.calls, "model call");
    let mut text = if totals.uncounted_calls > 0 && totals.usage.total() == 0 {
        format!("unknown, over {calls}")
    } else {
        format!("{input} in ({cached} cached), {output} out ({reasoning} reasoning), over {calls}")
    };
    if totals.unpriced_calls == 0 {
        text += &format!(", costing {}", dollars(totals.cost));
    } else if !totals.cost.is_zero() {
        let why = if totals.uncounted_calls > 0 { "of unknown cost" } else { "with no price" };
        let unpriced = count(totals.unpriced_calls, "call");
        text += &format!(", costing {} and {unpriced} {why}", dollars(totals.cost));
    }
    if totals.uncounted_calls > 0 {
        let uncounted = count(totals.uncounted_calls, "call");
        let guess = guess(totals.guessed_tokens, totals.guessed_cost);
        text += &format!("; {uncounted} had no full count of tokens ({guess})");
    }
    text
}

/// A cost of zero means that the model is free or has no price, and is left out.
pub(crate) fn guess(tokens: u64, cost: Decimal) -> String {
    if cost.is_zero() {
        return format!("a guess: {tokens} uncounted tokens");
    }
    let least_shown = Decimal::new(1, 4);
    format!("a guess: {tokens} uncounted tokens, and {}", dollars(cost.max(least_shown)))
}

pub(crate) fn guess_json(tokens: u64, cost: Decimal) -> Value {
    json!({"tokens": tokens, "cost": f64::try_from(cost).ok().filter(|_| !cost.is_zero())})
}
