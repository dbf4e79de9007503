//! The log of a meeting. Its state is a fold of these events, so their stored form never changes
//! without a new [`EVENT_FORMAT`].

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::chat::ModelCall;
use crate::{
    Action, Advice, AnswerValue, Asked, Ballot, Fault, Findings, Phase, Rating, Remedy, SeatId,
    Speech, Tabled, named_enum,
};

/// The version of the stored form of events.
pub const EVENT_FORMAT: u32 = 1;

/// Something that happened in a meeting.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event<P> {
    /// The turn it belongs to. An invitation belongs to the turn that it leads to.
    pub turn: u32,
    /// What happened.
    #[serde(flatten)]
    pub body: Body<P>,
}

/// The kinds of event, each with its details.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Body<P> {
    /// A participant chose who goes next.
    Invited {
        /// Who was asked to choose.
        by: SeatId,
        /// Who goes next.
        chosen: SeatId,
        /// The phase of the turn that follows.
        phase: Phase,
        /// What was said with the invitation.
        message: String,
        /// Whether `by` failed to choose, so that the turn went to whoever had waited longest.
        fallback: bool,
    },
    /// A seat began a turn.
    TurnStarted {
        /// Whose turn it is.
        seat: SeatId,
        /// Whether it is a turn of conversation or a voter's.
        phase: Phase,
        /// Whether it is the facilitator's turn after an attendee's.
        extra: bool,
    },
    /// A seat took one step of its turn.
    Acted {
        /// Who acted.
        seat: SeatId,
        /// The phase of the turn.
        phase: Phase,
        /// What they did.
        #[serde(flatten)]
        action: Action,
        /// What they said with it.
        #[serde(flatten)]
        speech: Speech,
        /// Whether the other seats are kept from seeing it.
        private: bool,
    },
    /// The results of a search came back.
    Searched {
        /// Who searched.
        seat: SeatId,
        /// What they found.
        #[serde(flatten)]
        findings: Findings,
    },
    /// A participant answered a question, within the asker's turn.
    Answered {
        /// Who answered.
        seat: SeatId,
        /// Who asked.
        asker: SeatId,
        /// The phase of the asker's turn.
        phase: Phase,
        /// The answer.
        #[serde(flatten)]
        speech: Speech,
    },
    /// One reply was invalid.
    Refused {
        /// Who gave it.
        seat: SeatId,
        /// What they had been asked for.
        task: TaskKind,
        /// Which attempt this was, counted from 1.
        attempt: u32,
        /// What was wrong with it.
        fault: Fault,
        /// The plan in the reply, if there was one.
        proposal: Option<P>,
    },
    /// Every attempt at a request was invalid.
    Failed {
        /// Who was asked.
        seat: SeatId,
        /// The phase in which they were asked.
        phase: Phase,
        /// What they were asked for.
        task: TaskKind,
        /// What was wrong with the last attempt.
        reason: String,
    },
    /// A hybrid seat's profile set its model's reply aside. The reply that replaces it follows.
    Overridden {
        /// The hybrid seat.
        seat: SeatId,
        /// What it had been asked for.
        task: TaskKind,
        /// The model's reply, and why it was set aside.
        #[serde(flatten)]
        original: Box<Override<P>>,
    },
    /// The mediator stepped in. A compromise, if it found one, goes to a vote next.
    Deadlock {
        /// What it tried.
        remedy: Remedy,
        /// What it said.
        #[serde(flatten)]
        advice: Advice,
    },
    /// After an agreement, the mediator offered a change to it, which goes to a vote next.
    ChangeOffered {
        /// What it said.
        message: String,
    },
    /// Someone without a seat spoke to everyone.
    Advised {
        /// The adviser's name.
        from: String,
        /// What they said.
        message: String,
    },
    /// The meeting reached a limit, and goes to arbitration instead of ending.
    LimitReached {
        /// Which limit it reached.
        reason: EndReason,
    },
    /// Arbitration picked the final plan.
    Arbitrated {
        /// The number of the proposal that was picked.
        number: u32,
        /// The facilitator who picked it, or none if it was picked for its welfare.
        by: Option<SeatId>,
        /// Why it was picked.
        message: String,
    },
    /// A valid proposal went to a vote.
    VoteOpened {
        /// The proposal, with its number and its proposer.
        tabled: Arc<Tabled<P>>,
        /// Which attempt gave the valid proposal, counted from 1. It is 0 for a plan that an earlier
        /// event has, which was sealed or recommended.
        attempt: u32,
        /// Who is asked to vote.
        voters: Vec<SeatId>,
        /// Whether they all vote at once, without seeing each other's ballots.
        parallel: bool,
    },
    /// A vote was counted.
    VoteClosed {
        /// The number of the proposal.
        number: u32,
        /// Whether it became the current plan.
        adopted: bool,
        /// One ballot for each voter, in the order of their turns.
        ballots: Vec<(SeatId, Ballot)>,
        /// How the voting rule came to its result, in words.
        tally: String,
    },
    /// A request was sent to a model.
    Called {
        /// The request, and what came of it.
        call: Box<ModelCall>,
    },
    /// A seat recorded something that it must remember, since it keeps no state.
    Noted {
        /// Whose note it is.
        seat: SeatId,
        /// What it must remember.
        #[serde(flatten)]
        note: Note,
    },
    /// The events before this one were copied from another meeting.
    Forked {
        /// That meeting's id.
        parent: String,
    },
    /// A provider or an outside rule failed the meeting, which can be resumed.
    Halted {
        /// The error's message.
        reason: String,
    },
    /// The meeting ended. Only ratings and the answers to questions follow.
    Ended {
        /// Why it ended.
        reason: EndReason,
    },
    /// A seat rated its satisfaction or, if it is the judge, the transcript.
    Rated {
        /// Whose rating it is.
        seat: SeatId,
        /// The scores and their reason.
        #[serde(flatten)]
        rating: Rating,
    },
    /// A seat wrote a valid plan before hearing anybody. The others see it once it is put to a vote.
    Sealed {
        /// Who wrote it.
        seat: SeatId,
        /// Which attempt gave it, counted from 1.
        attempt: u32,
        /// The plan.
        proposal: P,
    },
    /// A recommender gave a plan, or failed to. A valid one becomes the current plan next.
    Recommended {
        /// The plan, unless it could not be read.
        proposal: Option<P>,
        /// What is wrong with it, if it is invalid.
        fault: Option<Fault>,
    },
    /// Before a vote, a voter said in private how they would vote. It does not count.
    PrivateBallot {
        /// Who was asked.
        seat: SeatId,
        /// The number of the proposal.
        number: u32,
        /// Their answer, which is an abstention if they gave no valid one.
        ballot: Ballot,
        /// What they said with it.
        message: String,
    },
    /// A seat or the judge was asked one of the researcher's questions.
    Questioned {
        /// Who was asked.
        seat: SeatId,
        /// The question, and the model that it was put to.
        #[serde(flatten)]
        asked: Box<Asked>,
        /// The answer, or none if no valid one came.
        answer: Option<AnswerValue>,
        /// The reason for the answer, or what was wrong with the last attempt.
        reason: String,
    },
}

impl<P: Serialize> Event<P> {
    /// The event as a watcher is given it: with its place in the log, and without a call's prompt.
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
            Self::ChangeOffered { .. } => "change_offered",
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
            Self::Sealed { .. } => "sealed",
            Self::Recommended { .. } => "recommended",
            Self::PrivateBallot { .. } => "private_ballot",
            Self::Questioned { .. } => "questioned",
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
            | Self::Rated { seat, .. }
            | Self::Sealed { seat, .. }
            | Self::PrivateBallot { seat, .. }
            | Self::Questioned { seat, .. } => Some(*seat),
            Self::Recommended { .. } => Some(SeatId::RECOMMENDER),
            Self::VoteOpened { tabled, .. } => Some(tabled.proposer),
            Self::Arbitrated { by, .. } => *by,
            Self::Called { call } => Some(call.seat),
            Self::Deadlock { .. }
            | Self::ChangeOffered { .. }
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
            Self::Refused { .. }
                | Self::Called { .. }
                | Self::Forked { .. }
                | Self::Rated { .. }
                | Self::Questioned { .. }
        )
    }

    /// Whether this is the asking or the answering of one of the researcher's questions.
    #[doc(hidden)]
    pub fn is_about_a_question(&self) -> bool {
        matches!(self, Self::Questioned { .. } | Self::Refused { task: TaskKind::Question, .. })
            || matches!(self, Self::Called { call } if call.purpose == TaskKind::Question.name())
    }
}

/// A model's reply that its seat's profile set aside.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Override<P> {
    /// Why the reply was set aside.
    pub breach: Breach,
    /// The model's action, if it was asked for one.
    pub action: Option<Action>,
    /// The words that went with the action.
    pub message: String,
    /// The model's proposal, if it was asked for one.
    pub proposal: Option<P>,
    /// What was wrong with that proposal, if it was invalid.
    pub fault: Option<Fault>,
    /// What is said aloud with a replaced proposal, since the group has already heard the model
    /// announce another.
    pub correction: String,
}

named_enum! {
    /// Why a profile does not allow a reply.
    pub enum Breach: "a reason to override" {
        /// It approved or proposed something that the profile vetoes.
        Veto = "veto",
        /// It approved or proposed something worth less than the profile would settle for.
        BelowThreshold = "below_threshold",
        /// A proposal was still invalid after the retries.
        Invalid = "invalid",
    }
}

/// What a seat must remember between two calls.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "note", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Note {
    /// The server found a prompt too long.
    Overflowed {
        /// The prompt's estimated tokens.
        tokens: u32,
        /// The model that it was too long for.
        model: String,
        /// The seat's context length at the time.
        context_length: u32,
    },
    /// The seat replaced its older turns with a summary.
    Summarised {
        /// The text that stands for those turns.
        summary: String,
        /// The first turn that the summary does not stand for.
        before_turn: u32,
        /// False if the model failed to write a summary. The text is then the previous summary, and
        /// the turns since that one are left out.
        complete: bool,
        /// Under the shared layout, the context length of the seats that share it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        shared_at: Option<u32>,
    },
    /// An attempt at a summary could not be used.
    SummaryRefused,
    /// The model for in-turn steps has left a step to the seat's own model.
    Deferred {
        /// The number of actions that had been taken in the turn.
        step: u32,
    },
    /// The planner laid out a day from the places that the seat named. The seat sees that day next,
    /// and proposes it or names others.
    LaidOut {
        /// The places that it named, with the most wanted first.
        wanted: Vec<String>,
        /// Those that are not in the day.
        left_out: Vec<String>,
        /// Which attempt at the proposal this belongs to, counted from 1.
        attempt: u32,
    },
}

named_enum! {
    /// What a seat was asked for.
    pub enum TaskKind: "a task" {
        /// The next step of its turn.
        Action = "action",
        /// The proposal that it announced.
        Proposal = "proposal",
        /// An answer to another seat's question.
        Answer = "answer",
        /// A choice of who goes next.
        Invitation = "invitation",
        /// A choice of the final plan.
        Arbitration = "arbitration",
        /// A rating, after the end.
        Rating = "rating",
        /// An answer to one of the researcher's questions.
        Question = "question",
    }
}

named_enum! {
    /// Why a meeting ended.
    pub enum EndReason: "an end reason" {
        /// Everyone said `satisfied` in a row or, under `end_on_adoption`, accepted the same
        /// proposal.
        Consensus = "consensus",
        /// Under `end_on_adoption`, a proposal was adopted without everyone's acceptance.
        Adopted = "adopted",
        /// It reached its limit on turns.
        MaxTurns = "max_turns",
        /// It reached its limit on rounds.
        MaxRounds = "max_rounds",
        /// It reached its limit on running time.
        TimeLimit = "time_limit",
        /// There were twice as many passes and failed turns in a row as there are participants.
        Stalled = "stalled",
        /// It reached a limit, and arbitration picked the final plan.
        Arbitrated = "arbitrated",
        /// Whoever was running it ended it for good.
        Stopped = "stopped",
        /// It was a baseline or a recommendation, in which nobody talks.
        NoDiscussion = "no_discussion",
    }
}
