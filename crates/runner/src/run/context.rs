//! What all the meetings of a run share.

use std::sync::Arc;
use std::time::Duration;

use tourmeet_llm::Meter;
use tourmeet_store::Store;

use crate::{Config, Observer};

pub(crate) struct RunContext {
    pub store: Store,
    pub config: Arc<Config>,
    pub meter: Arc<Meter>,
    pub observer: Arc<dyn Observer>,
    pub pace: Duration,
}
