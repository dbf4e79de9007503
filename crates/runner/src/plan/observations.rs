//! Stores what real people did in a plan's scenarios, for reports to set beside the meetings.

use serde_json::json;
use tourmeet_measures::{CommonChoices, observations};
use tourmeet_store::{Store, StoreError};

use crate::Plan;

impl Plan {
    /// `observed` is in no id, so the meetings that are stored already get what the file has now.
    pub(crate) async fn update_observations(&self, store: &Store) -> Result<(), StoreError> {
        let observed = || self.groups.iter().filter(|group| group.scenario().observed.is_some());
        let common = CommonChoices::among(observed().map(|group| group.scenario()));
        let mut rows = Vec::new();
        for group in observed() {
            for observation in observations(group.scenario(), &common) {
                let mut row = json!(observation);
                row["setup_id"] = json!(group.setup().as_stored().setup_id);
                rows.push(row);
            }
        }
        store.observe(rows).await
    }
}
