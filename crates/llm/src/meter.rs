//! What one run has spent, and the brake that stops it.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rust_decimal::Decimal;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Caps {
    /// In US dollars.
    pub cost: Option<Decimal>,
    /// Input and output together.
    pub tokens: Option<u64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Spent {
    pub cost: Decimal,
    pub tokens: u64,
}

impl std::ops::Add for Spent {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let tokens = self.tokens.saturating_add(other.tokens);
        Self { cost: self.cost.saturating_add(other.cost), tokens }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    Interrupted,
    CostCap,
    TokenCap,
}

/// Shared by every call of a run. Once it has stopped, nothing more is sent.
#[derive(Debug, Default)]
pub struct Meter {
    caps: Caps,
    account: Mutex<Account>,
    settled: Notify,
    reason: OnceLock<StopReason>,
    stop: CancellationToken,
}

#[derive(Debug, Default)]
struct Account {
    spent: Spent,
    /// The most that the calls in flight could still add.
    held: Spent,
    in_flight: usize,
}

/// Leave to make one call.
pub(crate) struct Hold<'a> {
    meter: &'a Meter,
    most: Spent,
}

impl Meter {
    pub fn new(caps: Caps) -> Self {
        Self { caps, ..Self::default() }
    }

    pub fn caps(&self) -> Caps {
        self.caps
    }

    pub fn spent(&self) -> Spent {
        self.account().spent
    }

    /// The number of requests that have been sent and not answered.
    pub fn in_flight(&self) -> usize {
        self.account().in_flight
    }

    #[doc(hidden)]
    pub fn charge(&self, amount: Spent) {
        let mut account = self.account();
        account.spent = account.spent + amount;
    }

    /// The first reason stands.
    pub fn stop(&self, reason: StopReason) {
        self.reason.get_or_init(|| reason);
        self.stop.cancel();
    }

    pub fn stop_reason(&self) -> Option<StopReason> {
        self.reason.get().copied()
    }

    /// None if the run stops first.
    #[doc(hidden)]
    pub async fn unless_stopped<T>(&self, waiting: impl Future<Output = T>) -> Option<T> {
        self.stop.run_until_cancelled(waiting).await
    }

    fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn cap_reached_by(&self, spent: Spent) -> Option<StopReason> {
        let cost = self.caps.cost.filter(|cap| spent.cost >= *cap).map(|_| StopReason::CostCap);
        cost.or(self.caps.tokens.filter(|cap| spent.tokens >= *cap).map(|_| StopReason::TokenCap))
    }

    /// While the calls in flight could reach a cap, this waits for them. So a cap is passed by one
    /// call at most, however many meetings run at once.
    pub(crate) async fn hold(&self, most: Spent) -> Option<Hold<'_>> {
        while self.stop_reason().is_none() {
            let settled = self.settled.notified();
            {
                let mut account = self.account();
                if let Some(cap) = self.cap_reached_by(account.spent) {
                    self.stop(cap);
                } else if self.cap_reached_by(account.spent + account.held).is_none() {
                    account.held = account.held + most;
                    account.in_flight += 1;
                    return Some(Hold { meter: self, most });
                }
            }
            self.unless_stopped(settled).await;
        }
        None
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        let mut account = self.meter.account();
        account.held.cost -= self.most.cost;
        account.held.tokens -= self.most.tokens;
        account.in_flight -= 1;
        self.meter.settled.notify_waiters();
    }
}
