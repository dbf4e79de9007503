//! The flags that bound what a command spends.

use clap::Args;
use tourmeet_runner::{Caps, Currency, Decimal, Money};

#[derive(Args)]
pub(crate) struct CapFlags {
    /// Stop once these meetings have cost this many US dollars, stored calls included
    #[arg(long, value_name = "USD", value_parser = dollars)]
    max_cost: Option<Decimal>,
    /// Stop once they have used this many tokens, in and out, as in 500k or 3M
    #[arg(long, value_name = "N", value_parser = tokens)]
    max_tokens: Option<u64>,
}

#[derive(Args)]
pub(crate) struct SpendingFlags {
    #[command(flatten)]
    pub caps: CapFlags,
    /// Show the plan, the first prompt and an estimate of the cost; call and store nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print a line for each meeting in place of its chat
    #[arg(long, short)]
    pub quiet: bool,
}

impl CapFlags {
    pub(crate) fn get(&self) -> Caps {
        let mut caps = Caps::default();
        caps.cost = self.max_cost;
        caps.tokens = self.max_tokens;
        caps
    }
}

fn dollars(typed: &str) -> Result<Decimal, String> {
    let money = Money::parse(typed, Currency::USD).map_err(|error| error.0)?;
    (money.currency == Currency::USD)
        .then_some(money.amount)
        .ok_or("prices are in US dollars".into())
}

fn tokens(typed: &str) -> Result<u64, String> {
    let typed = typed.trim().to_lowercase().replace('_', "");
    let scaled = [("k", 1_000), ("m", 1_000_000)].into_iter().find_map(|(suffix, scale)| {
        typed
            .strip_suffix(suffix)?
            .parse::<Decimal>()
            .ok()?
            .checked_mul(scale.into())?
            .try_into()
            .ok()
    });
    let in_thousands = typed.split(',').skip(1).all(|group| group.len() == 3);
    let whole = typed.replace(',', "").parse().ok().filter(|_| in_thousands);
    scaled.or(whole).ok_or("write a whole number, or one like 500k or 3M".into())
}
