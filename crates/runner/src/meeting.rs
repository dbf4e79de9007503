//! One meeting of a plan: begun, carried on or found finished.

use std::sync::Arc;
use std::time::Duration;

use tourmeet_agents::Prompts;
use tourmeet_core::chat::{ErrorKind, ModelError};
use tourmeet_llm::Models;
use tourmeet_store::{NewMeeting, NewParticipant, Status, Store, StoreError};

use crate::driver::{Progress, drive};
use crate::{Observer, Participant, Record, Scenario, scenario, seating};

/// A scenario, and what all of its repeats share.
pub(crate) struct Setup {
    pub scenario: Arc<Scenario>,
    pub scenario_id: String,
    setup_id: String,
    json: Arc<str>,
}

impl Setup {
    pub(crate) fn new(scenario: Arc<Scenario>) -> Self {
        let json = serde_json::json!(scenario).to_string().into();
        Self { scenario_id: scenario.scenario_id(), setup_id: scenario.setup_id(), json, scenario }
    }
}

pub(crate) struct Planned {
    pub setup: Arc<Setup>,
    pub seed: i64,
    pub repeat: u32,
}

pub(crate) enum Ending {
    AlreadyFinished,
    Finished,
    Failed(ModelError),
}

impl Planned {
    pub(crate) async fn run(
        &self,
        store: &Store,
        models: &Models,
        observer: &dyn Observer,
    ) -> Result<Ending, StoreError> {
        let id = scenario::meeting_id(&self.setup.setup_id, self.seed, self.repeat);
        let stored = match store.row(&id).await? {
            Some(_) => Some(Record::load(store, &id).await?),
            None => None,
        };
        if let Some(record) = stored.as_ref().filter(|record| record.row.status == Status::Finished)
        {
            observer.started(record);
            observer.stopped(record);
            return Ok(Ending::AlreadyFinished);
        }
        let mut table = match seating::seat(self, models) {
            Ok(table) => table,
            Err(message) => {
                return Ok(Ending::Failed(ModelError { kind: ErrorKind::Unavailable, message }));
            }
        };
        let length = stored.map_or(0, |record| record.events.len() as u32);
        let mut log = store.begin(self.registration(id.clone()), length).await?;
        let mut record = Record::load(store, &id).await?;
        record.events.truncate(length as usize);
        record.events.iter().for_each(|event| table.meeting.apply(event));
        observer.started(&record);
        let earlier = Duration::from_millis(record.row.duration_ms);
        let failure = drive(table, &mut log, earlier, |progress| match progress {
            Progress::Asking(request) => {
                observer.asking(&record, request.seat, request.task.kind())
            }
            Progress::Events(events) => {
                events.iter().for_each(|event| observer.event(&record, event));
                record.events.extend(events);
            }
        })
        .await?;
        record.row = store.row(&id).await?.unwrap_or(record.row);
        tracing::debug!(id, status = %record.row.status, turns = record.row.turns, "meeting stopped");
        observer.stopped(&record);
        Ok(failure.map_or(Ending::Finished, Ending::Failed))
    }

    fn registration(&self, meeting_id: String) -> NewMeeting {
        let Setup { scenario, scenario_id, setup_id, json } = &*self.setup;
        let participant = |person: &Participant| NewParticipant {
            name: person.name().to_owned(),
            role: person.role(),
            agent: person.agent(),
            model: person.model(),
        };
        NewMeeting {
            meeting_id,
            scenario_id: scenario_id.clone(),
            setup_id: setup_id.clone(),
            setup: json.clone(),
            title: scenario.title.clone(),
            seed: self.seed,
            repeat: self.repeat,
            version: env!("CARGO_PKG_VERSION"),
            prompt_hash: Prompts::bundled_hash(),
            participants: scenario.participants.iter().map(participant).collect(),
            constraints: scenario.constraints.clone(),
        }
    }
}
