//! One client's way through a meeting's log.

use std::sync::Arc;
use std::time::Duration;

use axum::response::sse;
use serde_json::{Value, json};
use tourmeet_runner::{Body, Event, Offer, Perspective, Scenario, SeatId, Tabled};

use crate::app::App;
use crate::failure::Result;
use crate::scene::Activity;
use crate::views::{Plan, State};

/// How often the database is asked about a meeting that this server is not running.
const POLL: Duration = Duration::from_millis(300);
/// Bounds what a client that has stopped reading holds in memory.
const MOST_AT_ONCE: usize = 256;

type Valuer = dyn Fn(&Offer) -> Vec<Option<f64>> + Send + Sync;

pub(crate) struct Watcher {
    app: Arc<App>,
    id: String,
    scenario: Arc<Scenario>,
    valuer: Box<Valuer>,
    seat: Option<SeatId>,
    perspective: Perspective,
    /// The client has had everything up to this `seq`.
    after: usize,
    read: usize,
    proposals: Vec<Arc<Tabled<Offer>>>,
    current: Option<u32>,
    state: Option<State>,
    /// Of the database, when it was last read to the end.
    pulse: Option<(usize, bool)>,
}

impl Watcher {
    pub(crate) fn new(
        app: Arc<App>,
        id: String,
        scenario: Arc<Scenario>,
        seat: Option<SeatId>,
        after: usize,
    ) -> Self {
        let perspective = Perspective::of(seat.into_iter().collect());
        let (read, proposals, current, state, pulse) = Default::default();
        let valuer = Box::new(scenario.valuer());
        Self {
            app,
            id,
            scenario,
            valuer,
            seat,
            perspective,
            after,
            read,
            proposals,
            current,
            state,
            pulse,
        }
    }

    /// Waits for news. None once the meeting has finished, and all of it has been given.
    pub(crate) async fn next(&mut self) -> Result<Option<Vec<sse::Event>>> {
        while self.state.as_ref().is_none_or(|state| state.activity != Activity::Finished) {
            let mut changes = self.app.rooms.get(&self.id).map(|room| room.changes());
            let pulse = match changes {
                Some(_) => None,
                None => Some(self.app.reader.pulse(&self.id).await?),
            };
            // Looking at a stored meeting loads all of it, so a long way is first read page by page.
            if pulse.is_some_and(|(length, _)| length > self.read + MOST_AT_ONCE) {
                let events = self.app.reader.events(&self.id, self.read, MOST_AT_ONCE).await?;
                return Ok(Some(events.into_iter().flat_map(|event| self.take(event)).collect()));
            }
            if pulse.is_none() || pulse != self.pulse {
                let (news, is_all) = self.read_on().await?;
                self.pulse = pulse.filter(|_| is_all);
                if !news.is_empty() || !is_all {
                    return Ok(Some(news));
                }
            }
            match &mut changes {
                Some(changes) => drop(tokio::time::timeout(POLL, changes.changed()).await),
                None => tokio::time::sleep(POLL).await,
            }
        }
        Ok(None)
    }

    /// Also says whether that was all. A state follows the events that it speaks of.
    async fn read_on(&mut self) -> Result<(Vec<sse::Event>, bool)> {
        let (read, seat) = (self.read, self.seat);
        let look = self.app.look(&self.id, |scene| {
            let unread = scene.record.events.get(read..).unwrap_or_default();
            let state = (unread.len() <= MOST_AT_ONCE).then(|| State::of(scene, seat));
            (unread.iter().take(MOST_AT_ONCE).cloned().collect::<Vec<_>>(), state)
        });
        let (events, state) = look.await?;
        let mut news: Vec<_> = events.into_iter().flat_map(|event| self.take(event)).collect();
        let Some(state) = state else { return Ok((news, false)) };
        if self.state.as_ref() != Some(&state) {
            news.push(sse::Event::default().event("state").data(json!(state).to_string()));
            self.state = Some(state);
        }
        Ok((news, true))
    }

    fn take(&mut self, event: Event) -> Vec<sse::Event> {
        self.read += 1;
        match &event.body {
            Body::VoteOpened { tabled, .. } => self.proposals.push(tabled.clone()),
            Body::VoteClosed { number, adopted: true, .. } => self.current = Some(*number),
            _ => {}
        }
        let due = self.perspective.take(self.read, event);
        let due = due.iter().filter(|(seq, _)| *seq > self.after);
        let message = |(seq, event): &(usize, Event)| {
            let message =
                sse::Event::default().event("event").data(self.shown(*seq, event).to_string());
            // An id promises that nothing before it is still to come.
            let is_safe = *seq == self.read && !self.perspective.is_holding();
            if is_safe { message.id(seq.to_string()) } else { message }
        };
        due.map(message).collect()
    }

    fn shown(&self, seq: usize, event: &Event) -> Value {
        let mut shown = event.for_watchers(seq);
        if let Body::VoteOpened { tabled, .. } = &event.body {
            let base = self.current.unwrap_or(tabled.number - 1);
            let at = self.proposals.binary_search_by_key(&base, |one| one.number).ok();
            let base = at.map(|at| &*self.proposals[at]);
            let utilities = (self.valuer)(&tabled.proposal);
            shown["plan"] =
                json!(Plan::of(&tabled.proposal, base, &self.scenario, utilities, self.seat));
        }
        shown
    }
}
