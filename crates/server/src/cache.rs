//! Keeps what was worked out from the database, for as long as the database does not change.

use std::collections::VecDeque;
use std::sync::Arc;

use tokio::sync::Mutex;
use tourmeet_runner::Store;

use crate::failure::Result;

const MOST_KEPT: usize = 8;

pub(crate) struct Cache<T>(Mutex<Kept<T>>);

struct Kept<T> {
    data_version: i64,
    /// Each value with its key, oldest first.
    values: VecDeque<(String, Arc<T>)>,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::new(Kept { data_version: 0, values: VecDeque::new() }))
    }
}

impl<T> Cache<T> {
    /// `reader` must never write, since a connection is not told of its own changes. Only one value is
    /// made at a time, so that a second request for it waits for the first.
    pub(crate) async fn get(
        &self,
        reader: &Store,
        key: String,
        make: impl Future<Output = Result<T>>,
    ) -> Result<Arc<T>> {
        let mut kept = self.0.lock().await;
        let data_version = reader.data_version().await?;
        if std::mem::replace(&mut kept.data_version, data_version) != data_version {
            kept.values.clear();
        }
        if let Some((_, value)) = kept.values.iter().find(|(known, _)| *known == key) {
            return Ok(value.clone());
        }
        let value = Arc::new(make.await?);
        kept.values.push_back((key, value.clone()));
        if kept.values.len() > MOST_KEPT {
            kept.values.pop_front();
        }
        Ok(value)
    }
}
