//! One meeting of a plan: begun, carried on or found finished.

use std::time::Duration;

use tourmeet_agents::Prompts;
use tourmeet_core::chat::{ErrorKind, ModelError};
use tourmeet_core::{Body, BoxFuture, EndReason, Journal};
use tourmeet_store::{MeetingLog, NewMeeting, NewParticipant, Status, Store, StoreError};

use crate::aside::aside;
use crate::batch::Venue;
use crate::driver::{Progress, drive};
use crate::guests::Guests;
use crate::plan::{Planned, Setup};
use crate::seating::Profiles;
use crate::{Analysis, Cue, Door, Event, Offer, Participant, Record, seating};

pub(crate) enum Ending {
    AlreadyFinished,
    Finished,
    Failed(ModelError),
    /// By a cap or a signal.
    Stopped,
    /// Another process has it.
    Taken(String),
}

impl Planned {
    pub(crate) async fn run(&self, venue: &Venue) -> Result<Ending, StoreError> {
        let status = venue.store.row(&self.id).await?.map(|row| row.status);
        if status == Some(Status::Finished) {
            let record = Record::load(&venue.store, &self.id).await?;
            if self.raters(&record).is_empty() {
                venue.observer.started(&record);
                venue.observer.stopped(&record);
                return Ok(Ending::AlreadyFinished);
            }
        }
        let Some(mut log) = venue.store.claim(self.registration(), status.is_none()).await? else {
            return Ok(Ending::Taken(self.id.clone()));
        };
        let ending = self.hold(&mut log, venue).await?;
        log.release().await?;
        Ok(ending)
    }

    async fn hold(&self, log: &mut MeetingLog, venue: &Venue) -> Result<Ending, StoreError> {
        let Venue { store, config, meter, observer, pace } = venue;
        let mut record = self.record(log, store).await?;
        let profiles = Profiles::new(&self.setup.scenario, record.root_seed);
        if profiles.scenario.has_profiles() {
            aside(|| profiles.find_favourites());
        }
        let mut table =
            match seating::live(&profiles, self.judging.as_deref(), config, meter, *pace) {
                Ok(table) => table,
                Err(why) => {
                    return Ok(Ending::Failed(ModelError::new(ErrorKind::Unavailable, why)));
                }
            };
        table.catch_up(&record.events);
        table.meeting.ask_for_ratings(self.raters(&record).into_iter());
        observer.started(&record);
        let (door, knocks) = Door::new(record.scenario.clone(), record.root_seed, meter.clone());
        observer.opened(&record, door);
        // A judge rates in every seat's place.
        let seats = record.scenario.participants.iter().filter(|_| self.judging.is_none());
        let guests = Guests::new(seats.map(Participant::agent).collect(), knocks);
        let earlier = Duration::from_millis(record.row.duration_ms);
        let mut journal =
            Measuring { log, profiles, events: record.events.clone(), analysis: None };
        let is_brief = !observer.wants_transcripts();
        let failure =
            drive(table, guests, &mut journal, meter, earlier, |progress| match progress {
                Progress::Asking(request) => {
                    observer.asking(&record, request.seat, request.task.kind())
                }
                Progress::Cues(cues) => {
                    observer.cued(&record, cues.iter().map(Cue::from).collect())
                }
                Progress::Retrying(error, wait) => observer.retrying(&record, &error.message, wait),
                Progress::Events(events) => {
                    events.iter().for_each(|event| observer.event(&record, event));
                    let kept = |event: &Event| {
                        if is_brief { in_brief(event) } else { Some(event.clone()) }
                    };
                    record.events.extend(events.iter().filter_map(kept));
                }
            })
            .await?;
        let Measuring { profiles, events, analysis, .. } = journal;
        record.analysis =
            analysis.or_else(|| is_brief.then(|| Analysis::of(&profiles, &events))?);
        record.row = store.row(&self.id).await?.unwrap_or(record.row);
        tracing::debug!(self.id, status = %record.row.status, turns = record.row.turns, "meeting stopped");
        observer.stopped(&record);
        let is_unrated = !self.raters(&record).is_empty();
        let is_cut_short = meter.stop_reason().is_some() && is_unrated;
        let was_to_rate = self.judging.is_some() && is_unrated && !is_cut_short;
        let failure = failure.or_else(|| refused_rating(&record).filter(|_| was_to_rate));
        let finished = record.row.status == Status::Finished && !is_cut_short;
        Ok(failure
            .map_or(if finished { Ending::Finished } else { Ending::Stopped }, Ending::Failed))
    }

    /// A new meeting shares its plan's scenario, and has nothing else to read back.
    async fn record(&self, log: &MeetingLog, store: &Store) -> Result<Record, StoreError> {
        let (scenario, root_seed) = (self.setup.scenario.clone(), self.root_seed);
        match store.row(&self.id).await?.filter(|_| log.is_empty()) {
            Some(row) => {
                Ok(Record { row, scenario, events: Vec::new(), root_seed, analysis: None })
            }
            None => Record::load(store, &self.id).await,
        }
    }

    fn registration(&self) -> NewMeeting {
        let Setup { scenario, scenario_id, setup_id } = &*self.setup;
        let participant = |person: &Participant| NewParticipant {
            name: person.name().to_owned(),
            role: person.role(),
            agent: person.agent(),
            model: person.model(),
        };
        NewMeeting {
            meeting_id: self.id.clone(),
            scenario_id: scenario_id.clone(),
            setup_id: setup_id.clone(),
            setup: serde_json::to_string(scenario).expect("a scenario's keys are text"),
            title: scenario.title.clone(),
            seed: self.seed,
            repeat: self.repeat,
            rotation: self.rotation,
            root_seed: self.root_seed,
            fork: self.fork.clone(),
            version: env!("CARGO_PKG_VERSION"),
            prompt_hash: Prompts::bundled_hash(),
            participants: scenario.participants.iter().map(participant).collect(),
            matter: scenario.matter(),
        }
    }
}

/// What a record needs of an event for its plans, totals and ratings.
fn in_brief(event: &Event) -> Option<Event> {
    let body = match &event.body {
        Body::Called { call } => Body::Called { call: Box::new(call.without_text()) },
        Body::VoteOpened { .. }
        | Body::VoteClosed { .. }
        | Body::Arbitrated { .. }
        | Body::Failed { .. }
        | Body::Rated { .. }
        | Body::Ended { .. } => event.body.clone(),
        _ => return None,
    };
    Some(Event { turn: event.turn, body })
}

fn refused_rating(record: &Record) -> Option<ModelError> {
    record.events.iter().rev().find_map(|event| match &event.body {
        Body::Failed { reason, .. } => {
            Some(ModelError::new(ErrorKind::Other, format!("no valid rating was given: {reason}")))
        }
        _ => None,
    })
}

impl Record {
    /// Ends a meeting for good, wherever it stands. False if it has ended, or is being run.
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
            let mut journal = Measuring { log: &mut log, profiles, events, analysis: None };
            journal.commit(&end, Duration::from_millis(row.duration_ms)).await?;
        }
        log.release().await.map(|()| is_open)
    }
}

/// Stores a meeting's measures in the same commit as its end.
struct Measuring<'a> {
    log: &'a mut MeetingLog,
    profiles: Profiles<'a>,
    events: Vec<Event>,
    analysis: Option<Analysis>,
}

impl Journal<Offer> for Measuring<'_> {
    type Error = StoreError;

    fn commit<'a>(
        &'a mut self,
        events: &'a [Event],
        elapsed: Duration,
    ) -> BoxFuture<'a, Result<(), StoreError>> {
        if self.profiles.scenario.has_profiles() {
            self.events.extend(events.iter().filter(|event| !event.body.is_bookkeeping()).cloned());
            if events.iter().any(|event| matches!(event.body, Body::Ended { .. })) {
                self.analysis = aside(|| Analysis::of(&self.profiles, &self.events));
                self.log.measures =
                    self.analysis.as_ref().map(|analysis| analysis.measures.clone());
            }
        }
        self.log.commit(events, elapsed)
    }
}
