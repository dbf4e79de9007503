//! Ends a stored meeting that nobody is running.

use std::time::Duration;

use tourmeet_core::{Body, EndReason, Journal};
use tourmeet_measures::Profiles;
use tourmeet_store::{Status, Store, StoreError};

use super::journal::MeasuringJournal;
use crate::cpu_permit::CpuPermit;
use crate::plan::Planned;
use crate::{Event, Record};

impl Record {
    /// Ends the meeting for good, wherever it stands. Returns false if it has already ended, or if
    /// some process is running it.
    pub async fn stop(&self, store: &Store) -> Result<bool, StoreError> {
        let planned = Planned::stored(self);
        let Some(mut log) = store.claim(planned.registration(), false).await? else {
            return Ok(false);
        };
        let Record { row, events, .. } = Record::load(store, &planned.id).await?;
        let is_open = row.status != Status::Finished;
        if is_open {
            let end = [Event { turn: row.turns, body: Body::Ended { reason: EndReason::Stopped } }];
            let profiles = Profiles::new(&self.scenario, self.root_seed);
            let cpu_permit = CpuPermit::default();
            let mut journal = MeasuringJournal::new(&mut log, &cpu_permit, profiles, events);
            journal.commit(&end, Duration::from_millis(row.duration_ms)).await?;
        }
        log.release().await;
        Ok(is_open)
    }
}
