//! Does the awaiting for the engine: serves its needs, and commits every event before going on.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tourmeet_core::chat::{CallOutcome, ModelError};
use tourmeet_core::{
    Body, BoxFuture, Event, Findings, Journal, Outcome, Proposal, Request, Response, Search, Seat,
};
use tourmeet_engine::{Meeting, Need};

/// A meeting and all that serves it.
pub(crate) struct Table<P: Proposal> {
    pub meeting: Meeting<P>,
    pub seats: Vec<Box<dyn Seat<P>>>,
    pub search: Arc<dyn Search>,
}

pub(crate) enum Progress<P> {
    /// These are committed.
    Events(Vec<Event<P>>),
    Asking(Request),
}

enum Input<P> {
    Response(Request, Box<Response<P>>),
    Findings(Findings),
}

/// Runs until the meeting ends, or until a provider fails it, and then returns that error.
/// `earlier` is its running time before this call.
pub(crate) async fn drive<P: Proposal, J: Journal<P>>(
    table: Table<P>,
    journal: &mut J,
    earlier: Duration,
    mut report: impl FnMut(Progress<P>),
) -> Result<Option<ModelError>, J::Error> {
    let Table { mut meeting, seats, search } = table;
    let started = Instant::now();
    let mut in_flight = FuturesUnordered::new();
    let mut busy_turns = BTreeSet::new();
    let mut failure: Option<ModelError> = None;
    let mut events = Vec::new();
    loop {
        events.extend(meeting.advance(earlier + started.elapsed()));
        // After a failure, the calls under way are still awaited: they are paid for.
        if let Some(error) = failure.as_ref().filter(|_| in_flight.is_empty()) {
            let body = Body::Halted { reason: error.message.clone() };
            events.push(Event { turn: meeting.turns(), body });
        }
        if !events.is_empty() {
            journal.commit(&events, earlier + started.elapsed()).await?;
            report(Progress::Events(std::mem::take(&mut events)));
        }
        for need in meeting.needs() {
            if failure.is_none() && busy_turns.insert(need.turn()) {
                if let Need::Reply(request) = &need {
                    report(Progress::Asking(request.clone()));
                }
                in_flight.push(serve(need, &meeting, &seats, &*search));
            }
        }
        let Some((turn, input)) = in_flight.next().await else { return Ok(failure) };
        busy_turns.remove(&turn);
        events = match input {
            Input::Findings(findings) => meeting.deliver(turn, findings).unwrap_or_default(),
            Input::Response(request, response) => {
                take(&mut meeting, &request, *response, &mut failure)
            }
        };
    }
}

fn serve<'a, P: Proposal>(
    need: Need,
    meeting: &Meeting<P>,
    seats: &'a [Box<dyn Seat<P>>],
    search: &'a dyn Search,
) -> BoxFuture<'a, (u32, Input<P>)> {
    match need {
        Need::Search { turn, query, .. } => {
            Box::pin(async move { (turn, Input::Findings(search.search(&query).await)) })
        }
        Need::Reply(request) => {
            let view = meeting.view(&request);
            Box::pin(async move {
                let response = seats[request.seat.index()].respond(&request, &view).await;
                (request.turn, Input::Response(request, Box::new(response)))
            })
        }
    }
}

/// The call and what came of it, to be committed together.
fn take<P: Proposal>(
    meeting: &mut Meeting<P>,
    request: &Request,
    response: Response<P>,
    failure: &mut Option<ModelError>,
) -> Vec<Event<P>> {
    let at_turn = |body| Event { turn: request.turn, body };
    let consequences = match response.outcome {
        // Each turn has one request in flight, so the meeting is always waiting for it.
        Outcome::Reply(reply) => meeting.submit(request, reply).unwrap_or_default(),
        Outcome::Note(note) => {
            let event = at_turn(Body::Noted { seat: request.seat, note });
            meeting.apply(&event);
            vec![event]
        }
        Outcome::Error(error) => {
            failure.get_or_insert(error);
            Vec::new()
        }
    };
    let refused = consequences.iter().any(|event| matches!(event.body, Body::Refused { .. }));
    let call = response.call.map(|mut call| {
        if refused && call.outcome == CallOutcome::Ok {
            call.outcome = CallOutcome::Invalid;
        }
        at_turn(Body::Called { call })
    });
    call.into_iter().chain(consequences).collect()
}
