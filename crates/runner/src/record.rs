//! A meeting as it is stored, and what can be read from its log.

mod exports;

use std::sync::Arc;

use tourmeet_core::chat::{ChatRequest, ModelCall, PromptTrail};
use tourmeet_core::{Body, Seed, Tabled, TranscriptOrder, final_plan_in, proposals_in};
use tourmeet_measures::Profiles;
use tourmeet_store::{MeetingRow, Store, StoreError, Stretch};
use tourmeet_subject::Offer;

use crate::{Analysis, Event, Problem, Problems, Scenario, Totals};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Record {
    pub row: MeetingRow,
    pub scenario: Arc<Scenario>,
    /// In the order in which they were committed.
    pub events: Vec<Event>,
    pub(crate) root_seed: Seed,
    /// The versions that wrote its log; none for a meeting that this process has begun.
    pub(crate) stretches: Vec<Stretch>,
    /// Kept from when the meeting ended, if that was in this run.
    pub(crate) analysis: Option<Analysis>,
    /// Of the calls that were left out of `events`.
    left_out: Totals,
}

/// One model call, with exactly what it sent.
#[non_exhaustive]
pub struct Call<'a> {
    /// The `seq` of its event.
    pub seq: usize,
    pub turn: u32,
    pub sent: ChatRequest,
    /// The endpoint's `extra_body`, `headers` and `omit`, if it had any, without secrets.
    pub extras: Option<serde_json::Value>,
    pub record: &'a ModelCall,
}

impl Record {
    /// Any unique prefix of an id will do.
    pub async fn load(store: &Store, id: &str) -> Result<Self, StoreError> {
        let stored = store.load(id).await?;
        let empty = Self::new(stored.row, stored.setup, stored.root_seed);
        Ok(Self { events: stored.events, stretches: stored.stretches, ..empty })
    }

    pub(crate) fn new(row: MeetingRow, scenario: Arc<Scenario>, root_seed: Seed) -> Self {
        let (events, analysis, left_out) = Default::default();
        Self { row, scenario, events, root_seed, stretches: Vec::new(), analysis, left_out }
    }

    pub(crate) fn problem(&self, why: impl ToString) -> Problems {
        Problem::of(format!("meeting {}", self.row.meeting_id), why).into()
    }

    /// Keeps only what its plans, totals and ratings need of an event.
    pub(crate) fn add_in_brief(&mut self, event: &Event) {
        match &event.body {
            Body::Called { call } => self.left_out += Totals::of_stored_call(call),
            Body::VoteOpened { .. }
            | Body::VoteClosed { .. }
            | Body::Arbitrated { .. }
            | Body::Failed { .. }
            | Body::Rated { .. }
            | Body::Ended { .. } => self.events.push(event.clone()),
            _ => {}
        }
    }

    /// The events with parallel ballots in seat order.
    pub fn transcript(&self) -> Vec<Event> {
        let (mut order, mut transcript) = (TranscriptOrder::default(), Vec::new());
        self.events.iter().for_each(|event| order.push(event.clone(), &mut transcript));
        transcript.extend(order.release());
        transcript
    }

    /// Those that reached a vote.
    pub fn proposals(&self) -> impl Iterator<Item = &Tabled<Offer>> {
        proposals_in(&self.events)
    }

    /// The last proposal to be adopted, or the one that arbitration picked.
    pub fn final_plan(&self) -> Option<&Tabled<Offer>> {
        final_plan_in(&self.events)
    }

    /// The meeting, measured by its participants' profiles. None if nobody has a profile.
    pub fn analysis(&self) -> Option<Analysis> {
        let afresh = || Analysis::of(&Profiles::new(&self.scenario, self.root_seed), &self.events);
        self.analysis.clone().or_else(afresh)
    }

    /// In the order of the log.
    pub fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        let mut trail = PromptTrail::default();
        (1..).zip(&self.events).filter_map(move |(seq, event)| match &event.body {
            Body::Called { call } => {
                let prompt = trail.restore(call);
                Some(Call {
                    seq,
                    turn: event.turn,
                    sent: prompt.request(),
                    extras: prompt.extras(),
                    record: call,
                })
            }
            _ => None,
        })
    }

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
