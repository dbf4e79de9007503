//! Counts what one run has spent, and stops the run when it reaches a cap.

use std::fmt::Debug;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use rust_decimal::Decimal;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

/// Another process cannot wake this one, so a call that is waiting for another process's calls to
/// end checks again this often.
const POLL_OTHER_PROCESSES: Duration = Duration::from_millis(20);

/// Limits on what a run may spend. A run passes a cap by one call at most.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Caps {
    /// The limit in US dollars.
    pub cost: Option<Decimal>,
    /// The limit on input and output tokens together.
    pub tokens: Option<u64>,
}

/// An amount of spending. It includes estimates for tokens that a server did not count.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Spent {
    /// The cost in US dollars. Calls to a model that has no price add nothing.
    pub cost: Decimal,
    /// Input and output tokens together.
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
    fn excess_over(self, other: Self) -> Self {
        let cost = self.cost.saturating_sub(other.cost).max(Decimal::ZERO);
        Self { cost, tokens: self.tokens.saturating_sub(other.tokens) }
    }
}

/// A total of spending that several processes add to, so that one cap covers them all.
pub trait SharedSpending: Debug + Send {
    /// Calls `change` exactly once, while no other process can do so. It is given the total, and the
    /// most that the other processes' calls in flight could add. It returns the new total, and the
    /// most that this process's calls in flight could add.
    fn update(&self, change: &mut dyn FnMut(Spent, Spent) -> (Spent, Spent));
}

/// Why a run stopped before all its meetings had ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    /// The user or the calling program asked it to stop.
    Interrupted,
    /// It reached [`Caps::cost`].
    CostCap,
    /// It reached [`Caps::tokens`].
    TokenCap,
}

/// Counts the spending of a run, all of whose calls share it. Once it has stopped, no more requests
/// are sent.
#[derive(Debug, Default)]
pub struct Meter {
    caps: Caps,
    account: Mutex<Account>,
    call_ended: Notify,
    /// Calls that wait near a cap queue here, so that only the first keeps looking at the account.
    queue: tokio::sync::Mutex<()>,
    reason: OnceLock<StopReason>,
    stop: CancellationToken,
}

// The released type has this trait. Only `queue` lacks it, and that lock guards no data.
impl std::panic::RefUnwindSafe for Meter {}

#[derive(Debug, Default)]
struct Account {
    balance: Balance,
    shared: Option<Box<dyn SharedSpending>>,
}

#[derive(Debug, Default)]
struct Balance {
    /// What this process has spent and, while the account is shared, what the others have.
    spent: Spent,
    /// The part of `spent` that is known to be in the shared total.
    shared_total: Spent,
    /// The most that this process's calls in flight could still add.
    reserved: Spent,
    /// The same for the other processes.
    reserved_elsewhere: Spent,
    in_flight: usize,
}

/// Whether a call may be sent now.
enum Admission {
    Granted,
    CapReached(StopReason),
    /// The calls in flight could reach a cap. Some of them may be another process's.
    Wait {
        for_other_processes: bool,
    },
}

/// A permit for one model call, which reserves the most that the call could cost. Near a cap, only
/// one is out at a time.
pub(crate) struct SpendingPermit<'a> {
    meter: &'a Meter,
    worst_case: Spent,
}

impl Meter {
    /// A meter on which nothing has been spent.
    pub fn new(caps: Caps) -> Self {
        Self { caps, ..Self::default() }
    }

    /// The caps that it enforces.
    pub fn caps(&self) -> Caps {
        self.caps
    }

    /// What the calls that have ended have cost.
    pub fn spent(&self) -> Spent {
        self.account().balance.spent
    }

    /// The number of requests that have been sent and not answered.
    pub fn in_flight(&self) -> usize {
        self.account().balance.in_flight
    }

    /// Adds `amount` to what has been spent.
    #[doc(hidden)]
    pub fn charge(&self, amount: Spent) {
        self.update(|balance| balance.spent = balance.spent + amount);
    }

    /// From now on, what other processes add to `shared` counts against the caps too. Returns
    /// false, and changes nothing, if the meter is already sharing.
    #[doc(hidden)]
    pub fn start_sharing(&self, shared: Box<dyn SharedSpending>) -> bool {
        let mut account = self.account();
        let was_alone = account.shared.is_none();
        account.shared.get_or_insert(shared);
        was_alone
    }

    /// Raises the shared total to `at_least`, to cover calls that no process has added to it.
    #[doc(hidden)]
    pub fn raise_shared_total(&self, at_least: Spent) {
        self.update(|balance| {
            balance.spent = balance.spent + at_least.excess_over(balance.shared_total);
        });
    }

    /// Stops counting what other processes spend from now on.
    #[doc(hidden)]
    pub fn stop_sharing(&self) {
        let mut account = self.account();
        account.shared = None;
        account.balance.shared_total = Spent::default();
        account.balance.reserved_elsewhere = Spent::default();
    }

    /// Stops the run: calls in flight finish, and no others are sent. Only the first reason is
    /// kept.
    pub fn stop(&self, reason: StopReason) {
        self.reason.get_or_init(|| reason);
        self.stop.cancel();
    }

    /// Why the run was stopped, or `None` if it has not been.
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.reason.get().copied()
    }

    /// Awaits `waiting`, or returns `None` if the run stops first.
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
        shared.update(&mut |total, reserved_elsewhere| {
            let spent_elsewhere = total.excess_over(balance.shared_total);
            balance.spent = balance.spent + spent_elsewhere;
            balance.shared_total = balance.shared_total + spent_elsewhere;
            balance.reserved_elsewhere = reserved_elsewhere;
            let before = balance.spent;
            change(balance);
            balance.shared_total = balance.shared_total + balance.spent.excess_over(before);
            (balance.shared_total, balance.reserved)
        });
    }

    fn cap_reached_by(&self, spent: Spent) -> Option<StopReason> {
        let cost = self.caps.cost.filter(|cap| spent.cost >= *cap).map(|_| StopReason::CostCap);
        cost.or(self.caps.tokens.filter(|cap| spent.tokens >= *cap).map(|_| StopReason::TokenCap))
    }

    /// Waits for a permit for one call, or returns `None` if the run stops first. While the calls
    /// in flight could reach a cap, this waits for them to end. So a cap is passed by one call at
    /// most, however many meetings and processes run at once.
    pub(crate) async fn reserve(&self, worst_case: Spent) -> Option<SpendingPermit<'_>> {
        let _first_in_queue = self.unless_stopped(self.queue.lock()).await?;
        while self.stop_reason().is_none() {
            let call_ended = self.call_ended.notified();
            match self.admit(worst_case) {
                Admission::Granted => return Some(SpendingPermit { meter: self, worst_case }),
                Admission::CapReached(cap) => self.stop(cap),
                Admission::Wait { for_other_processes: false } => {
                    self.unless_stopped(call_ended).await;
                }
                Admission::Wait { for_other_processes: true } => {
                    self.unless_stopped(tokio::time::timeout(POLL_OTHER_PROCESSES, call_ended))
                        .await;
                }
            }
        }
        None
    }

    fn admit(&self, worst_case: Spent) -> Admission {
        let mut admission = Admission::Granted;
        self.update(|balance| {
            let at_worst = balance.spent + balance.reserved + balance.reserved_elsewhere;
            if let Some(cap) = self.cap_reached_by(balance.spent) {
                admission = Admission::CapReached(cap);
            } else if self.cap_reached_by(at_worst).is_some() {
                let for_other_processes = balance.reserved_elsewhere != Spent::default();
                admission = Admission::Wait { for_other_processes };
            } else {
                balance.reserved = balance.reserved + worst_case;
                balance.in_flight += 1;
            }
        });
        admission
    }
}

impl Drop for SpendingPermit<'_> {
    fn drop(&mut self) {
        self.meter.update(|balance| {
            balance.reserved = balance.reserved.excess_over(self.worst_case);
            balance.in_flight -= 1;
        });
        self.meter.call_ended.notify_waiters();
    }
}
