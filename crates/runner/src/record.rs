//! A meeting as it is stored, and what can be read from its log.

use std::sync::Arc;

use tourmeet_core::chat::Usage;
use tourmeet_core::{Body, Tabled, TranscriptOrder};
use tourmeet_itinerary::Itinerary;
use tourmeet_store::{MeetingRow, Store, StoreError};

use crate::{Event, Scenario};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Record {
    pub row: MeetingRow,
    pub scenario: Arc<Scenario>,
    /// In the order in which they were committed.
    pub events: Vec<Event>,
}

impl Record {
    /// Any unique prefix of an id will do.
    pub async fn load(store: &Store, id: &str) -> Result<Self, StoreError> {
        let stored = store.load(id).await?;
        Ok(Self { row: stored.row, scenario: stored.setup, events: stored.events })
    }

    /// The events with parallel ballots in seat order.
    pub fn transcript(&self) -> Vec<Event> {
        let (mut order, mut transcript) = (TranscriptOrder::default(), Vec::new());
        self.events.iter().for_each(|event| order.push(event.clone(), &mut transcript));
        transcript.extend(order.release());
        transcript
    }

    /// Those that reached a vote.
    pub fn proposals(&self) -> impl Iterator<Item = &Tabled<Itinerary>> {
        self.events.iter().filter_map(|event| match &event.body {
            Body::VoteOpened { tabled, .. } => Some(&**tabled),
            _ => None,
        })
    }

    /// The last proposal to be adopted.
    pub fn final_plan(&self) -> Option<&Tabled<Itinerary>> {
        let adopted = self.events.iter().rev().find_map(|event| match event.body {
            Body::VoteClosed { number, adopted: true, .. } => Some(number),
            _ => None,
        })?;
        self.proposals().find(|tabled| tabled.number == adopted)
    }

    /// The number of model calls, failed ones included, and their tokens.
    pub fn usage(&self) -> (usize, Usage) {
        let (mut calls, mut usage) = (0, Usage::default());
        for event in &self.events {
            if let Body::Called { call } = &event.body {
                calls += 1;
                usage += call.usage;
            }
        }
        (calls, usage)
    }
}
