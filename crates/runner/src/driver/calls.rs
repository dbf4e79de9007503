//! The replies, searches and drafts that one meeting has asked for and not yet taken.
//!
//! Each runs as a task of its own. If the driver polled them, they would stand still whenever it
//! waits for a commit or an observer, and a reply that had long arrived would then time out.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use futures_util::FutureExt;
use tokio::task::JoinSet;
use tourmeet_core::{Findings, Outcome, Proposal, Request, Response, Search, Seat, SeatId, View};
use tourmeet_engine::Need;
use tracing::{Instrument, Span};

use super::SpeechRelay;
use crate::guests::{Draft, Responder};
use crate::logging::{self, TurnSpans};

/// What a call came back with.
pub(super) enum Returned<P> {
    Response { request: Request, response: Box<Response<P>>, span: Span },
    Findings { turn: u32, findings: Findings },
    Draft { turn: u32, response: Box<Response<P>>, answer: Responder<Outcome<P>> },
}

/// The calls of one meeting. Dropping this cancels those that are still out.
pub(super) struct Calls<P> {
    seats: Arc<[Box<dyn Seat<P>>]>,
    searches: Vec<Arc<dyn Search>>,
    tasks: JoinSet<Returned<P>>,
    /// The replies of rule-based seats. They need no task, and so keep the order in which they were
    /// asked for.
    ready: VecDeque<Returned<P>>,
    /// The turns whose need is being served. Drafts are not counted, since the meeting does not
    /// wait for them.
    turns: BTreeSet<u32>,
    spans: TurnSpans,
    speech: Option<SpeechRelay>,
}

impl<P: Proposal> Calls<P> {
    pub(super) fn new(
        seats: Vec<Box<dyn Seat<P>>>,
        searches: Vec<Arc<dyn Search>>,
        speech: Option<SpeechRelay>,
    ) -> Self {
        Self {
            seats: seats.into(),
            searches,
            tasks: JoinSet::new(),
            ready: VecDeque::new(),
            turns: BTreeSet::new(),
            spans: TurnSpans::default(),
            speech,
        }
    }

    pub(super) fn seats(&self) -> &[Box<dyn Seat<P>>] {
        &self.seats
    }

    pub(super) fn is_idle(&self) -> bool {
        self.tasks.is_empty() && self.ready.is_empty()
    }

    /// Whether any call other than a draft is out.
    pub(super) fn is_serving_any(&self) -> bool {
        !self.turns.is_empty()
    }

    pub(super) fn is_serving(&self, turn: u32) -> bool {
        self.turns.contains(&turn)
    }

    /// Closes the log spans of the turns that are not among `needs`.
    pub(super) fn close_finished_turns(&mut self, needs: &[Need]) {
        self.spans.keep_only(needs);
    }

    pub(super) fn ask(&mut self, request: Request, mut view: View<P>) {
        self.turns.insert(request.turn);
        // A judge of the transcript or a recommender has no seat number of its own, and sits last.
        let index = request.seat.index().min(self.seats.len() - 1);
        if self.seats[index].is_derivable()
            && let Some(response) = self.seats[index].respond(&request, &view).now_or_never()
        {
            let response = Box::new(response);
            self.ready.push_back(Returned::Response { request, response, span: Span::none() });
            return;
        }
        view.listener = self.speech.as_ref().and_then(|relay| relay.listener(request.seat, &view));
        let seats = self.seats.clone();
        let span = self.spans.call(&request, &view);
        self.tasks.spawn(async move {
            let response = respond_within(&span, &*seats[index], &request, &view).await;
            view.listener.inspect(|listener| (listener.0)(""));
            Returned::Response { request, response, span }
        });
    }

    pub(super) fn search(&mut self, turn: u32, seat: SeatId, query: String) {
        self.turns.insert(turn);
        let search = self.searches[seat.index()].clone();
        let span = self.spans.search(turn, seat);
        self.tasks.spawn(async move {
            Returned::Findings { turn, findings: search.search(&query).instrument(span).await }
        });
    }

    pub(super) fn draft(&mut self, draft: Draft<P>, request: Request, view: View<P>) {
        let span = self.spans.call(&request, &view);
        self.tasks.spawn(async move {
            let response = respond_within(&span, &*draft.drafter, &request, &view).await;
            Returned::Draft { turn: request.turn, response, answer: draft.answer }
        });
    }

    /// Waits for any one call, or gives none if no call is out. Cancelling the wait loses nothing.
    pub(super) async fn next(&mut self) -> Option<Returned<P>> {
        let returned = match self.ready.pop_front() {
            Some(returned) => returned,
            None => match self.tasks.join_next().await? {
                Ok(returned) => returned,
                Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
                // Only a runtime that is shutting down cancels a task, and it drops this one next.
                Err(_) => std::future::pending().await,
            },
        };
        match &returned {
            Returned::Response { request, .. } => _ = self.turns.remove(&request.turn),
            Returned::Findings { turn, .. } => _ = self.turns.remove(turn),
            Returned::Draft { .. } => {}
        }
        Some(returned)
    }
}

async fn respond_within<P: Proposal>(
    span: &Span,
    seat: &dyn Seat<P>,
    request: &Request,
    view: &View<P>,
) -> Box<Response<P>> {
    let response = seat.respond(request, view).instrument(span.clone()).await;
    if let Some(call) = &response.call {
        logging::call_returned(span, call);
    }
    Box::new(response)
}
