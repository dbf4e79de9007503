//! What each event adds to the analysts' tables.

use tourmeet_core::chat::ModelCall;
use tourmeet_core::{
    Action, Body, Commitment, EndReason, Event, Override, Phase, Rating, SeatId, TaskKind, Term,
};
use tourmeet_subject::{Matter, Offer};

use crate::new_meeting::NewMeeting;
use crate::rows::Rows;

/// Adds a row, and fills in its `meeting_id`.
macro_rules! add {
    ($tables:expr, $statement:ident { $($columns:tt)* }) => {
        crate::rows::row!(
            $tables.rows,
            $statement { meeting_id: $tables.meeting.meeting_id, $($columns)* }
        )
    };
}

mod proposals;
mod studies;

/// Collects the rows for the events of one commit.
pub(crate) struct Tables<'a> {
    pub rows: Rows,
    meeting: &'a NewMeeting,
    /// The place in the log, and the turn, of the event that is being recorded.
    seq: u32,
    turn: u32,
    /// New values for the meeting's own row, if these events change them.
    turns: Option<u32>,
    final_proposal: Option<String>,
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
    pub(crate) fn new(meeting: &'a NewMeeting) -> Self {
        Self { rows: Rows::default(), meeting, seq: 0, turn: 0, turns: None, final_proposal: None }
    }

    pub(crate) fn finish(mut self, elapsed_ms: u64) -> Rows {
        add!(
            self,
            Progress {
                duration_ms: elapsed_ms,
                turns: self.turns,
                final_proposal_id: self.final_proposal
            }
        );
        self.rows
    }

    pub(crate) fn record(&mut self, seq: u32, event: &Event<Offer>, at: &str) {
        self.seq = seq;
        self.turn = event.turn;
        match &event.body {
            Body::TurnStarted { .. } => self.turns = Some(self.turn),
            Body::Acted { seat, phase, action, speech, .. } => {
                let mut row = ActionRow::said(action.kind().name(), None, &speech.message);
                if let Action::Ask { target } = action {
                    row.target = Some(*target);
                }
                if let Action::Search { query } = action {
                    row.query = Some(query);
                }
                if let Some(commitment) = &speech.commitment {
                    self.commitment(*seat, commitment);
                }
                self.action(*seat, *phase, row)
            }
            Body::Answered { seat, asker, phase, speech } => {
                let row = ActionRow::said("answer", Some(*asker), &speech.message);
                self.action(*seat, *phase, row)
            }
            Body::Invited { by, chosen, phase, message, fallback: false } => {
                self.action(*by, *phase, ActionRow::said("invite", Some(*chosen), message))
            }
            Body::Rated { seat, rating } => self.rating(*seat, rating),
            Body::Failed { seat, phase, task, reason } => {
                self.failure(*seat, *phase, *task, reason)
            }
            Body::Refused { seat, task: TaskKind::Proposal, attempt, fault, .. } => {
                self.refused_proposal(*seat, *attempt, fault)
            }
            Body::VoteOpened { tabled, attempt, .. } => self.proposal(tabled, *attempt),
            Body::VoteClosed { number, adopted, ballots, tally } => {
                self.closed_vote(&self.meeting.proposal_id(*number), *adopted, ballots, tally)
            }
            Body::Overridden { seat, task, original } => self.overriding(*seat, *task, original),
            Body::Deadlock { remedy, advice } => {
                add!(
                    self,
                    Deadlock {
                        event_seq: self.seq,
                        turn: self.turn,
                        remedy: remedy.name(),
                        message: advice.message
                    }
                )
            }
            Body::Arbitrated { number, by, message } => {
                if let Some(by) = by {
                    let row = ActionRow::said("arbitrate", None, message);
                    self.action(*by, Phase::Conversation, row);
                }
                self.final_proposal = Some(self.meeting.proposal_id(*number));
            }
            Body::Called { call } => self.call(call),
            Body::Forked { parent } => add!(self, InheritedSource { parent_id: parent }),
            Body::Halted { reason } => add!(self, Halt { error: reason }),
            Body::Ended { reason } => {
                if self.meeting.recommender.is_some() && *reason != EndReason::NoDiscussion {
                    add!(self, Survival {});
                }
                add!(self, End { end_reason: reason.name(), ended_at: at })
            }
            Body::Sealed { seat, attempt, .. } => self.valid_attempt(*seat, *attempt, None),
            Body::Recommended { fault, .. } => self.recommendation(fault.as_ref()),
            Body::PrivateBallot { seat, number, ballot, message } => {
                self.private_ballot(*seat, *number, *ballot, message)
            }
            Body::Questioned { seat, asked, answer, reason } => {
                self.answer(*seat, asked, answer.as_ref(), reason)
            }
            // These are only in `events`, where the views read some of them.
            Body::ChangeOffered { .. }
            | Body::Invited { .. }
            | Body::Refused { .. }
            | Body::Searched { .. }
            | Body::Advised { .. }
            | Body::LimitReached { .. }
            | Body::Noted { .. } => {}
            _ => {}
        }
    }

    /// Records that a seat gave no valid reply, even after its retries.
    fn failure(&mut self, seat: SeatId, phase: Phase, task: TaskKind, reason: &str) {
        let action = match task {
            TaskKind::Rating | TaskKind::Question => return,
            TaskKind::Proposal => return self.set_propose_status("failed", Some(reason)),
            TaskKind::Answer => Some("answer"),
            TaskKind::Invitation => Some("invite"),
            TaskKind::Arbitration => Some("arbitrate"),
            TaskKind::Action => None,
            _ => None,
        };
        self.action(seat, phase, ActionRow { action, error: Some(reason), ..ActionRow::default() })
    }

    fn action(&mut self, seat: SeatId, phase: Phase, row: ActionRow<'_>) {
        let status = match (row.error, row.action) {
            (Some(_), _) => "failed",
            (None, Some("propose")) => "pending",
            (None, _) => "ok",
        };
        add!(
            self,
            Action {
                turn: self.turn,
                event_seq: self.seq,
                phase: phase.name(),
                speaker: self.meeting.name(seat),
                action: row.action,
                target: row.target.map(|target| self.meeting.name(target)),
                status: status,
                message: row.message,
                query: row.query,
                error: row.error
            }
        )
    }

    fn set_propose_status(&mut self, status: &str, error: Option<&str>) {
        add!(self, ProposeStatus { turn: self.turn, status: status, error: error })
    }

    fn rating(&mut self, seat: SeatId, rating: &Rating) {
        let name = (seat != SeatId::JUDGE).then(|| self.meeting.name(seat));
        let source = rating.source.name();
        for (metric, score) in &rating.scores {
            add!(
                self,
                Evaluation {
                    event_seq: self.seq,
                    metric: metric.name(),
                    participant: name,
                    score: score,
                    reason: rating.reason,
                    source: source,
                    model: rating.model
                }
            );
            add!(self, Satisfaction { seat: seat.0, satisfaction: score, rated_by: source });
        }
    }

    /// Only a decision has commitments.
    fn commitment(&mut self, seat: SeatId, commitment: &Commitment) {
        let Matter::Decision(decision) = &self.meeting.matter else { return };
        let labels = |terms: &[Term]| {
            terms.iter().map(|term| decision.label(*term)).collect::<Vec<_>>().join("; ")
        };
        add!(
            self,
            Commitment {
                event_seq: self.seq,
                turn: self.turn,
                speaker: self.meeting.name(seat),
                given: labels(&commitment.given),
                accepts: labels(&commitment.accepts)
            }
        )
    }

    fn overriding(&mut self, seat: SeatId, task: TaskKind, original: &Override<Offer>) {
        let action = original.action.as_ref();
        add!(
            self,
            Override {
                event_seq: self.seq,
                turn: self.turn,
                speaker: self.meeting.name(seat),
                task: task.name(),
                reason: original.breach.name(),
                original_action: action.map(|action| action.kind().name()),
                original_score: action.and_then(|action| action.ballot()?.score()),
                original_message: action.map(|_| &original.message)
            }
        )
    }

    fn call(&mut self, call: &ModelCall) {
        add!(
            self,
            Call {
                seq: self.seq,
                turn: self.turn,
                speaker: self.meeting.name(call.seat),
                model: call.model,
                purpose: call.purpose,
                attempt: call.attempt,
                outcome: call.outcome.name(),
                input_tokens: call.usage.input,
                cached_tokens: call.usage.cached,
                cache_write_tokens: call.usage.cache_write,
                output_tokens: call.usage.output,
                reasoning_tokens: call.usage.reasoning,
                cost: call.cost.and_then(|cost| f64::try_from(cost).ok()),
                latency_ms: call.latency_ms,
                seed: call.prompt.sampling.seed,
                guessed_tokens: call.unreported.map(|guess| guess.tokens),
                guessed_cost: call.unreported.and_then(|guess| f64::try_from(guess.cost).ok()),
                served_model: call.served_model,
                fingerprint: call.fingerprint
            }
        )
    }
}

impl<'a> ActionRow<'a> {
    fn said(action: &'a str, target: Option<SeatId>, message: &'a str) -> Self {
        Self { action: Some(action), target, message: Some(message), ..Self::default() }
    }
}
