//! The log of a meeting. Its state is a fold of these events, so their stored form never changes
//! without a new [`EVENT_FORMAT`].

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::chat::ModelCall;
use crate::{
    Action, Advice, Ballot, Findings, Phase, Proposal, Rating, Remedy, SeatId, Speech, Tabled,
    Violation, named_enum,
};

/// The version of the stored form of events.
pub const EVENT_FORMAT: u32 = 1;

/// Something that happened in a meeting.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event<P> {
    /// The turn it belongs to. An invitation belongs to the turn that it leads to.
    pub turn: u32,
    #[serde(flatten)]
    pub body: Body<P>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Body<P> {
    /// With `fallback`, `by` failed to choose and the longest wait decided.
    Invited {
        by: SeatId,
        chosen: SeatId,
        phase: Phase,
        message: String,
        fallback: bool,
    },
    /// An `extra` turn is the facilitator's, after an attendee's.
    TurnStarted {
        seat: SeatId,
        phase: Phase,
        extra: bool,
    },
    /// A `private` action is seen by its own seat alone.
    Acted {
        seat: SeatId,
        phase: Phase,
        #[serde(flatten)]
        action: Action,
        #[serde(flatten)]
        speech: Speech,
        private: bool,
    },
    Searched {
        seat: SeatId,
        #[serde(flatten)]
        findings: Findings,
    },
    Answered {
        seat: SeatId,
        asker: SeatId,
        phase: Phase,
        #[serde(flatten)]
        speech: Speech,
    },
    /// One reply was invalid. `proposal` is the plan in it, if there was one.
    Refused {
        seat: SeatId,
        task: TaskKind,
        attempt: u32,
        fault: Fault,
        proposal: Option<P>,
    },
    /// Every attempt was invalid; `reason` is what was wrong with the last.
    Failed {
        seat: SeatId,
        phase: Phase,
        task: TaskKind,
        reason: String,
    },
    /// A hybrid seat's profile has set its model's reply aside. What stands in its place follows.
    Overridden {
        seat: SeatId,
        task: TaskKind,
        #[serde(flatten)]
        original: Box<Override<P>>,
    },
    /// The mediator steps in. A compromise, if it found one, goes to a vote next.
    Deadlock {
        remedy: Remedy,
        #[serde(flatten)]
        advice: Advice,
    },
    /// Words from someone without a seat, which everyone sees.
    Advised {
        from: String,
        message: String,
    },
    /// The meeting would end here, were it not to go to arbitration.
    LimitReached {
        reason: EndReason,
    },
    /// `by` is the facilitator who picked proposal `number`; none if its welfare did.
    Arbitrated {
        number: u32,
        by: Option<SeatId>,
        message: String,
    },
    /// `attempt` is the one that gave a valid proposal.
    VoteOpened {
        tabled: Arc<Tabled<P>>,
        attempt: u32,
        voters: Vec<SeatId>,
        parallel: bool,
    },
    /// `tally` says in words how the rule came to its result.
    VoteClosed {
        number: u32,
        adopted: bool,
        ballots: Vec<(SeatId, Ballot)>,
        tally: String,
    },
    Called {
        call: Box<ModelCall>,
    },
    /// Something that a seat must remember.
    Noted {
        seat: SeatId,
        #[serde(flatten)]
        note: Note,
    },
    /// What comes before this was copied from the meeting `parent`.
    Forked {
        parent: String,
    },
    /// A provider failed the meeting, which can be resumed.
    Halted {
        reason: String,
    },
    Ended {
        reason: EndReason,
    },
    /// Of one seat's satisfaction or, if the seat is the judge, of the transcript.
    Rated {
        seat: SeatId,
        #[serde(flatten)]
        rating: Rating,
    },
}

impl<P: Serialize> Event<P> {
    /// As a watcher is given it: with its place in the log, and without a call's prompt.
    #[doc(hidden)]
    pub fn for_watchers(&self, seq: usize) -> serde_json::Value {
        let mut shown = serde_json::json!(self);
        shown["seq"] = seq.into();
        if let Some(call) = shown.get_mut("call").and_then(|call| call.as_object_mut()) {
            call.remove("prompt");
        }
        shown
    }
}

impl<P> Body<P> {
    /// The `kind` under which this is stored.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Invited { .. } => "invited",
            Self::TurnStarted { .. } => "turn_started",
            Self::Acted { .. } => "acted",
            Self::Searched { .. } => "searched",
            Self::Answered { .. } => "answered",
            Self::Refused { .. } => "refused",
            Self::Failed { .. } => "failed",
            Self::Overridden { .. } => "overridden",
            Self::Deadlock { .. } => "deadlock",
            Self::Advised { .. } => "advised",
            Self::LimitReached { .. } => "limit_reached",
            Self::Arbitrated { .. } => "arbitrated",
            Self::VoteOpened { .. } => "vote_opened",
            Self::VoteClosed { .. } => "vote_closed",
            Self::Called { .. } => "called",
            Self::Noted { .. } => "noted",
            Self::Forked { .. } => "forked",
            Self::Halted { .. } => "halted",
            Self::Ended { .. } => "ended",
            Self::Rated { .. } => "rated",
        }
    }

    /// The seat whose doing this is.
    pub fn actor(&self) -> Option<SeatId> {
        match self {
            Self::Invited { by: seat, .. }
            | Self::TurnStarted { seat, .. }
            | Self::Acted { seat, .. }
            | Self::Searched { seat, .. }
            | Self::Answered { seat, .. }
            | Self::Refused { seat, .. }
            | Self::Failed { seat, .. }
            | Self::Overridden { seat, .. }
            | Self::Noted { seat, .. }
            | Self::Rated { seat, .. } => Some(*seat),
            Self::VoteOpened { tabled, .. } => Some(tabled.proposer),
            Self::Arbitrated { by, .. } => *by,
            Self::Called { call } => Some(call.seat),
            Self::Deadlock { .. }
            | Self::Advised { .. }
            | Self::LimitReached { .. }
            | Self::VoteClosed { .. }
            | Self::Forked { .. }
            | Self::Halted { .. }
            | Self::Ended { .. } => None,
        }
    }

    /// Whether this is kept for the record alone, and has no part in the discussion.
    #[doc(hidden)]
    pub fn is_bookkeeping(&self) -> bool {
        matches!(
            self,
            Self::Refused { .. } | Self::Called { .. } | Self::Forked { .. } | Self::Rated { .. }
        )
    }
}

/// What a model gave, and why it does not stand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Override<P> {
    pub breach: Breach,
    /// The model's action and its words.
    pub action: Option<Action>,
    pub message: String,
    /// The model's proposal.
    pub proposal: Option<P>,
    /// What was wrong with that, if it was invalid.
    pub fault: Option<Fault>,
    /// Said aloud with a replaced proposal, whose announcement has already been heard.
    pub correction: String,
}

named_enum! {
    pub enum Breach: "a reason to override" {
        Veto = "veto",
        BelowThreshold = "below_threshold",
        /// A proposal was still invalid after the retries.
        Invalid = "invalid",
    }
}

/// What a seat learnt about its own context.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "note", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Note {
    /// The server found a prompt of this many estimated tokens too long for `model`, when the
    /// seat's context was set to `context_length`.
    Overflowed { tokens: u32, model: String, context_length: u32 },
    /// `summary` stands for all turns before `before_turn`. If it is not `complete`, the model
    /// failed to write one: it is the summary before, and the turns since that are left out.
    Summarised {
        summary: String,
        before_turn: u32,
        complete: bool,
        /// Under the shared layout, the context length of the seats that share it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        shared_at: Option<u32>,
    },
    /// A try at a summary was no good.
    SummaryRefused,
    /// The model for in-turn steps has left this step to the seat's own model.
    Deferred { step: u32 },
}

named_enum! {
    /// What a seat was asked for.
    pub enum TaskKind: "a task" {
        Action = "action",
        Proposal = "proposal",
        Answer = "answer",
        Invitation = "invitation",
        Arbitration = "arbitration",
        Rating = "rating",
    }
}

named_enum! {
    pub enum EndReason: "an end reason" {
        Consensus = "consensus",
        Adopted = "adopted",
        MaxTurns = "max_turns",
        MaxRounds = "max_rounds",
        TimeLimit = "time_limit",
        Stalled = "stalled",
        Arbitrated = "arbitrated",
        /// By whoever was running it.
        Stopped = "stopped",
    }
}

named_enum! {
    /// The kinds of invalid reply.
    pub enum Cause: "a cause" {
        Malformed = "malformed",
        CutOff = "cut_off",
        Declined = "declined",
        IllegalAction = "illegal_action",
        Constraint = "constraint",
        SamePlan = "same_plan",
    }
}

/// Why a reply was invalid, in words that its author can act on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub cause: Cause,
    pub message: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub violations: Vec<Violation>,
}

/// A model that is told of a dozen faults alike copies them back. All are kept in the log.
const MOST_TOLD_OF_A_KIND: usize = 3;

impl Fault {
    /// Why a proposal may not go to a vote, if it may not.
    pub fn of_proposal<P: Proposal>(
        proposal: &P,
        current: Option<&P>,
        constraints: &P::Constraints,
    ) -> Option<Self> {
        let violations = proposal.violations(constraints);
        if violations.is_empty() {
            let again = || {
                Self::new(
                    Cause::SamePlan,
                    "That is the current plan again. Change something in it.",
                )
            };
            return current
                .is_some_and(|current| proposal.same_as(current, constraints))
                .then(again);
        }
        let alike = violations.chunk_by(|a, b| a.code == b.code);
        let told = alike.flat_map(|alike| alike.iter().take(MOST_TOLD_OF_A_KIND));
        let message =
            told.map(|violation| violation.message.as_str()).collect::<Vec<_>>().join(" ");
        Some(Self { cause: Cause::Constraint, message, violations })
    }

    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), violations: Vec::new() }
    }
}
