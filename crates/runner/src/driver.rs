//! The loop that serves one meeting.
//!
//! The engine does no I/O: it only says what it needs next. The driver asks the seats, the search
//! providers and the guests for that, and hands their answers back. It commits every event before
//! anything outside is asked or told, so a crash loses nothing that anyone has seen.

mod calls;
mod retries;
mod speech;

use std::time::{Duration, Instant};

use futures_util::FutureExt;
use tourmeet_core::chat::{ErrorKind, ModelError, PromptTrail};
use tourmeet_core::{Body, Event, Journal, Outcome, Proposal, Request, Response, Seat};
use tourmeet_engine::{Meeting, Need};
use tourmeet_llm::Meter;

use crate::cpu_permit::CpuPermit;
use crate::guests::{Command, GuestInbox};
use crate::logging;
use crate::seating::SeatedMeeting;
use calls::{Calls, Returned};
use retries::RetryState;
pub(crate) use speech::SpeechRelay;

/// How many events rule-based seats may produce between two commits.
const MOST_UNSTORED_EVENTS: usize = 256;

/// What the driver tells its caller while the meeting runs.
pub(crate) enum Progress<'a, P> {
    /// These events have been committed.
    Events(&'a [Event<P>]),
    /// A seat is being asked for this reply.
    Asking(&'a Request),
    /// These are all the requests that now wait for a guest.
    Cues(&'a [Request]),
    /// A call failed with this message, and is made again after this long.
    Retrying(&'a str, Duration),
}

/// What the driver waits for, once it has started every call that it can.
enum Awaited {
    /// The meeting has ended, has failed or was stopped, and no call is out.
    Nothing,
    /// A guest must move, but nobody has the door, so no move can come.
    AbsentGuest,
    /// Whichever comes first: a call returns, a retry falls due, or a guest sends a command.
    Input,
}

/// Runs until the meeting ends, `meter` stops or a provider fails. Returns the provider's error in
/// the last case. `earlier` is how long the meeting had run before this call.
pub(crate) async fn drive<P: Proposal, J: Journal<P>>(
    seated: SeatedMeeting<P>,
    guests: GuestInbox<P>,
    journal: &mut J,
    meter: &Meter,
    cpu_permit: &CpuPermit,
    earlier: Duration,
    report: impl FnMut(Progress<P>),
) -> Result<Option<ModelError>, J::Error> {
    let driver = Driver {
        meeting: seated.meeting,
        calls: Calls::new(seated.seats, seated.searches, seated.speech),
        trail: seated.trail,
        retries: RetryState::default(),
        unstored: Vec::new(),
        has_logged_halt: false,
        started: Instant::now(),
        earlier,
        guests,
        journal,
        meter,
        cpu_permit,
        report,
    };
    driver.run().await
}

struct Driver<'a, P: Proposal, J, R> {
    meeting: Meeting<P>,
    calls: Calls<P>,
    trail: PromptTrail,
    retries: RetryState,
    /// Events that the meeting has applied, and that are not yet committed.
    unstored: Vec<Event<P>>,
    has_logged_halt: bool,
    started: Instant,
    earlier: Duration,
    guests: GuestInbox<P>,
    journal: &'a mut J,
    meter: &'a Meter,
    cpu_permit: &'a CpuPermit,
    report: R,
}

impl<P: Proposal, J: Journal<P>, R: FnMut(Progress<P>)> Driver<'_, P, J, R> {
    async fn run(mut self) -> Result<Option<ModelError>, J::Error> {
        loop {
            self.advance();
            self.take_rule_based_turns().await;
            self.log_advice_and_halt();
            self.store().await?;
            let needs = self.cue_guests();
            if self.take_waiting_command() {
                continue;
            }
            self.start_calls(needs);
            match self.awaited() {
                Awaited::Nothing => return Ok(self.retries.failure),
                Awaited::AbsentGuest => self.fail_for_absent_guest(),
                Awaited::Input => self.take_next_input().await,
            }
        }
    }

    fn elapsed(&self) -> Duration {
        self.earlier + self.started.elapsed()
    }

    /// Whether anything more may be asked for. Calls that are out are awaited either way, since
    /// they are paid for.
    fn may_go_on(&self) -> bool {
        self.retries.failure.is_none() && self.meter.stop_reason().is_none()
    }

    fn advance(&mut self) {
        // The questions before a meeting must not use up its time.
        if !self.meeting.has_begun() {
            self.earlier = Duration::ZERO;
            self.started = Instant::now();
        }
        let events = self.meeting.advance(self.elapsed());
        self.unstored.extend(events);
    }

    /// Lets rule-based seats take many turns between two commits.
    async fn take_rule_based_turns(&mut self) {
        let is_unobserved = self.calls.is_idle() && self.guests.is_unattended();
        if !is_unobserved || !self.may_go_on() || self.derivable_request().is_none() {
            return;
        }
        let meeting = &mut self.meeting;
        let unstored = &mut self.unstored;
        let started = self.started;
        let earlier = self.earlier;
        let seats = self.calls.seats();
        let take_turns = || {
            while let Some(request) = derivable(meeting, seats, unstored) {
                let seat = &seats[request.seat.index()];
                let response = seat.respond(&request, &meeting.view(&request)).now_or_never();
                let Some(response) = response else { return };
                unstored.extend(take(meeting, &request, response));
                unstored.extend(meeting.advance(earlier + started.elapsed()));
            }
        };
        self.cpu_permit.run(take_turns).await;
    }

    fn derivable_request(&self) -> Option<Request> {
        derivable(&self.meeting, self.calls.seats(), &self.unstored)
    }

    /// Advice and a halt are logged only while no call is out, so that every prompt follows from
    /// the log before it. A draft's prompt is never derived again, so a draft delays neither.
    fn log_advice_and_halt(&mut self) {
        if let Some(why) = self.meeting.rule_failure() {
            self.retries.failure.get_or_insert_with(|| ModelError::new(ErrorKind::Rule, why));
        }
        if self.calls.is_serving_any() {
            return;
        }
        self.unstored.extend(self.guests.pass_on_advice(&mut self.meeting));
        if let Some(error) = &self.retries.failure
            && self.meeting.ended().is_none()
            && !self.has_logged_halt
        {
            let body = Body::Halted { reason: error.message.clone() };
            self.unstored.push(Event { turn: self.meeting.turns(), body });
            self.has_logged_halt = true;
        }
    }

    /// Commits the unstored events, and only then tells the observer and the guests.
    async fn store(&mut self) -> Result<(), J::Error> {
        if !self.unstored.is_empty() {
            self.commit_or_rescue_replies().await?;
            logging::committed(&self.unstored);
            (self.report)(Progress::Events(&self.unstored));
            self.unstored = Vec::new();
        }
        for (message, wait) in self.retries.take_announcements() {
            (self.report)(Progress::Retrying(&message, wait));
        }
        self.cpu_permit.release();
        Ok(())
    }

    /// Giving up on a failed commit would lose the calls that are still out. So they are awaited,
    /// and the commit is tried once more with their replies, for which a journal waits longer.
    async fn commit_or_rescue_replies(&mut self) -> Result<(), J::Error> {
        let elapsed = self.elapsed();
        match self.journal.commit(&self.unstored, elapsed).await {
            Err(_) if !self.calls.is_idle() => {}
            outcome => return outcome,
        }
        while let Some(returned) = self.calls.next().await {
            self.take_returned(returned);
            self.advance();
        }
        self.log_advice_and_halt();
        let elapsed = self.elapsed();
        self.journal.commit(&self.unstored, elapsed).await
    }

    /// Tells the guests what is wanted of them, and returns the needs that are left to serve.
    fn cue_guests(&mut self) -> Vec<Need> {
        let mut needs = if self.may_go_on() { self.meeting.needs() } else { Vec::new() };
        self.calls.close_finished_turns(&needs);
        if self.guests.cue(&mut needs, &self.meeting) {
            (self.report)(Progress::Cues(&self.guests.cues));
        }
        self.guests.send_answers();
        needs
    }

    /// Takes a command that a guest sent on seeing the last events, before the next reply is asked
    /// for. Returns whether there was one.
    fn take_waiting_command(&mut self) -> bool {
        if !self.calls.is_idle() {
            return false;
        }
        let Some(command) = self.guests.try_next() else { return false };
        self.take_command(command);
        true
    }

    fn fail_for_absent_guest(&mut self) {
        let why = "a seat is a guest's, and nobody has the door; use `tourmeet serve`";
        self.retries.failure = Some(ModelError::new(ErrorKind::Unavailable, why));
    }

    /// Starts a call for each need, unless one is already out or is waiting to be retried.
    fn start_calls(&mut self, needs: Vec<Need>) {
        self.retries.end_waits_that_are_over();
        for need in needs {
            if self.calls.is_serving(need.turn()) || self.retries.is_waiting(need.turn()) {
                continue;
            }
            match need {
                Need::Search { turn, seat, query } => self.calls.search(turn, seat, query),
                Need::Reply(request) => {
                    (self.report)(Progress::Asking(&request));
                    let view = self.meeting.view(&request);
                    self.calls.ask(request, view);
                }
            }
        }
    }

    fn awaited(&self) -> Awaited {
        let will_retry = self.may_go_on() && self.retries.next_due().is_some();
        if !self.calls.is_idle() || will_retry {
            Awaited::Input
        } else if self.guests.cues.is_empty() {
            Awaited::Nothing
        } else if self.guests.is_open() {
            Awaited::Input
        } else if self.meeting.ended().is_none() {
            Awaited::AbsentGuest
        } else {
            // Only the guests' ratings are missing, and a meeting is complete without them.
            Awaited::Nothing
        }
    }

    /// Waits for a call to return or a guest to send a command, and applies that. It also returns,
    /// with no input, when a retry is due, the run stops or the door closes.
    async fn take_next_input(&mut self) {
        let has_failed = self.retries.failure.is_some();
        let is_stopped = self.meter.stop_reason().is_some();
        let listens = !has_failed && !is_stopped;
        let has_door = self.guests.is_open();
        let retry_at = self.retries.next_due();
        let retry = async {
            match retry_at {
                Some(due) => tokio::time::sleep_until(due).await,
                None => std::future::pending().await,
            }
        };
        let has_calls = !self.calls.is_idle();
        tokio::select! {
            Some(returned) = self.calls.next(), if has_calls => self.take_returned(returned),
            command = self.meter.unless_stopped(self.guests.next()), if listens && has_door => {
                if let Some(command) = command.flatten() {
                    self.take_command(command);
                }
            }
            _ = self.meter.unless_stopped(retry), if listens && retry_at.is_some() => {}
            else => {}
        }
    }

    fn take_returned(&mut self, returned: Returned<P>) {
        match returned {
            Returned::Findings { turn, findings } => {
                self.unstored.extend(self.meeting.deliver(turn, findings).unwrap_or_default());
            }
            Returned::Response { request, mut response, span } => {
                let running_time = self.started.elapsed();
                span.in_scope(|| self.retries.note(request.turn, &response.outcome, running_time));
                if let Some(call) = &mut response.call {
                    self.trail.shorten(call);
                }
                self.unstored.extend(take(&mut self.meeting, &request, *response));
            }
            Returned::Draft { turn, response, answer } => {
                self.guests.answer_later(answer, Ok(response.outcome));
                if let Some(mut call) = response.call {
                    self.trail.shorten(&mut call);
                    self.unstored.push(Event { turn, body: Body::Called { call } });
                }
            }
        }
    }

    fn take_command(&mut self, command: Command<P>) {
        let draft = self.guests.take(command, &mut self.meeting, &mut self.unstored);
        if let Some((draft, request)) = draft {
            let view = self.meeting.view(&request);
            self.calls.draft(draft, request, view);
        }
    }
}

/// Finds a request that may be served before `unstored` is committed. That is safe only if resuming
/// after a crash would derive the same events again, so nothing paid for may be among them.
fn derivable<P: Proposal>(
    meeting: &Meeting<P>,
    seats: &[Box<dyn Seat<P>>],
    unstored: &[Event<P>],
) -> Option<Request> {
    let is_input =
        |event: &Event<P>| matches!(event.body, Body::Called { .. } | Body::Searched { .. });
    if unstored.len() >= MOST_UNSTORED_EVENTS || unstored.iter().any(is_input) {
        return None;
    }
    let requests = meeting.needs().into_iter().map(|need| match need {
        Need::Reply(request) if seats.get(request.seat.index())?.is_derivable() => Some(request),
        Need::Reply(_) | Need::Search { .. } => None,
    });
    requests.collect::<Option<Vec<_>>>()?.into_iter().next()
}

/// Gives a seat's response to the meeting. Returns the event that records the call, if there was
/// one, and the events that follow from it, which must be committed together.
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
