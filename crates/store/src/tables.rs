//! What each event adds to the analysts' tables.

use tourmeet_core::chat::ModelCall;
use tourmeet_core::{
    Action, Body, Commitment, Event, Override, Phase, Rating, SeatId, TaskKind, Term,
};
use tourmeet_subject::{Matter, Offer};

use crate::NewMeeting;
use crate::rows::Rows;

/// Adds a row whose first cell is the meeting's id.
macro_rules! add {
    ($tables:expr, $statement:ident $(, $value:expr)* $(,)?) => {
        crate::rows::row!($tables.rows, $statement, $tables.meeting.meeting_id $(, $value)*)
    };
}

mod proposals;

pub(crate) struct Tables<'a> {
    pub rows: Rows,
    meeting: &'a NewMeeting,
    /// Of the event at hand.
    seq: u32,
    turn: u32,
    /// What the events so far have changed in `meetings`.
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
        add!(self, Progress, elapsed_ms, self.turns, self.final_proposal);
        self.rows
    }

    pub(crate) fn record(&mut self, seq: u32, event: &Event<Offer>, at: &str) {
        (self.seq, self.turn) = (seq, event.turn);
        match &event.body {
            Body::TurnStarted { .. } => self.turns = Some(self.turn),
            Body::Acted { seat, phase, action, speech, .. } => {
                let mut row = ActionRow::said(action.kind().name(), None, &speech.message);
                match action {
                    Action::Ask { target } => row.target = Some(*target),
                    Action::Search { query } => row.query = Some(query),
                    _ => {}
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
            Body::Failed { task: TaskKind::Rating, .. } => {}
            Body::Failed { seat, phase, task, reason } => {
                let action = match task {
                    TaskKind::Proposal => {
                        return self.settle_proposal("failed", Some(reason));
                    }
                    TaskKind::Answer => Some("answer"),
                    TaskKind::Invitation => Some("invite"),
                    TaskKind::Arbitration => Some("arbitrate"),
                    _ => None,
                };
                let row = ActionRow { action, error: Some(reason), ..ActionRow::default() };
                self.action(*seat, *phase, row)
            }
            Body::Refused { seat, task: TaskKind::Proposal, attempt, fault, .. } => {
                self.refused_proposal(*seat, *attempt, fault)
            }
            Body::VoteOpened { tabled, attempt, .. } => self.proposal(tabled, *attempt),
            Body::VoteClosed { number, adopted, ballots, tally } => {
                self.result(&self.meeting.proposal_id(*number), *adopted, ballots, tally)
            }
            Body::Overridden { seat, task, original } => self.overriding(*seat, *task, original),
            Body::Deadlock { remedy, advice } => {
                add!(self, Deadlock, self.seq, self.turn, remedy.name(), &advice.message)
            }
            Body::Arbitrated { number, by, message } => {
                if let Some(by) = by {
                    self.action(
                        *by,
                        Phase::Conversation,
                        ActionRow::said("arbitrate", None, message),
                    );
                }
                self.final_proposal = Some(self.meeting.proposal_id(*number));
            }
            Body::Called { call } => self.call(call),
            Body::Forked { parent } => add!(self, InheritedSource, parent),
            Body::Halted { reason } => add!(self, Halt, reason),
            Body::Ended { reason } => add!(self, End, reason.name(), at),
            _ => {}
        }
    }

    fn action(&mut self, seat: SeatId, phase: Phase, row: ActionRow<'_>) {
        let status = match (row.error, row.action) {
            (Some(_), _) => "failed",
            (None, Some("propose")) => "pending",
            (None, _) => "ok",
        };
        add!(
            self,
            Action,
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

    fn settle_proposal(&mut self, status: &str, error: Option<&str>) {
        add!(self, Settlement, self.turn, status, error,)
    }

    fn rating(&mut self, seat: SeatId, rating: &Rating) {
        let (name, source) =
            ((seat != SeatId::JUDGE).then(|| self.meeting.name(seat)), rating.source.name());
        for (metric, score) in &rating.scores {
            add!(
                self,
                Evaluation,
                self.seq,
                metric.name(),
                name,
                score,
                &rating.reason,
                source,
                &rating.model
            );
            add!(self, Satisfaction, seat.0, score, source);
        }
    }

    fn commitment(&mut self, seat: SeatId, commitment: &Commitment) {
        let Matter::Decision(decision) = &self.meeting.matter else { return };
        let labels = |terms: &[Term]| {
            terms.iter().map(|term| decision.label(*term)).collect::<Vec<_>>().join("; ")
        };
        add!(
            self,
            Commitment,
            self.seq,
            self.turn,
            self.meeting.name(seat),
            labels(&commitment.given),
            labels(&commitment.accepts),
        )
    }

    fn overriding(&mut self, seat: SeatId, task: TaskKind, original: &Override<Offer>) {
        let action = original.action.as_ref();
        add!(
            self,
            Override,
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

    fn call(&mut self, call: &ModelCall) {
        add!(
            self,
            Call,
            self.seq,
            self.turn,
            self.meeting.name(call.seat),
            &call.model,
            &call.purpose,
            call.attempt,
            call.outcome.name(),
            call.usage.input,
            call.usage.cached,
            call.usage.cache_write,
            call.usage.output,
            call.usage.reasoning,
            call.cost.and_then(|cost| f64::try_from(cost).ok()),
            call.latency_ms,
            call.prompt.sampling.seed,
            call.unreported.map(|guess| guess.tokens),
            call.unreported.and_then(|guess| f64::try_from(guess.cost).ok()),
            &call.served_model,
            &call.fingerprint,
        )
    }
}

impl<'a> ActionRow<'a> {
    fn said(action: &'a str, target: Option<SeatId>, message: &'a str) -> Self {
        Self { action: Some(action), target, message: Some(message), ..Self::default() }
    }
}
