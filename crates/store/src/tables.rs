//! What each event adds to the analysts' tables.

use sqlx::SqliteConnection;
use tourmeet_core::chat::ModelCall;
use tourmeet_core::{Action, Body, Commitment, Override, Phase, Rating, SeatId, TaskKind, Term};
use tourmeet_subject::{Matter, Offer};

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

mod proposals;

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
    pub(crate) async fn record(&mut self, body: &Body<Offer>, at: &str) -> Written {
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
                if let Some(commitment) = &speech.commitment {
                    self.commitment(*seat, commitment).await?;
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
            Body::Rated { seat, rating } => self.rating(*seat, rating).await,
            Body::Failed { task: TaskKind::Rating, .. } => Ok(()),
            Body::Failed { seat, phase, task, reason } => {
                let action = match task {
                    TaskKind::Proposal => {
                        return self.settle_proposal("failed", Some(reason)).await;
                    }
                    TaskKind::Answer => Some("answer"),
                    TaskKind::Invitation => Some("invite"),
                    TaskKind::Arbitration => Some("arbitrate"),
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
                self.result(&self.meeting.proposal_id(*number), *adopted, ballots, tally).await
            }
            Body::Overridden { seat, task, original } => {
                self.overriding(*seat, *task, original).await
            }
            Body::Deadlock { remedy, advice } => {
                sql!(
                    self,
                    "INSERT INTO deadlocks VALUES (?, ?, ?, ?, ?)",
                    self.seq,
                    self.turn,
                    remedy.name(),
                    &advice.message
                )
            }
            Body::Arbitrated { number, by, message } => {
                if let Some(by) = by {
                    self.action(
                        *by,
                        Phase::Conversation,
                        ActionRow::said("arbitrate", None, message),
                    )
                    .await?;
                }
                self.make_final(&self.meeting.proposal_id(*number)).await
            }
            Body::Called { call } => self.call(call).await,
            Body::Forked { parent } => self.inherit_sources(parent).await,
            Body::Halted { reason } => sql!(
                self,
                "UPDATE meetings SET status = 'failed', error = ?2 WHERE meeting_id = ?1",
                reason
            ),
            Body::Ended { reason } => {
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
            | Body::Advised { .. }
            | Body::LimitReached { .. }
            | Body::Searched { .. }
            | Body::Noted { .. } => Ok(()),
        }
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
            self.meeting.name(seat),
            row.action,
            row.target.map(|target| self.meeting.name(target)),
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

    async fn rating(&mut self, seat: SeatId, rating: &Rating) -> Written {
        let (name, source) =
            ((seat != SeatId::JUDGE).then(|| self.meeting.name(seat)), rating.source.name());
        for (metric, score) in &rating.scores {
            sql!(
                self,
                "INSERT INTO evaluations VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                self.seq,
                metric.name(),
                name,
                score,
                &rating.reason,
                source,
                &rating.model
            )?;
            sql!(
                self,
                "UPDATE participants SET satisfaction = ?3, rated_by = ?4 WHERE meeting_id = ?1 AND name = ?2",
                name,
                score,
                source
            )?;
        }
        Ok(())
    }

    async fn commitment(&mut self, seat: SeatId, commitment: &Commitment) -> Written {
        let Matter::Decision(decision) = &self.meeting.matter else { return Ok(()) };
        let labels = |terms: &[Term]| {
            terms.iter().map(|term| decision.label(*term)).collect::<Vec<_>>().join("; ")
        };
        sql!(
            self,
            "INSERT INTO commitments VALUES (?, ?, ?, ?, ?, ?)",
            self.seq,
            self.turn,
            self.meeting.name(seat),
            labels(&commitment.given),
            labels(&commitment.accepts),
        )
    }

    async fn overriding(
        &mut self,
        seat: SeatId,
        task: TaskKind,
        original: &Override<Offer>,
    ) -> Written {
        let action = original.action.as_ref();
        sql!(
            self,
            "INSERT INTO overrides VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            self.seq,
            self.turn,
            self.meeting.name(seat),
            task.name(),
            original.breach.name(),
            action.map(|action| action.kind().name()),
            action.and_then(|action| action.ballot()?.score()),
            action.map(|_| &original.message),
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
            self.meeting.name(call.seat),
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
