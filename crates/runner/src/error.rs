//! The error of a whole run.

use tourmeet_store::StoreError;

use crate::Problems;

/// Why a run could not begin or go on. A single meeting that fails does not fail the run: it is
/// counted in the [`RunSummary`](crate::RunSummary).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// Something was wrong before any meeting began, such as a missing key or price.
    #[error(transparent)]
    Unready(#[from] Problems),
    /// The database could not be read or written.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The database is another shard's, or this plan is not the shard that it holds.
    #[error(transparent)]
    Shard(StoreError),
}
