//! Runs one meeting of a plan: begins it, carries it on, or finds that it is finished.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tourmeet_core::Body;
use tourmeet_core::chat::{ErrorKind, ModelError};
use tourmeet_measures::Profiles;
use tourmeet_store::{MeetingLog, NewMeeting, NewParticipant, Status, Store, StoreError};
use tourmeet_utility::Utilities;

use super::context::RunContext;
use super::journal::MeasuringJournal;
use crate::cpu_permit::CpuPermit;
use crate::driver::{Progress, SpeechRelay, drive};
use crate::guests::GuestInbox;
use crate::plan::{Planned, Setup};
use crate::recommender::RecommenderSeat;
use crate::{Cue, Door, Observer, Offer, Participant, Record, seating};

/// How a run left one meeting.
pub(crate) enum Ending {
    AlreadyFinished,
    Finished,
    Failed(ModelError),
    /// A cap or a signal left it unfinished.
    Stopped,
    /// Another process is running the meeting with this id.
    Taken(String),
}

/// The participants' utilities. They are computed once for all the repeats of a scenario, and freed
/// when the last of those ends.
type SharedUtilities = OnceLock<(Arc<Setup>, Arc<Utilities>)>;

impl Planned {
    /// Claims the meeting, so that no other process runs it at the same time, and holds it.
    pub(crate) async fn run(
        &self,
        context: &RunContext,
        utilities: &SharedUtilities,
    ) -> Result<Ending, StoreError> {
        let status = context.store.row(&self.id).await?.map(|row| row.status);
        if status == Some(Status::Finished) {
            let record = Record::load(&context.store, &self.id).await?;
            if !self.lacks_replies(&record) {
                tracing::debug!("meeting was already finished");
                context.observer.started(&record);
                context.observer.stopped(&record);
                return Ok(Ending::AlreadyFinished);
            }
        }
        let Some(mut log) = context.store.claim(self.registration(), status.is_none()).await?
        else {
            tracing::warn!("another process is running this meeting");
            return Ok(Ending::Taken(self.id.clone()));
        };
        // On an error the log is dropped, which frees the meeting without writing to the database.
        let ending = self.hold(&mut log, context, utilities).await?;
        if let Ending::Failed(error) = &ending {
            tracing::error!(error = error.message, "meeting failed");
        }
        log.release().await;
        Ok(ending)
    }

    async fn hold(
        &self,
        log: &mut MeetingLog,
        context: &RunContext,
        utilities: &SharedUtilities,
    ) -> Result<Ending, StoreError> {
        let RunContext { store, config, meter, observer, pace } = context;
        let mut record = self.record(log, store).await?;
        let scenario = &self.setup.scenario;
        let (setup, shared) =
            utilities.get_or_init(|| (self.setup.clone(), scenario.utilities().into()));
        // A repeat that the first release began may have an earlier reading of the catalogue.
        let utilities = if Arc::ptr_eq(setup, &self.setup) {
            shared.clone()
        } else {
            scenario.utilities().into()
        };
        let profiles = Profiles::sharing(utilities, scenario, record.root_seed);
        let cpu_permit = &CpuPermit::default();
        if scenario.has_profiles() {
            cpu_permit.run(|| profiles.find_favourites()).await;
        }
        let judging = self.judging.as_ref().map(|rerating| &rerating.judging);
        let mut seated = match seating::live(&profiles, judging, config, meter, *pace) {
            Ok(seated) => seated,
            Err(why) => {
                return Ok(Ending::Failed(ModelError::new(ErrorKind::Unavailable, why)));
            }
        };
        if let Some(recommender) = scenario.plan_source().filter(|_| judging.is_none()) {
            seated.seats.push(Box::new(RecommenderSeat {
                recommender,
                scenario: scenario.clone(),
                config: config.clone(),
                seed: record.root_seed,
            }));
        }
        let agents = scenario.participants.iter().map(Participant::agent).collect();
        seated.speech =
            Some(SpeechRelay { observer: observer.clone(), meeting_id: self.id.clone(), agents });
        seated.catch_up(&record.events);
        seated.meeting.ask_for_ratings(self.raters(&record).into_iter());
        seated.meeting.ask_questions(self.open_questions(&record));
        let is_brief = !observer.wants_transcripts();
        if !is_brief {
            // An observer of the transcript may keep the meeting waiting, so the core is given up.
            cpu_permit.release();
        }
        tracing::info!(
            title = scenario.title,
            seed = self.seed,
            repeat = self.repeat,
            stored_events = record.events.len(),
            "meeting started"
        );
        observer.started(&record);
        let (door, commands) = Door::new(record.scenario.clone(), record.root_seed, meter.clone());
        observer.opened(&record, door);
        // A judge rates in every seat's place, so no guest is asked while it does.
        let seats = record.scenario.participants.iter().filter(|_| self.judging.is_none());
        let guests = GuestInbox::new(seats.map(Participant::agent).collect(), commands);
        let earlier = Duration::from_millis(record.row.duration_ms);
        log.rating_template_hash = self.reworded_rating_hash();
        let mut journal = MeasuringJournal::new(log, cpu_permit, profiles, record.events.clone());
        let report =
            |progress: Progress<Offer>| pass_on(progress, &**observer, &mut record, is_brief);
        let failure =
            drive(seated, guests, &mut journal, meter, cpu_permit, earlier, report).await?;
        // A brief record leaves out the turns that were just taken, so it cannot be measured later.
        let lacks_turns = is_brief && record.row.status != Status::Finished;
        record.analysis =
            journal.analysis.take().or_else(|| lacks_turns.then(|| journal.analyse())?);
        record.row = store.row(&self.id).await?.unwrap_or(record.row);
        log_stop(&record);
        observer.stopped(&record);
        Ok(self.ending(&record, failure, meter.stop_reason().is_some()))
    }

    /// Sums up a meeting whose driver has returned. It is not finished until it has its ratings
    /// and its answers.
    fn ending(&self, record: &Record, failure: Option<ModelError>, is_stopped: bool) -> Ending {
        let is_unrated = self.lacks_replies(record);
        let is_cut_short = is_stopped && is_unrated;
        let was_to_rate = self.judging.is_some() && is_unrated && !is_cut_short;
        if let Some(error) = failure.or_else(|| refused_rating(record).filter(|_| was_to_rate)) {
            Ending::Failed(error)
        } else if record.row.status == Status::Finished && !is_cut_short {
            Ending::Finished
        } else {
            Ending::Stopped
        }
    }

    /// Reads what is stored of the meeting. A new one has no events, and shares its plan's
    /// scenario.
    async fn record(&self, log: &MeetingLog, store: &Store) -> Result<Record, StoreError> {
        if log.is_empty()
            && let Some(row) = store.row(&self.id).await?
        {
            return Ok(Record::new(row, self.setup.scenario.clone(), self.root_seed));
        }
        Record::load(store, &self.id).await
    }

    /// What the database is told of the meeting before its first event.
    pub(super) fn registration(&self) -> NewMeeting {
        let stored = self.setup.as_stored();
        let Setup { scenario, scenario_id, setup_id, .. } = &*stored;
        let participant = |person: &Participant| NewParticipant {
            name: person.name().to_owned(),
            role: person.role(),
            agent: person.agent(),
            model: person.model(),
            label: scenario.labels.get(person.name()).cloned(),
        };
        NewMeeting {
            meeting_id: self.id.clone(),
            scenario_id: scenario_id.clone(),
            setup_id: setup_id.clone(),
            setup: serde_json::to_string(scenario).expect("a scenario's keys are text"),
            keys: stored.keys(),
            title: scenario.title.clone(),
            seed: self.seed,
            repeat: self.repeat,
            rotation: self.rotation,
            root_seed: self.root_seed,
            fork: self.fork.clone(),
            versions: crate::versions::of_this_build(),
            participants: scenario.participants.iter().map(participant).collect(),
            matter: scenario.matter(),
            recommender: scenario.recommender_name().map(String::from),
            compares_ballots: scenario.protocol.private_ballots_first
                && scenario.protocol.votes_in_turn(),
        }
    }
}

/// Tells the observer what the driver has reported, and adds any new events to `record`.
fn pass_on(
    progress: Progress<Offer>,
    observer: &dyn Observer,
    record: &mut Record,
    is_brief: bool,
) {
    match progress {
        Progress::Asking(request) => observer.asking(record, request.seat, request.task.kind()),
        Progress::Cues(cues) => observer.cued(record, cues.iter().map(Cue::from).collect()),
        Progress::Retrying(error, wait) => observer.retrying(record, error, wait),
        Progress::Events(events) => {
            events.iter().for_each(|event| observer.event(record, event));
            if is_brief {
                events.iter().for_each(|event| record.add_in_brief(event));
            } else {
                record.events.extend_from_slice(events);
            }
        }
    }
}

fn log_stop(record: &Record) {
    tracing::info!(
        status = record.row.status.name(),
        end_reason = record.row.end_reason.as_deref(),
        turns = record.row.turns,
        calls = record.totals().calls,
        tokens = record.totals().usage.total(),
        duration_ms = record.row.duration_ms,
        "meeting stopped"
    );
}

/// The reason why the last rating or answer that failed was refused, as the meeting's error.
fn refused_rating(record: &Record) -> Option<ModelError> {
    record.events.iter().rev().find_map(|event| {
        let why = if let Body::Failed { reason, .. } = &event.body {
            format!("no valid rating was given: {reason}")
        } else if let Body::Questioned { answer: None, reason, .. } = &event.body {
            format!("no valid answer was given: {reason}")
        } else {
            return None;
        };
        Some(ModelError::new(ErrorKind::Other, why))
    })
}
