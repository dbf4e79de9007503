//! Which replies are legal, and the retry loop for those that are not.

use std::sync::Arc;

use tourmeet_core::{
    Action, ActionKind, Body, Cause, Event, Fault, Phase, Proposal, Reply, Request, SeatId, Speech,
    Tabled, Task, names,
};

use crate::turn::OpenTurn;
use crate::turn_rules::Next;
use crate::{Meeting, Need, NotAsked};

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
        let events =
            self.judge(request, reply).into_iter().map(|body| Event { turn: request.turn, body });
        Ok(self.record(events.collect()))
    }

    /// What is wrong with a reply, if anything. It is not taken, and uses up no attempt.
    pub fn vet(&self, request: &Request, reply: Reply<P>) -> Result<(), Fault> {
        match reply {
            Reply::Propose(proposal) => self.check_proposal(&proposal),
            other => self.admit(request, other).map(drop),
        }
    }

    fn judge(&self, request: &Request, reply: Reply<P>) -> Vec<Body<P>> {
        let (seat, attempt, task) = (request.seat, request.attempt, request.task.kind());
        match (&request.task, reply) {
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
                refused.into_iter().chain([overridden]).chain(self.judge(request, reply)).collect()
            }
            (Task::Propose, Reply::Propose(proposal)) => match self.check_proposal(&proposal) {
                Ok(()) => vec![self.open_vote(seat, attempt, proposal)],
                Err(fault) => self.refuse(request, fault, Some(proposal)),
            },
            (_, reply) => match self.admit(request, reply) {
                Ok(body) => vec![body],
                Err(fault) => self.refuse(request, fault, None),
            },
        }
    }

    pub(crate) fn legal_actions(&self, turn: &OpenTurn) -> Vec<ActionKind> {
        use ActionKind::{Ask, Pass, Propose, Reflect, Satisfied, Search};
        let member = &self.rules.members[turn.seat.index()];
        let steps_remain = turn.steps + 1 < member.max_steps;
        let talking = turn.phase == Phase::Conversation;
        let offered = [
            (Search, steps_remain && member.can_search),
            (Ask, steps_remain),
            (Reflect, steps_remain),
            (Propose, talking),
            (Satisfied, talking && self.current.is_some()),
            (
                Pass,
                talking && (turn.extra || member.may_pass || self.rules.protocol.volunteer_mode),
            ),
        ];
        let ballot = self.rules.voting.ballot().iter().copied().filter(|_| !talking);
        offered
            .into_iter()
            .filter_map(|(kind, legal)| legal.then_some(kind))
            .chain(ballot)
            .collect()
    }

    fn admit(&self, request: &Request, reply: Reply<P>) -> Result<Body<P>, Fault> {
        let (seat, phase) = (request.seat, request.phase);
        match (&request.task, reply) {
            (_, Reply::Invalid(fault)) => Err(fault),
            (Task::Act { legal }, Reply::Act(action, speech)) => {
                self.check_action(seat, legal, &action, &speech)?;
                let private = action == Action::Reflect && self.rules.protocol.private_reflection;
                Ok(Body::Acted { seat, phase, action, speech, private })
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
            _ => Ok(()),
        }
    }

    pub(crate) fn check_proposal(&self, proposal: &P) -> Result<(), Fault> {
        let current = self.current.as_ref().map(|current| &current.tabled.proposal);
        Fault::of_proposal(proposal, current, &self.constraints).map_or(Ok(()), Err)
    }

    /// The event that would put a proposal to a vote. It checks nothing, and changes nothing.
    pub fn open_vote(&self, proposer: SeatId, attempt: u32, proposal: P) -> Body<P> {
        let voters: Vec<_> =
            self.seats().filter(|s| self.rules.voting.votes(*s, proposer)).collect();
        let floor = self.floor_of(Phase::Voting, voters.clone(), Some(proposer));
        let parallel =
            !voters.is_empty() && matches!(self.rules.ballots.next(&floor), Next::Everyone);
        let tabled = Arc::new(Tabled { number: self.proposals + 1, proposer, proposal });
        Body::VoteOpened { tabled, attempt, voters, parallel }
    }

    /// Nothing is made up for a seat that runs out of attempts: its task is recorded as failed.
    fn refuse(&self, request: &Request, fault: Fault, proposal: Option<P>) -> Vec<Body<P>> {
        let Request { seat, phase, attempt, .. } = *request;
        let (task, reason) = (request.task.kind(), fault.message.clone());
        let mut bodies = vec![Body::Refused { seat, task, attempt, fault, proposal }];
        if attempt <= self.rules.protocol.max_retries {
            return bodies;
        }
        bodies.push(Body::Failed { seat, phase, task, reason });
        if let Task::Invite { eligible } = &request.task
            && let Some(chosen) = self.progress.longest_waiting(eligible)
        {
            let message = String::new();
            bodies.push(Body::Invited { by: seat, chosen, phase, message, fallback: true });
        }
        bodies
    }

    fn names(&self, seats: &[SeatId]) -> String {
        names::list(seats.iter().map(|seat| &self.rules.members[seat.index()].name))
    }
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(Cause::IllegalAction, otherwise())) }
}
