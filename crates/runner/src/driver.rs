//! Does the awaiting for the engine: serves its needs, and commits every event before anything
//! outside is asked or told.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tourmeet_core::chat::{ErrorKind, ModelError, PromptTrail};
use tourmeet_core::{
    Body, BoxFuture, Event, Findings, Journal, Outcome, Proposal, Request, Response, Search, Seat,
    Seed,
};
use tourmeet_engine::{Meeting, Need};
use tourmeet_llm::Meter;

use crate::aside::Aside;
use crate::guests::{Answer, Guests, Knock};

/// How many events rule-based seats may make between commits.
const MOST_AHEAD: usize = 256;

/// A meeting and all that serves it.
pub(crate) struct Table<P: Proposal> {
    pub meeting: Meeting<P>,
    /// A judge of the transcript, if there is one, comes last.
    pub seats: Vec<Box<dyn Seat<P>>>,
    /// For each seat.
    pub searches: Vec<Arc<dyn Search>>,
    pub trail: PromptTrail,
}

impl<P: Proposal> Table<P> {
    pub(crate) fn catch_up(&mut self, stored: &[Event<P>]) {
        for event in stored {
            self.meeting.apply(event);
            if let Body::Called { call } = &event.body {
                self.trail.restore(call);
            }
        }
    }
}

pub(crate) enum Progress<'a, P> {
    /// These are committed.
    Events(&'a [Event<P>]),
    Asking(&'a Request),
    /// All that is wanted of guests now.
    Cues(&'a [Request]),
    Retrying(&'a ModelError, Duration),
}

enum Input<P> {
    Response(Request, Box<Response<P>>),
    Findings(u32, Findings),
    Knock(Knock<P>),
    Drafted(u32, Box<Response<P>>, Answer<Outcome<P>>),
    /// The run stopped during a wait, or the door closed.
    Nothing,
}

/// Runs until the meeting ends or `meter` stops, or until a provider fails it, and then returns
/// that error. `earlier` is its running time before this call.
pub(crate) async fn drive<P: Proposal, J: Journal<P>>(
    table: Table<P>,
    mut guests: Guests<P>,
    journal: &mut J,
    meter: &Meter,
    aside: &Aside,
    earlier: Duration,
    mut report: impl FnMut(Progress<P>),
) -> Result<Option<ModelError>, J::Error> {
    let Table { mut meeting, seats, searches, mut trail } = table;
    let started = Instant::now();
    let mut in_flight = FuturesUnordered::<BoxFuture<Input<P>>>::new();
    let (mut busy_turns, mut setbacks) = (BTreeSet::new(), Setbacks::default());
    let mut events = Vec::new();
    loop {
        events.extend(meeting.advance(earlier + started.elapsed()));
        let may_run_ahead = in_flight.is_empty()
            && setbacks.failure.is_none()
            && meter.stop_reason().is_none()
            && guests.is_unattended();
        if may_run_ahead && derivable(&meeting, &seats, &events).is_some() {
            aside
                .run(|| {
                    while let Some(request) = derivable(&meeting, &seats, &events) {
                        let seat = &seats[request.seat.index()];
                        let response =
                            seat.respond(&request, &meeting.view(&request)).now_or_never();
                        let Some(response) = response else { return };
                        events.extend(take(&mut meeting, &request, response));
                        events.extend(meeting.advance(earlier + started.elapsed()));
                    }
                })
                .await;
        }
        // After a failure, the calls under way are still awaited: they are paid for.
        if in_flight.is_empty() {
            events.extend(guests.pass_on_advice(&mut meeting));
            events.extend(setbacks.halt(&meeting));
        }
        if !events.is_empty() {
            journal.commit(&events, earlier + started.elapsed()).await?;
            report(Progress::Events(&events));
        }
        aside.end();
        let goes_on = setbacks.failure.is_none() && meter.stop_reason().is_none();
        let mut needs = if goes_on { meeting.needs() } else { Vec::new() };
        if guests.cue(&mut needs) {
            report(Progress::Cues(&guests.cues));
        }
        guests.answer_now();
        // Whoever knocked on seeing those events comes before the next reply is asked for.
        let waiting = in_flight.is_empty().then(|| guests.waiting()).flatten();
        let input = if let Some(knock) = waiting {
            Input::Knock(knock)
        } else {
            for need in needs.into_iter().filter(|need| busy_turns.insert(need.turn())) {
                if let Need::Reply(request) = &need {
                    report(Progress::Asking(request));
                }
                let wait = setbacks.waits.get(&need.turn()).map(|(_, wait)| *wait);
                in_flight.push(after(wait, meter, serve(need, &meeting, &seats, &searches)));
            }
            match (in_flight.is_empty(), guests.cues.is_empty(), guests.is_open()) {
                (true, false, false) if meeting.ended().is_none() => {
                    let why = "a seat is a guest's, and nobody has the door; use `tourmeet serve`";
                    setbacks.failure = Some(ModelError::new(ErrorKind::Unavailable, why));
                    Input::Nothing
                }
                (true, true, _) | (true, _, false) => return Ok(setbacks.failure),
                (_, _, is_open) => tokio::select! {
                    Some(input) = in_flight.next() => input,
                    knock = meter.unless_stopped(guests.next()), if is_open && goes_on => {
                        knock.flatten().map_or(Input::Nothing, Input::Knock)
                    }
                },
            }
        };
        events = match input {
            Input::Nothing => Vec::new(),
            Input::Findings(turn, findings) => {
                busy_turns.remove(&turn);
                meeting.deliver(turn, findings).unwrap_or_default()
            }
            Input::Response(request, mut response) => {
                busy_turns.remove(&request.turn);
                if let Some((error, wait)) = setbacks.note(request.turn, &response.outcome, started)
                {
                    report(Progress::Retrying(error, wait));
                }
                response.call.iter_mut().for_each(|call| trail.shorten(call));
                take(&mut meeting, &request, *response)
            }
            Input::Knock(knock) => {
                let mut events = Vec::new();
                if let Some((draft, request)) = guests.take(knock, &mut meeting, &mut events) {
                    let view = meeting.view(&request);
                    in_flight.push(Box::pin(async move {
                        let response = draft.drafter.respond(&request, &view).await;
                        Input::Drafted(request.turn, Box::new(response), draft.answer)
                    }));
                }
                events
            }
            Input::Drafted(turn, mut response, answer) => {
                guests.answer_later(answer, Ok(response.outcome));
                response.call.iter_mut().for_each(|call| trail.shorten(call));
                Vec::from_iter(
                    response.call.map(|call| Event { turn, body: Body::Called { call } }),
                )
            }
        };
    }
}

/// A request that may be served before `unstored` is committed, since a crash would lose nothing that
/// resuming does not derive again.
fn derivable<P: Proposal>(
    meeting: &Meeting<P>,
    seats: &[Box<dyn Seat<P>>],
    unstored: &[Event<P>],
) -> Option<Request> {
    let is_input =
        |event: &Event<P>| matches!(event.body, Body::Called { .. } | Body::Searched { .. });
    if unstored.len() >= MOST_AHEAD || unstored.iter().any(is_input) {
        return None;
    }
    let requests = meeting.needs().into_iter().map(|need| match need {
        Need::Reply(request) if seats.get(request.seat.index())?.is_derivable() => Some(request),
        _ => None,
    });
    requests.collect::<Option<Vec<_>>>()?.into_iter().next()
}

fn after<'a, P: Proposal>(
    wait: Option<Duration>,
    meter: &'a Meter,
    serving: BoxFuture<'a, Input<P>>,
) -> BoxFuture<'a, Input<P>> {
    let Some(wait) = wait else { return serving };
    Box::pin(async move {
        match meter.unless_stopped(tokio::time::sleep(wait)).await {
            Some(()) => serving.await,
            None => Input::Nothing,
        }
    })
}

/// The providers' faults in one meeting.
#[derive(Default)]
struct Setbacks {
    /// By turn: the failures in a row, and the wait before the next try.
    waits: BTreeMap<u32, (u32, Duration)>,
    failure: Option<ModelError>,
}

impl Setbacks {
    fn halt<P: Proposal>(&self, meeting: &Meeting<P>) -> Option<Event<P>> {
        let error = self.failure.as_ref().filter(|_| meeting.ended().is_none())?;
        Some(Event { turn: meeting.turns(), body: Body::Halted { reason: error.message.clone() } })
    }

    /// Returns the error and the wait, if the turn's request is to be made again.
    fn note<'a, P>(
        &mut self,
        turn: u32,
        outcome: &'a Outcome<P>,
        started: Instant,
    ) -> Option<(&'a ModelError, Duration)> {
        let failures = 1 + self.waits.remove(&turn).map_or(0, |(failures, _)| failures);
        let Outcome::Error(error) = outcome else { return None };
        let jitter = Seed(started.elapsed().as_nanos() as u64).dice().fraction();
        if let Some(wait) = error.retry.and_then(|retry| retry.wait(failures, jitter)) {
            self.waits.insert(turn, (failures, wait));
            return Some((error, wait));
        }
        if error.kind != ErrorKind::Stopped {
            let tries =
                if failures > 1 { format!(" (tried {failures} times)") } else { String::new() };
            self.failure.get_or_insert(ModelError::new(error.kind, format!("{error}{tries}")));
        }
        None
    }
}

fn serve<'a, P: Proposal>(
    need: Need,
    meeting: &Meeting<P>,
    seats: &'a [Box<dyn Seat<P>>],
    searches: &'a [Arc<dyn Search>],
) -> BoxFuture<'a, Input<P>> {
    match need {
        Need::Search { turn, seat, query } => {
            Box::pin(
                async move { Input::Findings(turn, searches[seat.index()].search(&query).await) },
            )
        }
        Need::Reply(request) => {
            let view = meeting.view(&request);
            Box::pin(async move {
                let response =
                    seats[request.seat.index().min(seats.len() - 1)].respond(&request, &view).await;
                Input::Response(request, Box::new(response))
            })
        }
    }
}

/// The call and what came of it, to be committed together.
pub(crate) fn take<P: Proposal>(
    meeting: &mut Meeting<P>,
    request: &Request,
    response: Response<P>,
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
        Outcome::Error(_) => Vec::new(),
    };
    let call = response.call.map(|mut call| {
        if consequences.iter().any(|event| matches!(event.body, Body::Refused { .. })) {
            call.refuse();
        }
        at_turn(Body::Called { call })
    });
    call.into_iter().chain(consequences).collect()
}
