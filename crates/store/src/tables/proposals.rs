//! The tables of proposals and their votes.

use tourmeet_core::{AgentKind, Ballot, Fault, Money, SeatId, Tabled};
use tourmeet_decision::{Decision, Outcome};
use tourmeet_itinerary::{Constraints, Itinerary};
use tourmeet_subject::{Matter, Offer};

use super::Tables;

impl Tables<'_> {
    pub(super) fn attempt(&mut self, seat: SeatId, attempt: u32, outcome: &str, id: Option<&str>) {
        add!(self, Attempt, self.seq, self.turn, self.meeting.name(seat), attempt, outcome, id,)
    }

    pub(super) fn refused_proposal(&mut self, seat: SeatId, attempt: u32, fault: &Fault) {
        self.attempt(seat, attempt, fault.cause.name(), None);
        for (position, violation) in (1..).zip(&fault.violations) {
            add!(
                self,
                Violation,
                self.seq,
                position,
                &violation.code,
                violation.stop,
                &violation.message,
            );
        }
    }

    pub(super) fn proposal(&mut self, tabled: &Tabled<Offer>, attempt: u32) {
        let (id, matter) = (self.meeting.proposal_id(tabled.number), &self.meeting.matter);
        let total = tabled.proposal.total_cost(matter);
        if tabled.proposer != SeatId::MEDIATOR {
            self.settle_proposal("ok", None);
            self.attempt(tabled.proposer, attempt, "valid", Some(&id));
            if self.meeting.participants[tabled.proposer.index()].agent == AgentKind::Hybrid {
                add!(self, Replacement, self.seq);
            }
        }
        add!(
            self,
            Proposal,
            &id,
            tabled.number,
            self.turn,
            self.meeting.name(tabled.proposer),
            total.map(Money::approximate),
            total.map(|total| total.currency.code()),
            self.seq,
            (tabled.proposer != SeatId::MEDIATOR).then_some(tabled.proposer.0),
        );
        match matter {
            Matter::Tour(constraints) => self.stops(&id, tabled.proposal.tour(), constraints),
            Matter::Decision(decision) => self.choices(&id, tabled.proposal.outcome(), decision),
        }
    }

    fn choices(&mut self, id: &str, outcome: &Outcome, decision: &Decision) {
        for term in outcome.terms() {
            let (issue, option) = (decision.issue_of(term), &decision.option(term).name);
            add!(self, Choice, id, term.issue + 1, issue, option);
        }
    }

    fn stops(&mut self, id: &str, plan: &Itinerary, constraints: &Constraints) {
        let total = plan.total_cost(constraints);
        let converted = |paid| constraints.convert(paid, total.currency).map(Money::approximate);
        for (position, stop) in (1..).zip(&plan.stops) {
            add!(
                self,
                Stop,
                id,
                position,
                &stop.name,
                &stop.description,
                stop.start_time.clock().to_string(),
                stop.start_time.day(),
                stop.stay_duration.0,
                converted(stop.cost),
                &stop.transport_mode,
                converted(stop.transport_cost),
                stop.travel_time_from_previous.0,
                total.currency.code(),
                constraints.verified_place(stop).map(|place| &place.name),
                constraints.is_price_unknown(stop),
            );
        }
    }

    pub(super) fn result(
        &mut self,
        id: &str,
        adopted: bool,
        ballots: &[(SeatId, Ballot)],
        tally: &str,
    ) {
        // Each ballot is a turn, and this event is in the last of them.
        let first_ballot = (self.turn + 1).saturating_sub(ballots.len() as u32);
        for (seat, ballot) in ballots {
            let (name, agent) =
                (self.meeting.name(*seat), self.meeting.participants[seat.index()].agent);
            let source = if agent.uses_model() { "model" } else { agent.name() };
            add!(self, Vote, id, name, ballot.name(), ballot.score(), source, seat.0);
            if agent == AgentKind::Hybrid {
                add!(self, OverriddenVote, id, name, first_ballot, self.seq);
            }
        }
        if adopted {
            self.final_proposal = Some(id.into());
        }
        add!(self, Tally, id, adopted, tally,)
    }
}
