//! Which replies are legal, and the retry loop for those that are not.

use std::sync::Arc;

use tourmeet_core::{
    Action, ActionKind, Ballot, Body, Cause, Event, Fault, Phase, Proposal, Reply, Request, SeatId,
    Speech, Tabled, Task, names,
};

use super::{Meeting, Need, NotAsked};
use crate::turn::OpenTurn;
use crate::turn_rules::Next;

impl<P: Proposal> Meeting<P> {
    /// Takes one attempt at a request. An invalid reply gives a `Refused` event first, and is
    /// asked for again until the retries run out.
    pub fn submit(
        &mut self,
        request: &Request,
        reply: Reply<P>,
    ) -> Result<Vec<Event<P>>, NotAsked> {
        let due = match self.open.get(&request.turn) {
            Some(turn) => Some(self.need_of(request.turn, turn)),
            None => self.needs().pop(),
        };
        if !matches!(due, Some(Need::Reply(due)) if due == *request) {
            return Err(NotAsked);
        }
        let events = self
            .consequences(request, reply)
            .into_iter()
            .map(|body| Event { turn: request.turn, body });
        Ok(self.record(events.collect()))
    }

    /// Says what is wrong with a reply, if anything, without taking it or using up an attempt.
    pub fn vet(&self, request: &Request, reply: Reply<P>) -> Result<(), Fault> {
        if let Reply::Propose(proposal) = &reply {
            self.check_proposal(proposal)
        } else {
            self.admit(request, reply).map(drop)
        }
    }

    fn consequences(&self, request: &Request, reply: Reply<P>) -> Vec<Body<P>> {
        let Request { seat, attempt, .. } = *request;
        let task = request.task.kind();
        match (&request.task, reply) {
            (_, reply) if seat == SeatId::RECOMMENDER => vec![self.take_recommendation(reply)],
            (_, Reply::Overriding(both)) => {
                let (original, reply) = *both;
                let proposal = original.proposal.clone();
                let refused = original.fault.clone().map(|fault| Body::Refused {
                    seat,
                    task,
                    attempt,
                    fault,
                    proposal,
                });
                let overridden = Body::Overridden { seat, task, original: Box::new(original) };
                refused
                    .into_iter()
                    .chain([overridden])
                    .chain(self.consequences(request, reply))
                    .collect()
            }
            (Task::Propose, Reply::Propose(proposal)) => match self.check_proposal(&proposal) {
                Ok(()) if request.is_private => vec![Body::Sealed { seat, attempt, proposal }],
                Ok(()) => vec![self.open_vote(seat, attempt, proposal)],
                Err(fault) => self.refuse(request, fault, Some(proposal)),
            },
            (_, reply) => match self.admit(request, reply) {
                Ok(body) => vec![body],
                Err(fault) => self.refuse(request, fault, None),
            },
        }
    }

    pub(super) fn legal_actions(&self, turn: &OpenTurn) -> Vec<ActionKind> {
        let member = &self.rules.members[turn.seat.index()];
        // Any step before a secret ballot would give the voter away.
        let is_secret = turn.phase == Phase::Voting && self.rules.protocol.has_secret_ballots();
        let is_last_step = is_secret || turn.steps + 1 >= member.max_steps;
        let fits_this_step = |kind: &ActionKind| {
            let spec = kind.spec();
            spec.phase.is_none_or(|phase| phase == turn.phase) && (spec.ends_turn || !is_last_step)
        };
        let is_allowed = |kind: &ActionKind| match kind {
            ActionKind::Search => member.can_search,
            ActionKind::Satisfied => self.current.is_some(),
            ActionKind::Pass => turn.extra || member.may_pass || self.rules.protocol.volunteer_mode,
            ActionKind::Accept | ActionKind::Reject | ActionKind::Score => {
                self.ballot_actions().contains(kind)
            }
            ActionKind::Ask | ActionKind::Reflect | ActionKind::Propose => true,
            _ => unreachable!(),
        };
        ActionKind::ALL.iter().copied().filter(fits_this_step).filter(is_allowed).collect()
    }

    /// The event for a valid reply that is not a proposal.
    fn admit(&self, request: &Request, reply: Reply<P>) -> Result<Body<P>, Fault> {
        let Request { seat, phase, .. } = *request;
        match (&request.task, reply) {
            (_, Reply::Invalid(fault)) => Err(fault),
            (Task::Act { legal }, Reply::Act(action, speech)) => {
                self.check_action(seat, legal, &action, &speech)?;
                let protocol = &self.rules.protocol;
                let private = match action.ballot() {
                    Some(ballot) if request.is_private => {
                        return Ok(self.private_ballot(seat, ballot, speech.message));
                    }
                    Some(_) => protocol.has_secret_ballots(),
                    None => action == Action::Reflect && protocol.private_reflection,
                };
                Ok(Body::Acted { seat, phase, action, speech, private })
            }
            (Task::Question { question }, Reply::AnswerQuestion(answer, reason)) => {
                let valid = Some(answer).filter(|answer| question.admits(answer));
                valid.and_then(|answer| self.questioned(Some(answer), reason)).ok_or_else(|| {
                    let why = format!("Your answer must be {}.", question.form());
                    Fault::new(Cause::IllegalAction, why)
                })
            }
            (Task::Answer { asker, .. }, Reply::Answer(speech)) => {
                require(!speech.message.trim().is_empty(), || "Your answer is empty.".into())?;
                Ok(Body::Answered { seat, asker: *asker, phase, speech })
            }
            (Task::Invite { eligible }, Reply::Invite(chosen, message)) => {
                require(eligible.contains(&chosen), || {
                    format!("That person cannot go next. Choose among {}.", self.names(eligible))
                })?;
                Ok(Body::Invited { by: seat, chosen, phase, message, fallback: false })
            }
            (Task::Arbitrate { among }, Reply::Pick(number, message)) => {
                require(among.contains(&number), || {
                    format!(
                        "Pick one of the proposals {}.",
                        names::list(among.iter().map(u32::to_string))
                    )
                })?;
                Ok(Body::Arbitrated { number, by: Some(seat), message })
            }
            (Task::Rate, Reply::Rate(rating)) => {
                let in_range = rating.scores.iter().all(|(_, score)| (1..=10).contains(score));
                require(in_range, || "A score is a whole number from 1 to 10.".into())?;
                Ok(Body::Rated { seat, rating })
            }
            (task, _) => {
                Err(Fault::new(Cause::Malformed, format!("Reply with your {}.", task.kind())))
            }
        }
    }

    fn check_action(
        &self,
        seat: SeatId,
        legal: &[ActionKind],
        action: &Action,
        speech: &Speech,
    ) -> Result<(), Fault> {
        require(legal.contains(&action.kind()), || {
            let legal: Vec<&str> = legal.iter().map(|kind| kind.name()).collect();
            format!("You cannot use `{}` now. Use one of: {}.", action.kind(), legal.join(", "))
        })?;
        let others = || self.seats().filter(|other| *other != seat).collect::<Vec<_>>();
        match action {
            Action::Ask { target } if !others().contains(target) => {
                require(false, || format!("Ask one of the others: {}.", self.names(&others())))
            }
            Action::Ask { .. } | Action::Reflect => {
                require(!speech.message.trim().is_empty(), || {
                    format!("`{}` needs a message.", action.kind())
                })
            }
            Action::Search { query } => {
                require(!query.trim().is_empty(), || "`search` needs a query.".into())
            }
            Action::Score { score } => require((1..=10).contains(score), || {
                "A score is a whole number from 1 to 10.".into()
            }),
            Action::Propose
            | Action::Satisfied
            | Action::Pass
            | Action::Accept
            | Action::Reject => Ok(()),
            _ => unreachable!(),
        }
    }

    pub(super) fn check_proposal(&self, proposal: &P) -> Result<(), Fault> {
        let current = self.current.as_ref().map(|current| &current.tabled.proposal);
        Fault::of_proposal(proposal, current, &self.constraints).map_or(Ok(()), Err)
    }

    /// The event that would put a proposal to a vote. It checks nothing, and changes nothing.
    pub fn open_vote(&self, proposer: SeatId, attempt: u32, proposal: P) -> Body<P> {
        let voters = self.seats().filter(|s| self.rules.voting.votes(*s, proposer)).collect();
        self.open_vote_among(voters, proposer, attempt, proposal)
    }

    pub(super) fn open_vote_among(
        &self,
        voters: Vec<SeatId>,
        proposer: SeatId,
        attempt: u32,
        proposal: P,
    ) -> Body<P> {
        let context = self.context_for(Phase::Voting, voters.clone(), Some(proposer));
        let parallel = !voters.is_empty()
            && matches!(self.rules.vote_order.next(&context), Some(Next::Everyone));
        let tabled = Arc::new(Tabled { number: self.proposals + 1, proposer, proposal });
        Body::VoteOpened { tabled, attempt, voters, parallel }
    }

    /// Nothing is made up for a seat that runs out of attempts: its task is recorded as failed.
    fn refuse(&self, request: &Request, fault: Fault, proposal: Option<P>) -> Vec<Body<P>> {
        let Request { seat, phase, attempt, .. } = *request;
        let task = request.task.kind();
        let reason = fault.message.clone();
        let mut bodies = vec![Body::Refused { seat, task, attempt, fault, proposal }];
        if attempt <= self.rules.protocol.max_retries {
            return bodies;
        }
        if let Task::Question { .. } = request.task {
            bodies.extend(self.questioned(None, reason));
        } else if request.is_private && phase == Phase::Voting {
            bodies.push(self.private_ballot(seat, Ballot::Abstain, String::new()));
        } else {
            bodies.push(Body::Failed { seat, phase, task, reason });
        }
        if let Task::Invite { eligible } = &request.task
            && let Some(chosen) = self.progress.longest_waiting(eligible)
        {
            let message = String::new();
            bodies.push(Body::Invited { by: seat, chosen, phase, message, fallback: true });
        }
        bodies
    }

    pub(super) fn names(&self, seats: &[SeatId]) -> String {
        names::list(seats.iter().map(|seat| &self.rules.members[seat.index()].name))
    }
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(Cause::IllegalAction, otherwise())) }
}
