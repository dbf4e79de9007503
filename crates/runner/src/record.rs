//! A meeting as it is stored, and what can be read from its log.

use std::sync::Arc;

use rust_decimal::Decimal;
use tourmeet_core::chat::{ChatRequest, ModelCall, PromptTrail, Usage};
use tourmeet_core::{Body, SeatId, Seed, Tabled, TranscriptOrder};
use tourmeet_engine::Meeting;
use tourmeet_store::{MeetingRow, Store, StoreError, Stretch};
use tourmeet_subject::Offer;

use crate::{Analysis, Event, Problem, Problems, Scenario, seating};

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

/// Sums over model calls, failed ones included.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    pub calls: u64,
    pub usage: Usage,
    /// In US dollars, for the calls whose cost is known.
    pub cost: Decimal,
    /// The calls whose cost is unknown: the model has no price, or its tokens went uncounted.
    pub unpriced_calls: u64,
    /// The calls for which the server counted no tokens, or only some.
    pub uncounted_calls: u64,
    /// A guess at the tokens that those calls add to `usage`.
    pub guessed_tokens: u64,
    /// A guess at the US dollars that those calls add to `cost`.
    pub guessed_cost: Decimal,
}

impl Totals {
    pub(crate) fn of_call(usage: Usage, cost: Option<Decimal>) -> Self {
        Self {
            calls: 1,
            usage,
            cost: cost.unwrap_or_default(),
            unpriced_calls: cost.is_none().into(),
            ..Self::default()
        }
    }

    pub(crate) fn of_stored_call(call: &ModelCall) -> Self {
        let mut totals = Self::of_call(call.usage, call.known_cost());
        if let Some(guess) = call.unreported {
            totals.uncounted_calls = 1;
            totals.guessed_tokens = guess.tokens;
            totals.guessed_cost = guess.cost;
        }
        totals
    }
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.usage += other.usage;
        self.cost = self.cost.saturating_add(other.cost);
        self.unpriced_calls += other.unpriced_calls;
        self.uncounted_calls += other.uncounted_calls;
        self.guessed_tokens = self.guessed_tokens.saturating_add(other.guessed_tokens);
        self.guessed_cost = self.guessed_cost.saturating_add(other.guessed_cost);
    }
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
        proposals(&self.events)
    }

    /// The last proposal to be adopted, or the one that arbitration picked.
    pub fn final_plan(&self) -> Option<&Tabled<Offer>> {
        final_plan(&self.events)
    }

    /// Who has said `satisfied` in the present streak.
    #[doc(hidden)]
    pub fn satisfied(&self) -> Vec<SeatId> {
        let Ok(rules) = seating::rules(&self.scenario, self.scenario.members()) else {
            return Vec::new();
        };
        let mut meeting = Meeting::new(rules, self.scenario.matter().into(), self.root_seed);
        self.events.iter().for_each(|event| meeting.apply(event));
        meeting.satisfied()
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

pub(crate) fn proposals(events: &[Event]) -> impl Iterator<Item = &Tabled<Offer>> {
    events.iter().filter_map(|event| match &event.body {
        Body::VoteOpened { tabled, .. } => Some(&**tabled),
        _ => None,
    })
}

pub(crate) fn final_plan(events: &[Event]) -> Option<&Tabled<Offer>> {
    let adopted = events.iter().rev().find_map(|event| match event.body {
        Body::VoteClosed { number, adopted: true, .. } | Body::Arbitrated { number, .. } => {
            Some(number)
        }
        _ => None,
    })?;
    proposals(events).find(|tabled| tabled.number == adopted)
}
