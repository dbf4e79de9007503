//! What a participant can do and say.

use serde::{Deserialize, Serialize};

use crate::{SeatId, Term, named_enum};

named_enum! {
    /// Which part of a meeting a turn belongs to.
    pub enum Phase: "a phase" {
        /// The participants talk, and may make a proposal.
        Conversation = "conversation",
        /// The voters respond to one proposal.
        Voting = "voting",
    }
}

named_enum! {
    /// An [`Action`] without its details.
    pub enum ActionKind: "an action" {
        /// See [`Action::Search`].
        Search = "search",
        /// See [`Action::Ask`].
        Ask = "ask",
        /// See [`Action::Reflect`].
        Reflect = "reflect",
        /// See [`Action::Propose`].
        Propose = "propose",
        /// See [`Action::Satisfied`].
        Satisfied = "satisfied",
        /// See [`Action::Pass`].
        Pass = "pass",
        /// See [`Action::Accept`].
        Accept = "accept",
        /// See [`Action::Reject`].
        Reject = "reject",
        /// See [`Action::Score`].
        Score = "score",
    }
}

/// What an action needs besides its message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    /// The name of another participant.
    Target,
    /// The words to search for.
    Query,
    /// A whole number from 1 to 10.
    Score,
}

impl Argument {
    /// Every argument, in the order in which a model's reply gives them.
    pub const ALL: [Self; 3] = [Self::Target, Self::Query, Self::Score];

    /// Its key in a model's reply and in a guest's move.
    pub fn key(self) -> &'static str {
        match self {
            Self::Target => "target",
            Self::Query => "query",
            Self::Score => "score",
        }
    }
}

/// Where [`ActionKind::with_argument`] gets an argument: a model's reply, or a guest's move.
pub trait ArgumentSource {
    /// Why an argument could not be read.
    type Error;

    /// The participant who is asked.
    fn target(&self) -> Result<SeatId, Self::Error>;
    /// The words to search for.
    fn query(&self) -> Result<String, Self::Error>;
    /// The score. The engine checks its range.
    fn score(&self) -> Result<u8, Self::Error>;
}

/// One row of the table of actions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ActionSpec {
    /// The only phase in which it can be legal, or none if it can be legal in both.
    pub phase: Option<Phase>,
    /// What it needs besides its message.
    pub argument: Option<Argument>,
    /// Whether the turn is over once it is taken.
    pub ends_turn: bool,
}

impl ActionKind {
    /// The table of actions. The engine, schemas, parsers and the terminal all read it.
    #[doc(hidden)]
    pub fn spec(self) -> ActionSpec {
        let (phase, argument, ends_turn) = match self {
            Self::Search => (None, Some(Argument::Query), false),
            Self::Ask => (None, Some(Argument::Target), false),
            Self::Reflect => (None, None, false),
            Self::Propose | Self::Satisfied | Self::Pass => (Some(Phase::Conversation), None, true),
            Self::Accept | Self::Reject => (Some(Phase::Voting), None, true),
            Self::Score => (Some(Phase::Voting), Some(Argument::Score), true),
        };
        ActionSpec { phase, argument, ends_turn }
    }

    /// Whether the turn is over once this action is taken.
    pub fn ends_turn(self) -> bool {
        self.spec().ends_turn
    }

    /// The action of this kind, with its argument from `source` if it has one.
    #[doc(hidden)]
    pub fn with_argument<S: ArgumentSource>(self, source: &S) -> Result<Action, S::Error> {
        Ok(match self {
            Self::Search => Action::Search { query: source.query()? },
            Self::Ask => Action::Ask { target: source.target()? },
            Self::Reflect => Action::Reflect,
            Self::Propose => Action::Propose,
            Self::Satisfied => Action::Satisfied,
            Self::Pass => Action::Pass,
            Self::Accept => Action::Accept,
            Self::Reject => Action::Reject,
            Self::Score => Action::Score { score: source.score()? },
        })
    }
}

/// One step of a turn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Looks something up. Only the seat that searched sees the results.
    Search {
        /// The words to search for.
        query: String,
    },
    /// Puts the message to another participant, who answers within this turn.
    Ask {
        /// The participant who is asked.
        target: SeatId,
    },
    /// Thinks aloud or, under `private_reflection`, to oneself.
    Reflect,
    /// Announces a proposal, which the seat is then asked to give.
    Propose,
    /// Says that the current plan will do. The meeting ends when everyone has said so in a row.
    Satisfied,
    /// Gives up the turn.
    Pass,
    /// Votes for the proposal.
    Accept,
    /// Votes against the proposal.
    Reject,
    /// Votes under a rule that uses scores.
    Score {
        /// A whole number from 1 to 10, where more is better.
        score: u8,
    },
}

impl Action {
    /// Which action this is, without its argument.
    pub fn kind(&self) -> ActionKind {
        match self {
            Self::Search { .. } => ActionKind::Search,
            Self::Ask { .. } => ActionKind::Ask,
            Self::Reflect => ActionKind::Reflect,
            Self::Propose => ActionKind::Propose,
            Self::Satisfied => ActionKind::Satisfied,
            Self::Pass => ActionKind::Pass,
            Self::Accept => ActionKind::Accept,
            Self::Reject => ActionKind::Reject,
            Self::Score { .. } => ActionKind::Score,
        }
    }

    /// The ballot that this action casts, if it is one.
    pub fn ballot(&self) -> Option<Ballot> {
        match self {
            Self::Accept => Some(Ballot::Accept),
            Self::Reject => Some(Ballot::Reject),
            Self::Score { score } => Some(Ballot::Score(*score)),
            Self::Search { .. }
            | Self::Ask { .. }
            | Self::Reflect
            | Self::Propose
            | Self::Satisfied
            | Self::Pass => None,
        }
    }
}

/// One person's vote. A voter who gave no valid reply abstains.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ballot {
    /// A vote for the proposal.
    Accept,
    /// A vote against the proposal.
    Reject,
    /// A whole number from 1 to 10, where more is better.
    Score(u8),
    /// The voter gave no valid reply.
    Abstain,
}

impl Ballot {
    /// The lowest score that counts as approval. The prompts' rubric gives it to a plan that meets
    /// one's main goal.
    pub const APPROVING: u8 = 7;

    /// The name used in SQL. Every score has the same one.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Reject => "reject",
            Self::Score(_) => "score",
            Self::Abstain => "abstain",
        }
    }

    /// The score, if this ballot is one.
    pub fn score(self) -> Option<u8> {
        match self {
            Self::Score(score) => Some(score),
            Self::Accept | Self::Reject | Self::Abstain => None,
        }
    }
}

/// What a participant says with an action or an answer.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Speech {
    /// The words themselves.
    pub message: String,
    /// What the message asks for, in a form that rule-based listeners can use. It holds nothing
    /// that the message does not say.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wishes: Vec<Wish>,
    /// A conditional promise that the message makes, in a form that rule-based listeners can use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commitment: Option<Commitment>,
    /// Whether a person ended their turn with these words. That is logged as `pass`, but it is no
    /// sign that the meeting has stalled.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_remark: bool,
}

/// A promise to accept some options in return for others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Commitment {
    /// The options that the speaker asks for.
    pub given: Vec<Term>,
    /// The options that the speaker would then accept.
    pub accepts: Vec<Term>,
}

impl<T: Into<String>> From<T> for Speech {
    fn from(message: T) -> Self {
        Self { message: message.into(), wishes: Vec::new(), commitment: None, is_remark: false }
    }
}

/// A direction in which a speaker wants proposals to move. Each name is that of a place or a tag.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wish {
    /// The tour should have this.
    Include(String),
    /// The tour would be better without this.
    Drop(String),
    /// The speaker vetoes any tour that has this.
    Never(String),
    /// The tour should cost less.
    Cheaper,
    /// The tour should be less tiring.
    Gentler,
    /// This option is the speaker's favourite for its issue.
    Favours(Term),
    /// How much worse than their favourite this option is, from 0 (hardly) to 4 (far).
    Minds(Term, u8),
    /// Nothing else in the proposal is worse for them than this, on the same scale.
    MindsNoMoreThan(u8),
    /// The speaker vetoes this option.
    RulesOut(Term),
}
