//! The spans and events that describe a run to `tracing`.
//!
//! Spans nest as `run`, `meeting`, `turn` and `call`, so that any line can be tied to its meeting.
//! Prompts and whole replies are not logged. An error may quote a reply or name a server, but
//! `tourmeet-llm` has already removed the keys from it.
//!
//! Every field is a number or a borrowed string, so a span that is disabled allocates nothing.

use std::collections::BTreeMap;
use std::time::Duration;

use tourmeet_core::chat::{ModelCall, ModelError};
use tourmeet_core::{Body, Event, Request, SeatId, View};
use tourmeet_engine::Need;
use tracing::field::Empty;
use tracing::{Span, debug, debug_span, trace, warn};

/// The span of each turn that is under way. Parallel ballots keep several turns open at once.
#[derive(Default)]
pub(crate) struct TurnSpans(BTreeMap<u32, Span>);

impl TurnSpans {
    /// Opens the span of a call that answers `request`. [`call_returned`] fills in its empty fields.
    pub(crate) fn call<P>(&mut self, request: &Request, view: &View<P>) -> Span {
        debug_span!(
            parent: &self.turn(request.turn),
            "call",
            seat = request.seat.0,
            speaker = view.members.get(request.seat.index()).map(|member| member.name.as_str()),
            task = request.task.kind().name(),
            attempt = request.attempt,
            model = Empty,
            input_tokens = Empty,
            output_tokens = Empty,
            duration_ms = Empty,
        )
    }

    /// Opens the span of a search, which is a call to a search provider.
    pub(crate) fn search(&mut self, turn: u32, seat: SeatId) -> Span {
        debug_span!(parent: &self.turn(turn), "call", seat = seat.0, task = "search")
    }

    /// Closes the span of every turn that is over, which is one that no longer needs anything.
    pub(crate) fn keep_only(&mut self, needs: &[Need]) {
        self.0.retain(|turn, _| needs.iter().any(|need| need.turn() == *turn));
    }

    fn turn(&mut self, turn: u32) -> Span {
        if let Some(span) = self.0.get(&turn) {
            return span.clone();
        }
        let span = debug_span!("turn", turn);
        if !span.is_disabled() {
            self.0.insert(turn, span.clone());
        }
        span
    }
}

/// Adds the model, the tokens and the duration to a call's span, and logs how the call ended.
pub(crate) fn call_returned(span: &Span, call: &ModelCall) {
    if span.is_disabled() {
        return;
    }
    span.record("model", call.model.as_str());
    span.record("input_tokens", call.usage.input);
    span.record("output_tokens", call.usage.output);
    span.record("duration_ms", call.latency_ms);
    // The JSON format lists the spans that are entered, and ignores an event's explicit parent.
    let _entered = span.enter();
    debug!(purpose = call.purpose, outcome = call.outcome.name(), "call returned");
}

/// Logs that a provider has failed `failures` times in a row, and is asked again after `wait`.
pub(crate) fn retrying(error: &ModelError, failures: u32, wait: Duration) {
    let wait_ms = wait.as_millis() as u64;
    warn!(failures, wait_ms, error = error.message, "call failed and will be retried");
}

/// Logs events that were just committed. Those that record a failure get a line of their own.
pub(crate) fn committed<P>(events: &[Event<P>]) {
    for Event { turn, body } in events {
        trace!(turn, kind = body.kind(), seat = body.actor().map(|seat| seat.0), "event stored");
        if let Body::Refused { seat, attempt, fault, .. } = body {
            debug!(turn, seat = seat.0, attempt, fault = fault.message, "reply refused");
        } else if let Body::Failed { seat, task, reason, .. } = body {
            warn!(turn, seat = seat.0, task = task.name(), reason, "no valid reply");
        } else if let Body::Searched { seat, findings } = body
            && let Some(error) = &findings.outage
        {
            warn!(turn, seat = seat.0, error, "search failed");
        }
    }
}
