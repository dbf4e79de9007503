//! The replies, searches and drafts that one meeting has asked for and not yet taken.
//!
//! Each runs as a task of its own. If the driver polled them, they would stand still whenever it
//! waits for a commit or an observer, and a reply that had long arrived would then time out.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use futures_util::FutureExt;
use tokio::task::JoinSet;
use tourmeet_core::{Findings, Outcome, Proposal, Request, Response, Search, Seat, SeatId, View};

use crate::guests::{Draft, Responder};

/// What a call came back with.
pub(super) enum Returned<P> {
    Response { request: Request, response: Box<Response<P>> },
    Findings { turn: u32, findings: Findings },
    Draft { turn: u32, response: Box<Response<P>>, answer: Responder<Outcome<P>> },
}

/// Dropping this gives up the calls that are still out.
pub(super) struct Calls<P> {
    seats: Arc<[Box<dyn Seat<P>>]>,
    searches: Vec<Arc<dyn Search>>,
    tasks: JoinSet<Returned<P>>,
    /// Rule-based seats' replies. They need no task, and so keep the order of asking.
    ready: VecDeque<Returned<P>>,
    /// The turns whose need is being served. A draft is no need of the meeting's.
    turns: BTreeSet<u32>,
}

impl<P: Proposal> Calls<P> {
    pub(super) fn new(seats: Vec<Box<dyn Seat<P>>>, searches: Vec<Arc<dyn Search>>) -> Self {
        Self {
            seats: seats.into(),
            searches,
            tasks: JoinSet::new(),
            ready: VecDeque::new(),
            turns: BTreeSet::new(),
        }
    }

    pub(super) fn seats(&self) -> &[Box<dyn Seat<P>>] {
        &self.seats
    }

    pub(super) fn is_idle(&self) -> bool {
        self.tasks.is_empty() && self.ready.is_empty()
    }

    pub(super) fn is_serving(&self, turn: u32) -> bool {
        self.turns.contains(&turn)
    }

    pub(super) fn ask(&mut self, request: Request, view: View<P>) {
        self.turns.insert(request.turn);
        // The judge of a transcript has no seat number of its own, and sits last.
        let index = request.seat.index().min(self.seats.len() - 1);
        if self.seats[index].is_derivable()
            && let Some(response) = self.seats[index].respond(&request, &view).now_or_never()
        {
            self.ready.push_back(Returned::Response { request, response: Box::new(response) });
            return;
        }
        let seats = self.seats.clone();
        self.tasks.spawn(async move {
            let response = Box::new(seats[index].respond(&request, &view).await);
            Returned::Response { request, response }
        });
    }

    pub(super) fn search(&mut self, turn: u32, seat: SeatId, query: String) {
        self.turns.insert(turn);
        let search = self.searches[seat.index()].clone();
        self.tasks.spawn(async move {
            Returned::Findings { turn, findings: search.search(&query).await }
        });
    }

    pub(super) fn draft(&mut self, draft: Draft<P>, request: Request, view: View<P>) {
        self.tasks.spawn(async move {
            let response = Box::new(draft.drafter.respond(&request, &view).await);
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
