//! Turns a meeting's log into the stream of server-sent events for one client.

use std::sync::Arc;
use std::time::Duration;

use axum::response::sse;
use serde_json::{Value, json};
use tokio::sync::watch;
use tourmeet_runner::{Body, Event, Offer, Perspective, Scenario, SeatId, Tabled};

use crate::app::App;
use crate::failure::Result;
use crate::live_state::{Activity, LiveState};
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
    /// How many events of the log have been read.
    read: usize,
    proposals: Vec<Arc<Tabled<Offer>>>,
    /// The number of the proposal that was adopted last.
    current: Option<u32>,
    /// The state that the client was sent last.
    state: Option<State>,
    /// The length of the stored log, and whether a process was running it, when it was last read to
    /// its end. While neither changes, the meeting need not be loaded again.
    last_poll: Option<(usize, bool)>,
    /// While this is held, the meeting counts as watched, and so its models are asked to stream.
    presence: Option<watch::Receiver<Option<LiveState>>>,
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
        let valuer = Box::new(scenario.valuer());
        Self {
            app,
            id,
            scenario,
            valuer,
            seat,
            perspective,
            after,
            read: 0,
            proposals: Vec::new(),
            current: None,
            state: None,
            last_poll: None,
            presence: None,
        }
    }

    /// Waits for the next messages. Returns none once the meeting has finished and all of it has
    /// been sent.
    pub(crate) async fn next(&mut self) -> Result<Option<Vec<sse::Event>>> {
        while self.state.as_ref().is_none_or(|state| state.activity != Activity::Finished) {
            let mut changes = self.app.running.get(&self.id).map(|meeting| meeting.changes());
            self.presence.clone_from(&changes);
            let poll = match changes {
                Some(_) => None,
                None => Some(self.app.reader.pulse(&self.id).await?),
            };
            // Reading a stored meeting's state loads all of it, so a long backlog is first read one
            // page at a time.
            if poll.is_some_and(|(length, _)| length > self.read + MOST_AT_ONCE) {
                let events = self.app.reader.events(&self.id, self.read, MOST_AT_ONCE).await?;
                return Ok(Some(events.into_iter().flat_map(|event| self.take(event)).collect()));
            }
            if poll.is_none() || poll != self.last_poll {
                let (messages, is_at_end) = self.read_more().await?;
                self.last_poll = poll.filter(|_| is_at_end);
                if !messages.is_empty() || !is_at_end {
                    return Ok(Some(messages));
                }
            }
            match &mut changes {
                Some(changes) => drop(tokio::time::timeout(POLL, changes.changed()).await),
                None => tokio::time::sleep(POLL).await,
            }
        }
        Ok(None)
    }

    /// Returns the next messages, and whether they reach the end of the log. The state is sent only
    /// then, so that it follows the events that it describes.
    async fn read_more(&mut self) -> Result<(Vec<sse::Event>, bool)> {
        let read = self.read;
        let seat = self.seat;
        let reading = self.app.read_state(&self.id, |live| {
            let unread = live.record.events.get(read..).unwrap_or_default();
            let state = (unread.len() <= MOST_AT_ONCE).then(|| State::of(live, seat));
            (unread.iter().take(MOST_AT_ONCE).cloned().collect::<Vec<_>>(), state)
        });
        let (events, state) = reading.await?;
        let mut messages: Vec<_> = events.into_iter().flat_map(|event| self.take(event)).collect();
        let Some(state) = state else { return Ok((messages, false)) };
        if self.state.as_ref() != Some(&state) {
            messages.push(sse::Event::default().event("state").data(json!(state).to_string()));
            self.state = Some(state);
        }
        Ok((messages, true))
    }

    fn take(&mut self, event: Event) -> Vec<sse::Event> {
        self.read += 1;
        if let Body::VoteOpened { tabled, .. } = &event.body {
            self.proposals.push(tabled.clone());
        }
        if let Body::VoteClosed { number, adopted: true, .. } = &event.body {
            self.current = Some(*number);
        }
        let due = self.perspective.take(self.read, event);
        let due = due.iter().filter(|(seq, _)| *seq > self.after);
        let message = |(seq, event): &(usize, Event)| {
            let message =
                sse::Event::default().event("event").data(self.shown(*seq, event).to_string());
            // A client resumes after the last id that it got, so a message has an id only if no
            // earlier event is still held back.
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
