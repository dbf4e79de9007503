//! The driver's side of the door: what people and outside programs send, and what comes of it.

use tokio::sync::mpsc;
use tourmeet_core::{ActionKind, AgentKind, Body, Event, Proposal, Reply, Request, SeatId, Task};
use tourmeet_engine::{Meeting, Need};

use super::command::{Command, Draft, Responder};
use super::cue::{Cue, cue_id};
use super::refusal::Refusal;

pub(crate) struct GuestInbox<P> {
    /// The kind of each seat.
    kinds: Vec<AgentKind>,
    /// This is none once every `Door` has been dropped.
    commands: Option<mpsc::Receiver<Command<P>>>,
    /// What the meeting wants of guests now.
    pub cues: Vec<Request>,
    /// Advice that waits until no model call is out.
    advice: Vec<(Body<P>, Responder<()>)>,
    /// Answers to commands. They are held back until the events that they confirm are committed.
    unsent_answers: Vec<Box<dyn FnOnce() + Send>>,
}

impl<P: Proposal> GuestInbox<P> {
    pub(crate) fn new(kinds: Vec<AgentKind>, commands: mpsc::Receiver<Command<P>>) -> Self {
        Self {
            kinds,
            commands: Some(commands),
            cues: Vec::new(),
            advice: Vec::new(),
            unsent_answers: Vec::new(),
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.commands.is_some()
    }

    /// Whether every `Door` has been dropped, and no command is left to deal with.
    pub(crate) fn is_unattended(&self) -> bool {
        let is_done_with =
            |commands: &mpsc::Receiver<_>| commands.is_closed() && commands.is_empty();
        self.commands.as_ref().is_none_or(is_done_with)
            && self.advice.is_empty()
            && self.unsent_answers.is_empty()
    }

    /// Takes the requests that are for guests out of `needs`. Returns whether those have changed.
    pub(crate) fn cue(&mut self, needs: &mut Vec<Need>, meeting: &Meeting<P>) -> bool {
        let mut cues = Vec::new();
        needs.retain(|need| match need {
            Need::Reply(request) if self.kind(request.seat).is_some_and(AgentKind::is_guest) => {
                cues.push(request.clone());
                false
            }
            Need::Reply(_) | Need::Search { .. } => true,
        });
        // Guests are the last to rate. They are all asked at once, since any of them may have left.
        if let Some(first) = cues.pop_if(|request| request.task == Task::Rate) {
            let guests =
                meeting.raters().filter(|seat| self.kind(*seat).is_some_and(AgentKind::is_guest));
            cues.extend(guests.map(|seat| Request { seat, ..first.clone() }));
        }
        std::mem::replace(&mut self.cues, cues) != self.cues
    }

    pub(crate) async fn next(&mut self) -> Option<Command<P>> {
        let command = self.commands.as_mut()?.recv().await;
        self.commands.take_if(|_| command.is_none());
        command
    }

    pub(crate) fn try_next(&mut self) -> Option<Command<P>> {
        self.commands.as_mut()?.try_recv().ok()
    }

    pub(crate) fn answer_later<T: Send + 'static>(
        &mut self,
        answer: Responder<T>,
        result: Result<T, Refusal>,
    ) {
        // The sender may have stopped waiting, which is no error.
        self.unsent_answers.push(Box::new(move || drop(answer.send(result))));
    }

    pub(crate) fn send_answers(&mut self) {
        self.unsent_answers.drain(..).for_each(|send| send());
    }

    /// Adds the waiting advice to the meeting. Call this only while no model call is out, so that
    /// every prompt follows from the log before it.
    pub(crate) fn pass_on_advice(&mut self, meeting: &mut Meeting<P>) -> Vec<Event<P>> {
        let mut events = Vec::new();
        for (body, answer) in std::mem::take(&mut self.advice) {
            let event = meeting.ended().is_none().then(|| Event { turn: meeting.turns(), body });
            self.answer_later(answer, event.as_ref().map(drop).ok_or(Refusal::NotAwaited));
            event.iter().for_each(|event| meeting.apply(event));
            events.extend(event);
        }
        events
    }

    /// Carries out a command, and adds the events that follow to `events`. A draft needs a model
    /// call, so it is returned to the driver, with the request to make it for.
    pub(crate) fn take(
        &mut self,
        command: Command<P>,
        meeting: &mut Meeting<P>,
        events: &mut Vec<Event<P>>,
    ) -> Option<(Draft<P>, Request)> {
        match command {
            Command::Advice { from, message, answer } => {
                self.advice.push((Body::Advised { from, message }, answer));
            }
            Command::Move { seat, cue, reply, plan, answer } => {
                let result = (self.find(seat, &cue))
                    .and_then(|request| self.play(&request, reply, plan, meeting, events));
                self.answer_later(answer, result);
            }
            Command::SkipRating { seat, answer } => {
                let is_asked =
                    self.cues.iter().any(|cue| cue.seat == seat && cue.task == Task::Rate);
                let skipped = is_asked.then(|| meeting.skip_rating(seat));
                self.answer_later(answer, skipped.ok_or(Refusal::NotAwaited));
            }
            Command::PlanToAmend { answer } => {
                self.answer_later(answer, Ok(meeting.latest_plan().cloned()));
            }
            Command::Draft(draft) => {
                match self.find(draft.seat, &draft.cue).and_then(may_propose) {
                    Ok(request) => {
                        let attempt = draft.attempt;
                        let fault = draft.fault.clone();
                        let request = Request { attempt, fault, task: Task::Propose, ..request };
                        return Some((draft, request));
                    }
                    Err(refusal) => self.answer_later(draft.answer, Err(refusal)),
                }
            }
        }
        None
    }

    fn kind(&self, seat: SeatId) -> Option<AgentKind> {
        self.kinds.get(seat.index()).copied()
    }

    fn find(&self, seat: SeatId, cue: &str) -> Result<Request, Refusal> {
        let found = self.cues.iter().find(|request| request.seat == seat && cue_id(request) == cue);
        found.cloned().ok_or(Refusal::NotAwaited)
    }

    fn play(
        &self,
        request: &Request,
        reply: Reply<P>,
        plan: Option<P>,
        meeting: &mut Meeting<P>,
        events: &mut Vec<Event<P>>,
    ) -> Result<(), Refusal> {
        let is_announced = plan.is_some() && request.task == Task::Propose;
        let reply = Some(reply).filter(|_| !is_announced);
        reply.iter().try_for_each(|reply| meeting.vet(request, reply.clone()))?;
        let plan = plan.map(Reply::Propose);
        let verdict = plan.iter().try_for_each(|plan| meeting.vet(request, plan.clone()));
        if request.task == Task::Rate {
            meeting.rate_next(request.seat);
        }
        // A program's invalid plan is research data, as a model's is. A person just tries again.
        if verdict.is_ok() || self.kind(request.seat) == Some(AgentKind::Remote) {
            for reply in reply.into_iter().chain(plan) {
                let due = meeting.needs().into_iter().find(|need| need.turn() == request.turn);
                if let Some(Need::Reply(due)) = due {
                    events.extend(meeting.submit(&due, reply).unwrap_or_default());
                }
            }
        }
        Ok(verdict?)
    }
}

fn may_propose(request: Request) -> Result<Request, Refusal> {
    Cue::from(&request)
        .actions
        .contains(&ActionKind::Propose.name())
        .then_some(request)
        .ok_or(Refusal::NotAwaited)
}
