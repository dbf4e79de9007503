//! A meeting as it is stored, and what can be read from its log.

mod exports;

use std::sync::Arc;

use tourmeet_core::chat::{ChatRequest, ModelCall, PromptTrail};
use tourmeet_core::{Body, Seed, Tabled, TranscriptOrder, final_plan_in, proposals_in};
use tourmeet_measures::Profiles;
use tourmeet_store::{MeetingRow, Store, StoreError, Stretch};
use tourmeet_subject::Offer;

use crate::{Analysis, Event, Problem, Problems, Scenario, Totals};

/// One meeting as the database has it: its summary, its scenario and its log.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Record {
    /// Its id, its status and the rest of its summary.
    pub row: MeetingRow,
    /// The scenario that it was held with.
    pub scenario: Arc<Scenario>,
    /// The log, in the order in which it was committed.
    pub events: Vec<Event>,
    pub(crate) root_seed: Seed,
    /// The versions that wrote its log. It is empty for a meeting that this process has begun.
    pub(crate) stretches: Vec<Stretch>,
    /// The analysis that was made when the meeting ended, if that was in this run.
    pub(crate) analysis: Option<Analysis>,
    /// The totals of the calls that were left out of `events` to save memory.
    left_out: Totals,
}

/// One model call, with exactly what it sent.
#[non_exhaustive]
pub struct Call<'a> {
    /// The position of its event in the log, counted from 1.
    pub seq: usize,
    /// The turn in which it was made.
    pub turn: u32,
    /// The request, as it was fitted to the provider.
    pub sent: ChatRequest,
    /// The endpoint's `extra_body`, `headers` and `omit`, if it had any, without secrets.
    pub extras: Option<serde_json::Value>,
    /// The reply, its tokens and its cost.
    pub record: &'a ModelCall,
}

impl Record {
    /// Reads a meeting from the database. Any unique prefix of its id will do.
    pub async fn load(store: &Store, id: &str) -> Result<Self, StoreError> {
        let stored = store.load(id).await?;
        let empty = Self::new(stored.row, stored.setup, stored.root_seed);
        Ok(Self { events: stored.events, stretches: stored.stretches, ..empty })
    }

    pub(crate) fn new(row: MeetingRow, scenario: Arc<Scenario>, root_seed: Seed) -> Self {
        Self {
            row,
            scenario,
            events: Vec::new(),
            root_seed,
            stretches: Vec::new(),
            analysis: None,
            left_out: Totals::default(),
        }
    }

    pub(crate) fn problem(&self, why: impl ToString) -> Problems {
        Problem::of(format!("meeting {}", self.row.meeting_id), why).into()
    }

    /// Adds an event, but keeps only what is needed for the proposals, the totals and the ratings.
    pub(crate) fn add_in_brief(&mut self, event: &Event) {
        match &event.body {
            Body::Called { call } => self.left_out += Totals::of_stored_call(call),
            Body::VoteOpened { .. }
            | Body::VoteClosed { .. }
            | Body::Arbitrated { .. }
            | Body::Failed { .. }
            | Body::Rated { .. }
            | Body::Questioned { .. }
            | Body::Recommended { .. }
            | Body::Ended { .. } => self.events.push(event.clone()),
            Body::Invited { .. }
            | Body::TurnStarted { .. }
            | Body::Acted { .. }
            | Body::Searched { .. }
            | Body::Answered { .. }
            | Body::Refused { .. }
            | Body::Overridden { .. }
            | Body::Deadlock { .. }
            | Body::ChangeOffered { .. }
            | Body::Advised { .. }
            | Body::LimitReached { .. }
            | Body::Noted { .. }
            | Body::Forked { .. }
            | Body::Halted { .. }
            | Body::Sealed { .. }
            | Body::PrivateBallot { .. } => {}
            _ => {}
        }
    }

    /// The events in reading order, which puts parallel ballots in the order of the seats.
    pub fn transcript(&self) -> Vec<Event> {
        let mut order = TranscriptOrder::default();
        let mut transcript = Vec::new();
        self.events.iter().for_each(|event| order.push(event.clone(), &mut transcript));
        transcript.extend(order.release());
        transcript
    }

    /// The proposals that reached a vote.
    pub fn proposals(&self) -> impl Iterator<Item = &Tabled<Offer>> {
        proposals_in(&self.events)
    }

    /// The last proposal to be adopted, or the one that arbitration picked.
    pub fn final_plan(&self) -> Option<&Tabled<Offer>> {
        final_plan_in(&self.events)
    }

    /// Measures the meeting by its participants' profiles. Returns none if nobody has a profile.
    pub fn analysis(&self) -> Option<Analysis> {
        let afresh = || Analysis::of(&Profiles::new(&self.scenario, self.root_seed), &self.events);
        self.analysis.clone().or_else(afresh)
    }

    /// Every model call, in the order of the log.
    pub fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        let mut trail = PromptTrail::default();
        (1..).zip(&self.events).filter_map(move |(seq, event)| {
            let Body::Called { call } = &event.body else { return None };
            let prompt = trail.restore(call);
            let sent = prompt.request();
            Some(Call { seq, turn: event.turn, sent, extras: prompt.extras(), record: call })
        })
    }

    /// The tokens and the cost of all of its model calls.
    pub fn totals(&self) -> Totals {
        let mut totals = self.left_out;
        for event in &self.events {
            if let Body::Called { call } = &event.body {
                totals += Totals::of_stored_call(call);
            }
        }
        totals
    }
}
