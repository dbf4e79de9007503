//! The tables of proposals and their votes.

use tourmeet_core::{AgentKind, Ballot, Fault, Money, SeatId, Tabled, TaskKind};
use tourmeet_decision::{Decision, Outcome};
use tourmeet_itinerary::{Constraints, Itinerary};
use tourmeet_subject::{Matter, Offer};

use super::{Tables, Written};

impl Tables<'_> {
    pub(super) async fn attempt(
        &mut self,
        seat: SeatId,
        attempt: u32,
        outcome: &str,
        id: Option<&str>,
    ) -> Written {
        sql!(
            self,
            "INSERT INTO proposal_attempts VALUES (?, ?, ?, ?, ?, ?, ?)",
            self.seq,
            self.turn,
            self.meeting.name(seat),
            attempt,
            outcome,
            id,
        )
    }

    pub(super) async fn refused_proposal(
        &mut self,
        seat: SeatId,
        attempt: u32,
        fault: &Fault,
    ) -> Written {
        self.attempt(seat, attempt, fault.cause.name(), None).await?;
        for (position, violation) in (1..).zip(&fault.violations) {
            sql!(
                self,
                "INSERT INTO violations VALUES (?, ?, ?, ?, ?, ?)",
                self.seq,
                position,
                &violation.code,
                violation.stop,
                &violation.message,
            )?;
        }
        Ok(())
    }

    pub(super) async fn proposal(&mut self, tabled: &Tabled<Offer>, attempt: u32) -> Written {
        let (id, matter) = (self.meeting.proposal_id(tabled.number), &self.meeting.matter);
        let total = tabled.proposal.total_cost(matter);
        if tabled.proposer != SeatId::MEDIATOR {
            let outcome =
                if self.was_overridden(tabled.proposer, self.turn, TaskKind::Proposal).await? {
                    "replaced"
                } else {
                    "valid"
                };
            self.settle_proposal("ok", None).await?;
            self.attempt(tabled.proposer, attempt, outcome, Some(&id)).await?;
        }
        sql!(
            self,
            "INSERT INTO proposals (meeting_id, proposal_id, number, turn, proposer, total_cost,
                                    currency, event_seq, proposer_seat)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            &id,
            tabled.number,
            self.turn,
            self.meeting.name(tabled.proposer),
            total.map(Money::approximate),
            total.map(|total| total.currency.code()),
            self.seq,
            (tabled.proposer != SeatId::MEDIATOR).then_some(tabled.proposer.0),
        )?;
        match matter {
            Matter::Tour(constraints) => self.stops(&id, tabled.proposal.tour(), constraints).await,
            Matter::Decision(decision) => {
                self.choices(&id, tabled.proposal.outcome(), decision).await
            }
        }
    }

    async fn choices(&mut self, id: &str, outcome: &Outcome, decision: &Decision) -> Written {
        for term in outcome.terms() {
            let (issue, option) = (decision.issue_of(term), &decision.option(term).name);
            sql!(
                self,
                "INSERT INTO choices VALUES (?, ?, ?, ?, ?)",
                id,
                term.issue + 1,
                issue,
                option
            )?;
        }
        Ok(())
    }

    /// Whether a profile has overridden this seat's model at this task, from turn `since` on.
    async fn was_overridden(
        &mut self,
        seat: SeatId,
        since: u32,
        task: TaskKind,
    ) -> Result<bool, sqlx::Error> {
        if self.meeting.participants[seat.index()].agent != AgentKind::Hybrid {
            return Ok(false);
        }
        sqlx::query_scalar("SELECT count(*) > 0 FROM overrides WHERE meeting_id = ? AND speaker = ? AND turn >= ? AND task = ?")
            .bind(&self.meeting.meeting_id)
            .bind(self.meeting.name(seat))
            .bind(since)
            .bind(task.name())
            .fetch_one(&mut *self.db)
            .await
    }

    pub(super) async fn make_final(&mut self, id: &str) -> Written {
        sql!(self, "UPDATE meetings SET final_proposal_id = ?2 WHERE meeting_id = ?1", id)
    }

    async fn stops(&mut self, id: &str, plan: &Itinerary, constraints: &Constraints) -> Written {
        let total = plan.total_cost(constraints);
        let converted = |paid| constraints.convert(paid, total.currency).map(Money::approximate);
        for (position, stop) in (1..).zip(&plan.stops) {
            sql!(
                self,
                "INSERT INTO stops VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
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
            )?;
        }
        Ok(())
    }

    pub(super) async fn result(
        &mut self,
        id: &str,
        adopted: bool,
        ballots: &[(SeatId, Ballot)],
        tally: &str,
    ) -> Written {
        // Each ballot is a turn, and this event is in the last of them.
        let first_ballot = (self.turn + 1).saturating_sub(ballots.len() as u32);
        for (seat, ballot) in ballots {
            let source = match self.meeting.participants[seat.index()].agent {
                agent if !agent.uses_model() => agent.name(),
                _ if self.was_overridden(*seat, first_ballot, TaskKind::Action).await? => {
                    "override"
                }
                _ => "model",
            };
            sql!(
                self,
                "INSERT INTO votes VALUES (?, ?, ?, ?, ?, ?, ?)",
                id,
                self.meeting.name(*seat),
                ballot.name(),
                ballot.score(),
                source,
                seat.0,
            )?;
        }
        if adopted {
            self.make_final(id).await?;
        }
        sql!(
            self,
            "UPDATE proposals SET adopted = ?3, tally = ?4 WHERE meeting_id = ?1 AND proposal_id = ?2",
            id,
            adopted,
            tally,
        )
    }
}
