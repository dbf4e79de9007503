//! How many requests one server gets at once. A rate limit halves the number, and each answer
//! raises it a little.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::Instant;

/// A large limit would otherwise take hours to come back.
const LEAST_RECOVERY: f64 = 0.1;

pub(crate) struct Gate {
    most: f64,
    state: Mutex<State>,
    /// Only its holder waits for room, so requests go in the order in which they came.
    queue: tokio::sync::Mutex<()>,
    vacancy: Notify,
}

struct State {
    limit: f64,
    in_flight: u32,
    shut_until: Instant,
    /// Counts the cuts. Requests that were refused together cause one between them.
    cuts: u64,
}

/// Room for one request, until it is dropped.
pub(crate) struct Pass<'a> {
    gate: &'a Gate,
    cuts: u64,
}

impl Gate {
    pub(crate) fn new(most: u32) -> Self {
        let most = f64::from(most.max(1));
        let state = State { limit: most, in_flight: 0, shut_until: Instant::now(), cuts: 0 };
        Self { most, state: Mutex::new(state), queue: Default::default(), vacancy: Notify::new() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) async fn enter(&self) -> Pass<'_> {
        let _first_in_line = self.queue.lock().await;
        loop {
            let shut_until = {
                let mut state = self.state();
                let shut = state.shut_until > Instant::now();
                if !shut && f64::from(state.in_flight + 1) <= state.limit {
                    state.in_flight += 1;
                    return Pass { gate: self, cuts: state.cuts };
                }
                shut.then_some(state.shut_until)
            };
            match shut_until {
                Some(time) => tokio::time::sleep_until(time).await,
                None => self.vacancy.notified().await,
            }
        }
    }
}

impl Pass<'_> {
    pub(crate) fn answered(self) {
        let mut state = self.gate.state();
        state.limit = (state.limit + state.limit.recip().max(LEAST_RECOVERY)).min(self.gate.most);
    }

    /// Nothing more is sent to this server for as long as it asked.
    pub(crate) fn rate_limited(self, wait: Duration) {
        let mut state = self.gate.state();
        state.shut_until = state.shut_until.max(Instant::now() + wait);
        if state.cuts == self.cuts {
            state.cuts += 1;
            state.limit = (state.limit.min(state.in_flight.into()) / 2.0).max(1.0);
        }
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        self.gate.state().in_flight -= 1;
        self.gate.vacancy.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As many passes as can be had within a moment.
    async fn fill(gate: &Gate) -> Vec<Pass<'_>> {
        let mut passes = Vec::new();
        while let Ok(pass) = tokio::time::timeout(Duration::from_millis(1), gate.enter()).await {
            passes.push(pass);
        }
        passes
    }

    #[tokio::test(start_paused = true)]
    async fn a_burst_of_rate_limits_shuts_the_gate_and_halves_it_once_and_answers_restore_it() {
        let gate = Gate::new(16);
        let burst = fill(&gate).await;
        assert_eq!(burst.len(), 16);
        burst.into_iter().for_each(|pass| pass.rate_limited(Duration::from_secs(5)));
        tokio::time::sleep(Duration::from_secs(4)).await;
        assert_eq!(fill(&gate).await.len(), 0);
        tokio::time::sleep(Duration::from_secs(1)).await;
        let mut widths = Vec::new();
        for _ in 0..10 {
            let passes = fill(&gate).await;
            widths.push(passes.len());
            passes.into_iter().for_each(Pass::answered);
        }
        assert!(widths.is_sorted() && (widths[0], widths[9]) == (8, 16), "{widths:?}");
    }
}
