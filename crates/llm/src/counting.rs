//! Works out the tokens and the cost of one call, with estimates for what the server did not count.

use rust_decimal::Decimal;
use tourmeet_core::chat::{Unreported, Usage};

use crate::meter::Spent;
use crate::prices::Price;

/// Our own estimate of the tokens of a call that may be billed.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    pub input: u64,
    /// This is zero if the model is not known to have written anything.
    pub output: u64,
}

/// What one call cost.
pub(crate) struct Bill {
    /// This is `None` if the model has no price, or if some tokens had to be guessed.
    pub cost: Option<Decimal>,
    /// The part of `spent` that is a guess.
    pub unreported: Option<Unreported>,
    /// What the caps count, guesses included.
    pub spent: Spent,
}

/// Fills in what follows from the server's `total`, which is zero if it gave none.
///
/// xAI counts reasoning in the total and not in the output, though it bills it as output.
pub(crate) fn reconcile(mut usage: Usage, total: u64) -> Usage {
    if usage.reasoning > usage.output {
        usage.output += usage.reasoning;
    }
    let unexplained = total.saturating_sub(usage.total());
    match (usage.input, usage.output) {
        (0, 0) => {}
        (0, _) => usage.input = unexplained,
        (_, 0) => usage.output = unexplained,
        (_, _) => {
            usage.output += unexplained;
            usage.reasoning = usage.reasoning.max(unexplained);
        }
    }
    usage
}

/// Prices a call. `estimate` is `None` for a request that the server rejected, which is not billed.
pub(crate) fn bill(
    usage: Usage,
    total: u64,
    estimate: Option<Estimate>,
    price: Option<Price>,
) -> Bill {
    let mut billed = usage;
    if let Some(estimate) = estimate {
        if billed.input == 0 {
            billed.input =
                if total > billed.output { estimate.input.min(total) } else { estimate.input };
        }
        if billed.output == 0 {
            billed.output = estimate.output.max(total.saturating_sub(billed.input));
        }
    }
    let spent = Spent { cost: price.unwrap_or_default().of(billed), tokens: billed.total() };
    let unreported = (billed != usage)
        .then(|| Unreported { tokens: billed.total() - usage.total(), cost: spent.cost });
    let is_known = |price: &Price| unreported.is_none() || *price == Price::default();
    Bill { cost: price.filter(is_known).map(|_| spent.cost), unreported, spent }
}
