//! The error of a whole run.

use tourmeet_store::StoreError;

use crate::Problems;

/// Why a run could not begin or go on. A meeting that fails is not one of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    #[error(transparent)]
    Unready(#[from] Problems),
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The database is another shard's, or this plan is not the shard that it holds.
    #[error(transparent)]
    Shard(StoreError),
}
