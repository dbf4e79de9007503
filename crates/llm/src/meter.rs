//! What one run has spent, and the brake that stops it.

use std::fmt::Debug;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use rust_decimal::Decimal;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

/// Another process cannot wake this one, so a call that waits for its calls looks again this often.
const POLL_OTHER_PROCESSES: Duration = Duration::from_millis(20);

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

impl Spent {
    /// By how much this is more than `other`, in each unit.
    fn beyond(self, other: Self) -> Self {
        let cost = self.cost.saturating_sub(other.cost).max(Decimal::ZERO);
        Self { cost, tokens: self.tokens.saturating_sub(other.tokens) }
    }
}

/// A total that all the processes that run one plan add to.
pub trait SharedSpending: Debug + Send {
    /// Calls `change` exactly once, while no other process can do so. It is given the total, and the
    /// most that the other processes' calls in flight could add. It returns the new total, and the
    /// most that this process's calls in flight could add.
    fn update(&self, change: &mut dyn FnMut(Spent, Spent) -> (Spent, Spent));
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
    /// Calls that wait near a cap queue here, so that only the first keeps looking at the account.
    queue: tokio::sync::Mutex<()>,
    reason: OnceLock<StopReason>,
    stop: CancellationToken,
}

#[derive(Debug, Default)]
struct Account {
    balance: Balance,
    shared: Option<Box<dyn SharedSpending>>,
}

#[derive(Debug, Default)]
struct Balance {
    /// By this process and, while the account is shared, by the others.
    spent: Spent,
    /// The part of `spent` that is known to be in the shared total.
    shared_total: Spent,
    /// The most that this process's calls in flight could still add.
    held: Spent,
    /// The same for the other processes.
    held_elsewhere: Spent,
    in_flight: usize,
}

/// What a call that is ready to be sent is told.
enum Admission {
    Granted,
    CapReached(StopReason),
    /// The calls in flight could reach a cap. Some of them may be another process's.
    Wait {
        for_other_processes: bool,
    },
}

/// A permit for one model call. Near a cap, only one is out at a time.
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
        self.account().balance.spent
    }

    /// The number of requests that have been sent and not answered.
    pub fn in_flight(&self) -> usize {
        self.account().balance.in_flight
    }

    #[doc(hidden)]
    pub fn charge(&self, amount: Spent) {
        self.update(|balance| balance.spent = balance.spent + amount);
    }

    /// From now on, what other processes add to `shared` counts against the caps too. False if the
    /// meter is sharing already.
    #[doc(hidden)]
    pub fn start_sharing(&self, shared: Box<dyn SharedSpending>) -> bool {
        let mut account = self.account();
        let was_alone = account.shared.is_none();
        account.shared.get_or_insert(shared);
        was_alone
    }

    /// Raises the shared total to `at_least`, for calls that nobody has added to it.
    #[doc(hidden)]
    pub fn raise_shared_total(&self, at_least: Spent) {
        self.update(|balance| {
            balance.spent = balance.spent + at_least.beyond(balance.shared_total);
        });
    }

    #[doc(hidden)]
    pub fn stop_sharing(&self) {
        let mut account = self.account();
        account.shared = None;
        account.balance.shared_total = Spent::default();
        account.balance.held_elsewhere = Spent::default();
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

    /// Changes the balance. If the account is shared, this first takes in what the other processes
    /// have done, and then tells them of the change, all in one step.
    fn update(&self, mut change: impl FnMut(&mut Balance)) {
        let Account { balance, shared } = &mut *self.account();
        let Some(shared) = shared else { return change(balance) };
        shared.update(&mut |total, held_elsewhere| {
            let spent_elsewhere = total.beyond(balance.shared_total);
            balance.spent = balance.spent + spent_elsewhere;
            balance.shared_total = balance.shared_total + spent_elsewhere;
            balance.held_elsewhere = held_elsewhere;
            let before = balance.spent;
            change(balance);
            balance.shared_total = balance.shared_total + balance.spent.beyond(before);
            (balance.shared_total, balance.held)
        });
    }

    fn cap_reached_by(&self, spent: Spent) -> Option<StopReason> {
        let cost = self.caps.cost.filter(|cap| spent.cost >= *cap).map(|_| StopReason::CostCap);
        cost.or(self.caps.tokens.filter(|cap| spent.tokens >= *cap).map(|_| StopReason::TokenCap))
    }

    /// While the calls in flight could reach a cap, this waits for them. So a cap is passed by one
    /// call at most, however many meetings and processes run at once.
    pub(crate) async fn hold(&self, most: Spent) -> Option<Hold<'_>> {
        let _first_in_queue = self.unless_stopped(self.queue.lock()).await?;
        while self.stop_reason().is_none() {
            let settled = self.settled.notified();
            match self.admit(most) {
                Admission::Granted => return Some(Hold { meter: self, most }),
                Admission::CapReached(cap) => self.stop(cap),
                Admission::Wait { for_other_processes: false } => {
                    self.unless_stopped(settled).await;
                }
                Admission::Wait { for_other_processes: true } => {
                    self.unless_stopped(tokio::time::timeout(POLL_OTHER_PROCESSES, settled)).await;
                }
            }
        }
        None
    }

    fn admit(&self, most: Spent) -> Admission {
        let mut admission = Admission::Granted;
        self.update(|balance| {
            let at_worst = balance.spent + balance.held + balance.held_elsewhere;
            if let Some(cap) = self.cap_reached_by(balance.spent) {
                admission = Admission::CapReached(cap);
            } else if self.cap_reached_by(at_worst).is_some() {
                let for_other_processes = balance.held_elsewhere != Spent::default();
                admission = Admission::Wait { for_other_processes };
            } else {
                balance.held = balance.held + most;
                balance.in_flight += 1;
            }
        });
        admission
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        self.meter.update(|balance| {
            balance.held = balance.held.beyond(self.most);
            balance.in_flight -= 1;
        });
        self.meter.settled.notify_waiters();
    }
}
