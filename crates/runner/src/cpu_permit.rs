//! Moves heavy computation off the thread that serves the meetings.
//!
//! A rule-based seat takes milliseconds to find a plan. Meetings that are only waiting for a server
//! should not be held up by that.

use std::sync::{LazyLock, Mutex, PoisonError};

use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::{Semaphore, SemaphorePermit};

static CORES: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)));

/// One meeting's right to use a core. It is kept from one piece of work to the next. Otherwise all
/// the meetings would advance in step, and leave the cores idle while they all commit.
#[derive(Default)]
pub(crate) struct CpuPermit(Mutex<Option<SemaphorePermit<'static>>>);

impl CpuPermit {
    /// Does `work` while another thread takes over this one's tasks, if the runtime has threads.
    pub(crate) async fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        if Handle::current().runtime_flavor() != RuntimeFlavor::MultiThread {
            return work();
        }
        let core = match self.swap(None) {
            None => CORES.acquire().await.ok(),
            held => held,
        };
        self.swap(core);
        tokio::task::block_in_place(work)
    }

    /// Gives the core back. Call this before waiting for anything.
    pub(crate) fn release(&self) {
        self.swap(None);
    }

    fn swap(&self, core: Option<SemaphorePermit<'static>>) -> Option<SemaphorePermit<'static>> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), core)
    }
}
