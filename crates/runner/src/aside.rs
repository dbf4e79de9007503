//! Planning takes milliseconds, which the meetings that wait on servers should not have to share.

use tokio::runtime::{Handle, RuntimeFlavor};

/// Does `work` while another thread takes over this one's tasks, if the runtime has threads.
pub(crate) fn aside<T>(work: impl FnOnce() -> T) -> T {
    match Handle::current().runtime_flavor() {
        RuntimeFlavor::MultiThread => tokio::task::block_in_place(work),
        _ => work(),
    }
}
