//! Keeping to a service's limit on requests a minute, across all meetings.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::variables::{CONTACT_VARIABLE, Variables};

/// Wikimedia's limits on requests a minute.
pub(crate) const WIKIMEDIA_WITH_CONTACT: usize = 200;
pub(crate) const WIKIMEDIA_WITHOUT_CONTACT: usize = 10;
/// A little over a minute, since the service times a request when it arrives.
const WINDOW: Duration = Duration::from_secs(61);

/// Spaces out the requests to one service.
pub struct RateLimiter {
    /// This is `None` for a service whose limit we cannot know, as it depends on the user's
    /// subscription.
    most_a_minute: Option<usize>,
    state: Mutex<State>,
}

struct State {
    /// When the latest requests were sent, oldest first. It is no longer than the limit.
    sent: VecDeque<Instant>,
    paused_until: Instant,
}

impl RateLimiter {
    /// Wikimedia allows more requests to callers who say how to reach them.
    pub fn for_wikimedia(variables: &Variables) -> Self {
        let has_contact = variables(CONTACT_VARIABLE).is_some();
        Self::new(Some(if has_contact {
            WIKIMEDIA_WITH_CONTACT
        } else {
            WIKIMEDIA_WITHOUT_CONTACT
        }))
    }

    /// With no limit, it only keeps to [`Self::pause`].
    pub fn new(most_a_minute: Option<usize>) -> Self {
        let state = State { sent: VecDeque::new(), paused_until: Instant::now() };
        Self { most_a_minute, state: Mutex::new(state) }
    }

    /// Waits until one more request may be sent, and counts it as sent.
    pub async fn acquire(&self) {
        while let Some(later) = self.try_acquire() {
            tokio::time::sleep_until(later).await;
        }
    }

    /// Holds back every request for as long as the service asked.
    pub fn pause(&self, wait: Duration) {
        let mut state = self.state();
        state.paused_until = state.paused_until.max(Instant::now() + wait);
    }

    /// Counts one request as sent and returns `None` or, if it is too early, returns when to try
    /// again.
    fn try_acquire(&self) -> Option<Instant> {
        let mut state = self.state();
        let now = Instant::now();
        if state.paused_until > now {
            return Some(state.paused_until);
        }
        if state.sent.len() >= self.most_a_minute? {
            let oldest_expires = *state.sent.front()? + WINDOW;
            if oldest_expires > now {
                return Some(oldest_expires);
            }
            state.sent.pop_front();
        }
        state.sent.push_back(now);
        None
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The second, on the paused clock, at which each of so many requests is let through.
    async fn seconds(limiter: &RateLimiter, requests: usize) -> Vec<u64> {
        let started = Instant::now();
        let mut seconds = Vec::new();
        for _ in 0..requests {
            limiter.acquire().await;
            seconds.push(started.elapsed().as_secs());
        }
        seconds
    }

    #[tokio::test(start_paused = true)]
    async fn no_minute_has_more_requests_than_the_limit() {
        assert_eq!(seconds(&RateLimiter::new(Some(3)), 7).await, [0, 0, 0, 61, 61, 61, 122]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_pause_holds_back_a_service_with_no_known_limit() {
        let limiter = RateLimiter::new(None);
        limiter.pause(Duration::from_secs(39));
        assert_eq!(seconds(&limiter, 2).await, [39, 39]);
    }
}
