//! Limits how many requests one server gets at once. A rate limit halves the number, and each
//! answer raises it a little.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::Instant;

/// The least by which an answer raises the limit. Without it, a large limit would take hours to
/// recover.
const LEAST_RECOVERY: f64 = 0.1;

pub(crate) struct ConcurrencyLimit {
    /// The configured limit, above which the current one never rises.
    ceiling: f64,
    state: Mutex<State>,
    /// Only the holder of this lock waits for a slot, so requests are sent in the order of arrival.
    queue: tokio::sync::Mutex<()>,
    slot_freed: Notify,
}

struct State {
    limit: f64,
    in_flight: u32,
    paused_until: Instant,
    /// How many times the limit has been halved. Each slot remembers this count, so that requests
    /// which were in flight together halve the limit only once.
    reductions: u64,
}

/// A permit to have one request in flight. Dropping it frees the slot.
pub(crate) struct RequestSlot<'a> {
    owner: &'a ConcurrencyLimit,
    reductions: u64,
}

impl ConcurrencyLimit {
    pub(crate) fn new(ceiling: u32) -> Self {
        let ceiling = f64::from(ceiling.max(1));
        let state =
            State { limit: ceiling, in_flight: 0, paused_until: Instant::now(), reductions: 0 };
        Self {
            ceiling,
            state: Mutex::new(state),
            queue: Default::default(),
            slot_freed: Notify::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) async fn acquire(&self) -> RequestSlot<'_> {
        let _first_in_line = self.queue.lock().await;
        loop {
            let paused_until = {
                let mut state = self.state();
                let is_paused = state.paused_until > Instant::now();
                if !is_paused && f64::from(state.in_flight + 1) <= state.limit {
                    state.in_flight += 1;
                    return RequestSlot { owner: self, reductions: state.reductions };
                }
                is_paused.then_some(state.paused_until)
            };
            match paused_until {
                Some(time) => tokio::time::sleep_until(time).await,
                None => self.slot_freed.notified().await,
            }
        }
    }
}

impl RequestSlot<'_> {
    pub(crate) fn answered(self) {
        let mut state = self.owner.state();
        state.limit =
            (state.limit + state.limit.recip().max(LEAST_RECOVERY)).min(self.owner.ceiling);
    }

    /// Halves the limit, and holds back every request to this server for as long as it asked.
    pub(crate) fn rate_limited(self, wait: Duration) {
        let mut state = self.owner.state();
        state.paused_until = state.paused_until.max(Instant::now() + wait);
        if state.reductions == self.reductions {
            state.reductions += 1;
            state.limit = (state.limit.min(state.in_flight.into()) / 2.0).max(1.0);
        }
    }
}

impl Drop for RequestSlot<'_> {
    fn drop(&mut self) {
        self.owner.state().in_flight -= 1;
        self.owner.slot_freed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes every slot that is free now.
    async fn fill(concurrency: &ConcurrencyLimit) -> Vec<RequestSlot<'_>> {
        let mut slots = Vec::new();
        while let Ok(slot) =
            tokio::time::timeout(Duration::from_millis(1), concurrency.acquire()).await
        {
            slots.push(slot);
        }
        slots
    }

    #[tokio::test(start_paused = true)]
    async fn a_burst_of_rate_limits_pauses_requests_and_halves_the_limit_once_and_answers_restore_it()
     {
        let concurrency = ConcurrencyLimit::new(16);
        let burst = fill(&concurrency).await;
        assert_eq!(burst.len(), 16);
        burst.into_iter().for_each(|slot| slot.rate_limited(Duration::from_secs(5)));
        tokio::time::sleep(Duration::from_secs(4)).await;
        assert_eq!(fill(&concurrency).await.len(), 0);
        tokio::time::sleep(Duration::from_secs(1)).await;
        let mut limits = Vec::new();
        for _ in 0..10 {
            let slots = fill(&concurrency).await;
            limits.push(slots.len());
            slots.into_iter().for_each(RequestSlot::answered);
        }
        assert!(limits.is_sorted() && (limits[0], limits[9]) == (8, 16), "{limits:?}");
    }
}
