//! What each event adds to the analysts' tables.

use sqlx::SqliteConnection;
use tourmeet_core::chat::ModelCall;
use tourmeet_core::{
    Action, AgentKind, Ballot, Body, Fault, Money, Phase, SeatId, Tabled, TaskKind,
};
use tourmeet_itinerary::Itinerary;

use crate::NewMeeting;

type Written = Result<(), sqlx::Error>;

/// Runs one statement whose first parameter is the meeting's id.
macro_rules! sql {
    ($tables:expr, $sql:literal $(, $value:expr)* $(,)?) => {
        sqlx::query($sql)
            .bind(&$tables.meeting.meeting_id)
            $(.bind($value))*
            .execute(&mut *$tables.db)
            .await
            .map(drop)
    };
}

pub(crate) struct Tables<'a> {
    pub db: &'a mut SqliteConnection,
    pub meeting: &'a NewMeeting,
    pub seq: u32,
    pub turn: u32,
}

#[derive(Default)]
struct ActionRow<'a> {
    action: Option<&'a str>,
    target: Option<SeatId>,
    message: Option<&'a str>,
    query: Option<&'a str>,
    error: Option<&'a str>,
}

impl<'a> Tables<'a> {
    /// The match is exhaustive, so that a new kind of event forces a choice.
    pub(crate) async fn record(&mut self, body: &Body<Itinerary>, at: &str) -> Written {
        match body {
            Body::TurnStarted { .. } => {
                sql!(self, "UPDATE meetings SET turns = ?2 WHERE meeting_id = ?1", self.turn)
            }
            Body::Acted { seat, phase, action, speech, .. } => {
                let mut row = ActionRow::said(action.kind().name(), None, &speech.message);
                match action {
                    Action::Ask { target } => row.target = Some(*target),
                    Action::Search { query } => row.query = Some(query),
                    _ => {}
                }
                self.action(*seat, *phase, row).await
            }
            Body::Answered { seat, asker, phase, speech } => {
                let row = ActionRow::said("answer", Some(*asker), &speech.message);
                self.action(*seat, *phase, row).await
            }
            Body::Invited { by, chosen, phase, message, fallback: false } => {
                self.action(*by, *phase, ActionRow::said("invite", Some(*chosen), message)).await
            }
            Body::Failed { seat, phase, task, reason } => {
                let action = match task {
                    TaskKind::Proposal => {
                        return self.settle_proposal("failed", Some(reason)).await;
                    }
                    TaskKind::Answer => Some("answer"),
                    TaskKind::Invitation => Some("invite"),
                    _ => None,
                };
                let row = ActionRow { action, error: Some(reason), ..ActionRow::default() };
                self.action(*seat, *phase, row).await
            }
            Body::Refused { seat, task: TaskKind::Proposal, attempt, fault, .. } => {
                self.refused_proposal(*seat, *attempt, fault).await
            }
            Body::VoteOpened { tabled, attempt, .. } => self.proposal(tabled, *attempt).await,
            Body::VoteClosed { number, adopted, ballots, tally } => {
                self.result(&self.proposal_id(*number), *adopted, ballots, tally).await
            }
            Body::Called { call } => self.call(call).await,
            Body::Forked { parent } => self.inherit_sources(parent).await,
            Body::Halted { reason } => sql!(
                self,
                "UPDATE meetings SET status = 'failed', error = ?2 WHERE meeting_id = ?1",
                reason
            ),
            Body::Ended { reason } => {
                sql!(self, "DELETE FROM claims WHERE meeting_id = ?")?;
                sql!(
                    self,
                    "UPDATE meetings SET status = 'finished', end_reason = ?2, ended_at = ?3
                     WHERE meeting_id = ?1",
                    reason.name(),
                    at
                )
            }
            Body::Invited { fallback: true, .. }
            | Body::Refused { .. }
            | Body::Searched { .. }
            | Body::Noted { .. } => Ok(()),
        }
    }

    fn name(&self, seat: SeatId) -> &'a str {
        &self.meeting.participants[seat.index()].name
    }

    /// Unique across meetings, so that a join on it alone is right.
    fn proposal_id(&self, number: u32) -> String {
        format!("{}-{number}", self.meeting.meeting_id)
    }

    async fn action(&mut self, seat: SeatId, phase: Phase, row: ActionRow<'_>) -> Written {
        let status = match (row.error, row.action) {
            (Some(_), _) => "failed",
            (None, Some("propose")) => "pending",
            (None, _) => "ok",
        };
        sql!(
            self,
            "INSERT INTO action_log VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            self.turn,
            self.seq,
            phase.name(),
            self.name(seat),
            row.action,
            row.target.map(|target| self.name(target)),
            status,
            row.message,
            row.query,
            row.error,
        )
    }

    async fn settle_proposal(&mut self, status: &str, error: Option<&str>) -> Written {
        sql!(
            self,
            "UPDATE action_log SET status = ?3, error = ?4
             WHERE meeting_id = ?1 AND turn = ?2 AND status = 'pending'",
            self.turn,
            status,
            error,
        )
    }

    async fn attempt(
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
            self.name(seat),
            attempt,
            outcome,
            id,
        )
    }

    async fn refused_proposal(&mut self, seat: SeatId, attempt: u32, fault: &Fault) -> Written {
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

    async fn proposal(&mut self, tabled: &Tabled<Itinerary>, attempt: u32) -> Written {
        let (id, constraints) = (self.proposal_id(tabled.number), &self.meeting.constraints);
        let total = tabled.proposal.total_cost(constraints);
        self.settle_proposal("ok", None).await?;
        self.attempt(tabled.proposer, attempt, "valid", Some(&id)).await?;
        sql!(
            self,
            "INSERT INTO proposals (meeting_id, proposal_id, number, turn, proposer, total_cost,
                                    currency, event_seq)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            &id,
            tabled.number,
            self.turn,
            self.name(tabled.proposer),
            total.approximate(),
            total.currency.code(),
            self.seq,
        )?;
        let converted = |paid| constraints.convert(paid, total.currency).map(Money::approximate);
        for (position, stop) in (1..).zip(&tabled.proposal.stops) {
            sql!(
                self,
                "INSERT INTO stops VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                &id,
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

    async fn result(
        &mut self,
        id: &str,
        adopted: bool,
        ballots: &[(SeatId, Ballot)],
        tally: &str,
    ) -> Written {
        for (seat, ballot) in ballots {
            let source = match self.meeting.participants[seat.index()].agent {
                AgentKind::Llm => "model",
                other => other.name(),
            };
            sql!(
                self,
                "INSERT INTO votes VALUES (?, ?, ?, ?, ?, ?)",
                id,
                self.name(*seat),
                ballot.name(),
                ballot.score(),
                source,
            )?;
        }
        if adopted {
            sql!(self, "UPDATE meetings SET final_proposal_id = ?2 WHERE meeting_id = ?1", id)?;
        }
        sql!(
            self,
            "UPDATE proposals SET adopted = ?3, tally = ?4 WHERE meeting_id = ?1 AND proposal_id = ?2",
            id,
            adopted,
            tally,
        )
    }

    /// A ballot from before a fork was cast by whatever sat in that seat then.
    async fn inherit_sources(&mut self, parent: &str) -> Written {
        sql!(
            self,
            "UPDATE votes SET source = old.source FROM votes AS old
             WHERE votes.meeting_id = ?1 AND old.meeting_id = ?2 AND old.voter = votes.voter
               AND old.proposal_id = replace(votes.proposal_id, ?1, ?2)",
            parent,
        )
    }

    async fn call(&mut self, call: &ModelCall) -> Written {
        let count = |number: u64| i64::try_from(number).unwrap_or(i64::MAX);
        sql!(
            self,
            "INSERT INTO model_calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            self.seq,
            self.turn,
            self.name(call.seat),
            &call.model,
            &call.purpose,
            call.attempt,
            call.outcome.name(),
            count(call.usage.input),
            count(call.usage.cached),
            count(call.usage.cache_write),
            count(call.usage.output),
            count(call.usage.reasoning),
            call.cost.and_then(|cost| f64::try_from(cost).ok()),
            count(call.latency_ms),
            call.prompt.sampling.seed,
            call.unreported.map(|guess| count(guess.tokens)),
            call.unreported.and_then(|guess| f64::try_from(guess.cost).ok()),
        )
    }
}

impl<'a> ActionRow<'a> {
    fn said(action: &'a str, target: Option<SeatId>, message: &'a str) -> Self {
        Self { action: Some(action), target, message: Some(message), ..Self::default() }
    }
}
