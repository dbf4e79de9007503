//! The tables of proposals and their votes.

use tourmeet_core::{AgentKind, Ballot, Fault, Money, SeatId, Tabled};
use tourmeet_decision::{Decision, Outcome};
use tourmeet_itinerary::{Constraints, Itinerary};
use tourmeet_subject::{ByKind, Offer};

use super::Tables;

impl Tables<'_> {
    pub(super) fn attempt(&mut self, seat: SeatId, attempt: u32, outcome: &str, id: Option<&str>) {
        add!(
            self,
            Attempt {
                event_seq: self.seq,
                turn: self.turn,
                proposer: self.meeting.name(seat),
                attempt: attempt,
                outcome: outcome,
                proposal_id: id
            }
        )
    }

    pub(super) fn valid_attempt(&mut self, seat: SeatId, attempt: u32, id: Option<&str>) {
        self.attempt(seat, attempt, "valid", id);
        if self.meeting.participants[seat.index()].agent == AgentKind::Hybrid {
            add!(self, OverriddenProposal { event_seq: self.seq });
        }
    }

    pub(super) fn refused_proposal(&mut self, seat: SeatId, attempt: u32, fault: &Fault) {
        self.attempt(seat, attempt, fault.cause.name(), None);
        for (position, violation) in (1..).zip(&fault.violations) {
            add!(
                self,
                Violation {
                    event_seq: self.seq,
                    position: position,
                    code: violation.code,
                    stop: violation.stop,
                    message: violation.message
                }
            );
        }
    }

    pub(super) fn proposal(&mut self, tabled: &Tabled<Offer>, attempt: u32) {
        let id = self.meeting.proposal_id(tabled.number);
        let matter = &self.meeting.matter;
        let total = tabled.proposal.total_cost(matter);
        // The attempt that gave a sealed plan was recorded when it was sealed.
        if tabled.proposer.is_participant() && attempt > 0 {
            self.set_propose_status("ok", None);
            self.valid_attempt(tabled.proposer, attempt, Some(&id));
        }
        add!(
            self,
            Proposal {
                proposal_id: id,
                number: tabled.number,
                turn: self.turn,
                proposer: self.meeting.name(tabled.proposer),
                total_cost: total.map(Money::approximate),
                currency: total.map(|total| total.currency.code()),
                event_seq: self.seq,
                proposer_seat: tabled.proposer.is_participant().then_some(tabled.proposer.0),
                base: tabled.proposal.as_tour().and_then(|plan| plan.base.as_ref())
            }
        );
        match tabled.proposal.by_kind(matter) {
            Some(ByKind::Tour(itinerary, constraints)) => self.stops(&id, itinerary, constraints),
            Some(ByKind::Decision(outcome, decision)) => self.choices(&id, outcome, decision),
            // A proposal of the wrong kind is refused before it reaches a vote.
            None => {}
        }
    }

    fn choices(&mut self, id: &str, outcome: &Outcome, decision: &Decision) {
        for term in outcome.terms() {
            add!(
                self,
                Choice {
                    proposal_id: id,
                    position: term.issue + 1,
                    issue: decision.issue_of(term),
                    option: decision.option(term).name
                }
            );
        }
    }

    fn stops(&mut self, id: &str, plan: &Itinerary, constraints: &Constraints) {
        let total = plan.total_cost(constraints);
        let converted = |paid| constraints.convert(paid, total.currency).map(Money::approximate);
        let meeting = self.meeting;
        for (position, stop) in (1..).zip(&plan.stops) {
            // A proposer may write the base at the ends of a day, where it is no stop.
            if stop.stay_duration.0 == 0 && constraints.is_at_base(stop, plan) {
                continue;
            }
            add!(
                self,
                Stop {
                    proposal_id: id,
                    position: position,
                    name: stop.name,
                    description: stop.description,
                    start_time: stop.start_time.clock().to_string(),
                    day: stop.start_time.day(),
                    stay_duration: stop.stay_duration.0,
                    cost: converted(stop.cost),
                    transport_mode: stop.transport_mode,
                    transport_cost: converted(stop.transport_cost),
                    travel_time_from_previous: stop.travel_time_from_previous.0,
                    currency: total.currency.code(),
                    place: constraints.verified_place(stop).map(|place| &place.name),
                    price_unknown: constraints.is_price_unknown(stop),
                    trip_day: stop.trip_day(),
                    split: constraints.subgroups.then(|| constraints.is_split_at(stop))
                }
            );
            for name in SeatId::all(meeting.participants.len()).map(|seat| meeting.name(seat)) {
                let traveller = constraints.traveller(name);
                if traveller.attends(stop) {
                    let paid = [constraints.cost_at(stop, traveller), stop.transport_cost];
                    let cost = constraints.sum(paid, total.currency).approximate();
                    add!(
                        self,
                        StopPerson { proposal_id: id, position: position, name: name, cost: cost }
                    );
                }
            }
        }
    }

    pub(super) fn closed_vote(
        &mut self,
        id: &str,
        adopted: bool,
        ballots: &[(SeatId, Ballot)],
        tally: &str,
    ) {
        // Each ballot is a turn, and this event is in the last of them.
        let first_ballot = (self.turn + 1).saturating_sub(ballots.len() as u32);
        for (seat, ballot) in ballots {
            let name = self.meeting.name(*seat);
            let agent = self.meeting.participants[seat.index()].agent;
            let source = if agent.uses_model() { "model" } else { agent.name() };
            add!(
                self,
                Vote {
                    proposal_id: id,
                    voter: name,
                    vote: ballot.name(),
                    score: ballot.score(),
                    source: source,
                    voter_seat: seat.0
                }
            );
            if agent == AgentKind::Hybrid {
                add!(
                    self,
                    OverriddenVote {
                        proposal_id: id,
                        voter: name,
                        first_turn: first_ballot,
                        closing_seq: self.seq
                    }
                );
            }
        }
        if self.meeting.compares_ballots {
            self.earlier_ballots(id, ballots);
        }
        if adopted {
            self.final_proposal = Some(id.into());
        }
        add!(self, Tally { proposal_id: id, adopted: adopted, tally: tally })
    }
}
