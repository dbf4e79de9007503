//! One meeting of a plan: begun, carried on or found finished.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tourmeet_core::chat::{ErrorKind, ModelError};
use tourmeet_core::{Body, BoxFuture, EndReason, Journal};
use tourmeet_measures::Profiles;
use tourmeet_store::{MeetingLog, NewMeeting, NewParticipant, Status, Store, StoreError};
use tourmeet_utility::Utilities;

use super::context::RunContext;
use crate::cpu_permit::CpuPermit;
use crate::driver::{Progress, drive};
use crate::guests::GuestInbox;
use crate::plan::{Planned, Setup};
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

/// Worked out once for the repeats of a scenario, and let go of with the last of them.
type SharedUtilities = OnceLock<Arc<Utilities>>;

impl Planned {
    pub(crate) async fn run(
        &self,
        context: &RunContext,
        worths: &SharedUtilities,
    ) -> Result<Ending, StoreError> {
        let status = context.store.row(&self.id).await?.map(|row| row.status);
        if status == Some(Status::Finished) {
            let record = Record::load(&context.store, &self.id).await?;
            if self.raters(&record).is_empty() {
                context.observer.started(&record);
                context.observer.stopped(&record);
                return Ok(Ending::AlreadyFinished);
            }
        }
        let Some(mut log) = context.store.claim(self.registration(), status.is_none()).await?
        else {
            return Ok(Ending::Taken(self.id.clone()));
        };
        // On an error the log is dropped, which frees the meeting without writing to the database.
        let ending = self.hold(&mut log, context, worths).await?;
        log.release().await;
        Ok(ending)
    }

    async fn hold(
        &self,
        log: &mut MeetingLog,
        context: &RunContext,
        worths: &SharedUtilities,
    ) -> Result<Ending, StoreError> {
        let RunContext { store, config, meter, observer, pace } = context;
        let mut record = self.record(log, store).await?;
        let scenario = &self.setup.scenario;
        let worths = worths.get_or_init(|| scenario.worths().into()).clone();
        let profiles = Profiles::sharing(worths, scenario, record.root_seed);
        let cpu_permit = &CpuPermit::default();
        if scenario.has_profiles() {
            cpu_permit.run(|| profiles.find_favourites()).await;
        }
        let judging = self.judging.as_ref().map(|rerating| &rerating.judging);
        let mut table = match seating::live(&profiles, judging, config, meter, *pace) {
            Ok(table) => table,
            Err(why) => {
                return Ok(Ending::Failed(ModelError::new(ErrorKind::Unavailable, why)));
            }
        };
        table.catch_up(&record.events);
        table.meeting.ask_for_ratings(self.raters(&record).into_iter());
        let is_brief = !observer.wants_transcripts();
        if !is_brief {
            // Whoever follows a meeting may keep it waiting.
            cpu_permit.end();
        }
        observer.started(&record);
        let (door, knocks) = Door::new(record.scenario.clone(), record.root_seed, meter.clone());
        observer.opened(&record, door);
        // A judge rates in every seat's place.
        let seats = record.scenario.participants.iter().filter(|_| self.judging.is_none());
        let guests = GuestInbox::new(seats.map(Participant::agent).collect(), knocks);
        let earlier = Duration::from_millis(record.row.duration_ms);
        log.rating_template_hash = self.reworded_rating_hash();
        let mut journal =
            Measuring { log, cpu_permit, profiles, events: record.events.clone(), analysis: None };
        let failure =
            drive(
                table,
                guests,
                &mut journal,
                meter,
                cpu_permit,
                earlier,
                |progress| match progress {
                    Progress::Asking(request) => {
                        observer.asking(&record, request.seat, request.task.kind())
                    }
                    Progress::Cues(cues) => {
                        observer.cued(&record, cues.iter().map(Cue::from).collect())
                    }
                    Progress::Retrying(error, wait) => observer.retrying(&record, error, wait),
                    Progress::Events(events) => {
                        events.iter().for_each(|event| observer.event(&record, event));
                        match is_brief {
                            true => events.iter().for_each(|event| record.add_in_brief(event)),
                            false => record.events.extend_from_slice(events),
                        }
                    }
                },
            )
            .await?;
        let Measuring { profiles, events, analysis, .. } = journal;
        // A brief record of turns that were just taken lacks what it would be measured by.
        let lacks_turns = is_brief && record.row.status != Status::Finished;
        record.analysis =
            analysis.or_else(|| lacks_turns.then(|| Analysis::of(&profiles, &events))?);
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
        if log.is_empty()
            && let Some(row) = store.row(&self.id).await?
        {
            return Ok(Record::new(row, self.setup.scenario.clone(), self.root_seed));
        }
        Record::load(store, &self.id).await
    }

    fn registration(&self) -> NewMeeting {
        let stored = self.setup.as_stored();
        let Setup { scenario, scenario_id, setup_id, .. } = &*stored;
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
            versions: crate::versions::of_this_build(),
            participants: scenario.participants.iter().map(participant).collect(),
            matter: scenario.matter(),
        }
    }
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
            let mut journal = Measuring {
                log: &mut log,
                cpu_permit: &CpuPermit::default(),
                profiles,
                events,
                analysis: None,
            };
            journal.commit(&end, Duration::from_millis(row.duration_ms)).await?;
        }
        log.release().await;
        Ok(is_open)
    }
}

/// Stores a meeting's measures in the same commit as its end.
struct Measuring<'a> {
    log: &'a mut MeetingLog,
    cpu_permit: &'a CpuPermit,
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
        Box::pin(async move {
            let committed = self.events.len();
            if self.profiles.scenario.has_profiles() {
                self.events
                    .extend(events.iter().filter(|event| !event.body.is_bookkeeping()).cloned());
                if events.iter().any(|event| matches!(event.body, Body::Ended { .. })) {
                    self.analysis =
                        self.cpu_permit.run(|| Analysis::of(&self.profiles, &self.events)).await;
                    self.log.measures =
                        self.analysis.as_ref().map(|analysis| analysis.measures.clone());
                }
            }
            self.cpu_permit.end();
            let outcome = self.log.commit(events, elapsed).await;
            if outcome.is_err() {
                // The driver may offer the same events again.
                self.events.truncate(committed);
            }
            outcome
        })
    }
}
