//! What has been worked out from a meeting's transcript so far, kept so that each event is read once.
//!
//! A seat that read the whole transcript for every request would make a meeting's cost grow with the
//! square of its length. Everything here follows from the log, so it is a cache and not state.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::SeatId;

/// One meeting's folds, by their type and by the seat whose view they are of. Clones share them.
#[derive(Debug, Clone, Default)]
pub struct Folds(Arc<Mutex<BTreeMap<(TypeId, SeatId), Kept>>>);

#[derive(Debug)]
struct Kept {
    value: Arc<dyn Any + Send + Sync>,
    /// How many events of the transcript are in it.
    length: usize,
}

impl Folds {
    /// Takes the value out, with its length, so that the caller can add to it without copying it.
    pub(crate) fn take<T: Send + Sync + 'static>(&self, viewer: SeatId) -> Option<(Arc<T>, usize)> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Kept { value, length } = all.remove(&(TypeId::of::<T>(), viewer))?;
        Some((value.downcast().ok()?, length))
    }

    pub(crate) fn keep<T: Send + Sync + 'static>(
        &self,
        viewer: SeatId,
        value: Arc<T>,
        length: usize,
    ) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.insert((TypeId::of::<T>(), viewer), Kept { value, length });
    }
}
