//! Taking the acts of another version as the log has them. This build's rule-based seats, checker
//! or reading of a model's reply might not give the same ones, which is no sign of tampering. The
//! engine still checks that each act was due and legal, and derives all that follows from it.

use tourmeet_core::{AgentKind, Body, Outcome, Proposal, Reply, Request, SeatId, Task};

use super::{Replayer, reply_behind};
use crate::playback::Playback;
use crate::versions::ChangedParts;
use crate::{Event, Offer, Problems};

impl Replayer<'_> {
    /// Which parts have changed since the next stored event was logged.
    pub(super) fn changed_parts(&self) -> ChangedParts {
        let mut stretches = self.record.stretches.iter();
        let stretch = stretches.rfind(|stretch| stretch.first_seq as usize <= self.at + 1);
        stretch.map(|stretch| ChangedParts::since(&stretch.versions)).unwrap_or_default()
    }

    fn agent(&self, request: &Request) -> AgentKind {
        self.record.scenario.participants[request.seat.index()].agent
    }

    /// Whether a part that has changed had a hand in the reply to `request`.
    pub(super) fn is_from_another_version(&self, request: &Request) -> bool {
        let changed = self.changed_parts();
        let agent = self.agent(request);
        (agent.uses_rules() && changed.rules)
            || (agent.uses_model() && changed.prompts)
            || (request.task == Task::Propose && changed.checker)
    }

    /// Gives the meeting the next stored event as the reply to `request`. Returns the events that
    /// follow from it, or none if it cannot be that reply.
    pub(super) fn take_as_recorded(&mut self, request: &Request, next: &Event) -> Vec<Event> {
        let following = self.record.events.get(self.at + 1).map(|event| &event.body);
        let is_overridden = matches!(following, Some(Body::Overridden { .. }));
        let uses_model = self.agent(request).uses_model();
        let events = match &next.body {
            Body::Called { .. } if uses_model => return self.take_call(request, next, following),
            // No version lets a model's seat act without a call.
            _ if uses_model && !self.follows_a_call() => Vec::new(),
            Body::Noted { .. } | Body::Overridden { .. } if uses_model => self.apply(next.clone()),
            Body::Refused { .. } if is_overridden => self.apply(next.clone()),
            Body::Refused { fault, proposal, .. } => {
                let mut events = self.submit(request, Reply::Invalid(fault.clone()));
                if let Some(Body::Refused { proposal: plan, .. }) =
                    events.first_mut().map(|event| &mut event.body)
                {
                    plan.clone_from(proposal);
                }
                events
            }
            Body::VoteOpened { tabled, attempt, .. } if request.task == Task::Propose => {
                self.check_again(tabled.number, &tabled.proposal);
                let meeting = &self.playback.table.meeting;
                let body = meeting.open_vote(request.seat, *attempt, tabled.proposal.clone());
                self.apply(Event { turn: request.turn, body })
            }
            Body::Sealed { .. } if request.is_private => self.apply(next.clone()),
            Body::Acted { .. }
            | Body::PrivateBallot { .. }
            | Body::Answered { .. }
            | Body::Invited { .. }
            | Body::Arbitrated { .. }
            | Body::VoteOpened { .. } => {
                reply_behind(&next.body).map_or(Vec::new(), |reply| self.submit(request, reply))
            }
            Body::TurnStarted { .. }
            | Body::Searched { .. }
            | Body::Failed { .. }
            | Body::Overridden { .. }
            | Body::Deadlock { .. }
            | Body::ChangeOffered { .. }
            | Body::Advised { .. }
            | Body::LimitReached { .. }
            | Body::VoteClosed { .. }
            | Body::Called { .. }
            | Body::Noted { .. }
            | Body::Forked { .. }
            | Body::Halted { .. }
            | Body::Ended { .. }
            | Body::Rated { .. }
            | Body::Sealed { .. }
            | Body::Recommended { .. }
            | Body::Questioned { .. } => Vec::new(),
            _ => Vec::new(),
        };
        self.taken_as_recorded += usize::from(!events.is_empty());
        events
    }

    /// No recommender is run again, since it may be a program that is not here. Its plan is checked
    /// again, unless the checker has changed.
    pub(super) fn take_recommendation(&mut self, request: &Request, next: &Event) -> Vec<Event> {
        if self.changed_parts().checker && matches!(next.body, Body::Recommended { .. }) {
            self.taken_as_recorded += 1;
            return self.apply(next.clone());
        }
        reply_behind(&next.body).map_or(Vec::new(), |reply| self.submit(request, reply))
    }

    /// Where both versions read a reply as an action or an answer, they must read the same one.
    fn take_call(
        &mut self,
        request: &Request,
        next: &Event,
        following: Option<&Body<Offer>>,
    ) -> Vec<Event> {
        let Body::Called { call } = &next.body else { return Vec::new() };
        let was_taken = matches!(following, Some(Body::Acted { .. } | Body::Answered { .. }));
        let played = was_taken.then(|| self.playback.ask(request, Some(call))).flatten();
        let mut events = self.apply(next.clone());
        self.taken_as_recorded += 1;
        if let Some(Outcome::Reply(reply @ (Reply::Act(..) | Reply::Answer(_)))) =
            played.map(|played| played.response.outcome)
        {
            events.extend(self.submit(request, reply));
        }
        events
    }

    /// A call is committed together with what came of it, which under an override is up to three events.
    fn follows_a_call(&self) -> bool {
        let (earlier, rest) = self.record.events.split_at(self.at);
        let next = rest.first().map(|event| event.body.kind());
        let kinds: Vec<&str> =
            earlier.iter().rev().take(3).map(|event| event.body.kind()).collect();
        match kinds.as_slice() {
            ["called", ..] | ["overridden", "called", ..] => true,
            ["overridden", "refused", "called"] => true,
            ["refused", "called", ..] => next == Some("overridden"),
            [..] => false,
        }
    }

    /// Whether the engine derived `derived` in place of the stored event only because the mediator
    /// or the arbiter has changed.
    pub(super) fn is_a_changed_official(&self, derived: &Event) -> bool {
        self.record.events.get(self.at).is_some_and(|stored| {
            stored != derived
                && (is_official(&stored.body) || is_official(&derived.body))
                && self.changed_parts().rules
        })
    }

    /// Whether `stored` is the act of a mediator or an arbiter that has changed since.
    pub(super) fn is_from_a_changed_official(&self, stored: &Event) -> bool {
        is_official(&stored.body) && self.changed_parts().rules
    }

    /// The engine has already gone on from what it derived, so it is built again from the log.
    pub(super) fn take_official_as_recorded(&mut self) -> Result<(), Problems> {
        let record = self.record;
        let has_compromise =
            matches!(
                record.events[self.at].body,
                Body::Deadlock { .. } | Body::ChangeOffered { .. }
            ) && record.events.get(self.at + 1).is_some_and(|next| is_compromise(&next.body));
        let taken = 1 + usize::from(has_compromise);
        self.at += taken;
        self.taken_as_recorded += taken;
        if let Body::VoteOpened { tabled, .. } = &record.events[self.at - 1].body {
            self.check_again(tabled.number, &tabled.proposal);
        }
        self.playback = Playback::at(record, self.at)?;
        Ok(())
    }

    fn check_again(&mut self, number: u32, proposal: &Offer) {
        if !proposal.violations(&self.record.scenario.matter()).is_empty() {
            self.now_invalid_proposals.push(number);
        }
    }

    fn apply(&mut self, event: Event) -> Vec<Event> {
        let events = vec![event];
        self.playback.table.catch_up(&events);
        events
    }
}

fn is_compromise(body: &Body<Offer>) -> bool {
    matches!(body, Body::VoteOpened { tabled, .. } if tabled.proposer == SeatId::MEDIATOR)
}

/// Whether this is the mediator's or the arbiter's doing.
fn is_official(body: &Body<Offer>) -> bool {
    is_compromise(body)
        || matches!(
            body,
            Body::Deadlock { .. }
                | Body::ChangeOffered { .. }
                | Body::LimitReached { .. }
                | Body::Arbitrated { by: None, .. }
        )
}
