//! What a participant can do and say.

use serde::{Deserialize, Serialize};

use crate::{SeatId, Term, named_enum};

named_enum! {
    pub enum Phase: "a phase" {
        Conversation = "conversation",
        Voting = "voting",
    }
}

named_enum! {
    /// An [`Action`] without its details.
    pub enum ActionKind: "an action" {
        Search = "search",
        Ask = "ask",
        Reflect = "reflect",
        Propose = "propose",
        Satisfied = "satisfied",
        Pass = "pass",
        Accept = "accept",
        Reject = "reject",
        Score = "score",
    }
}

impl ActionKind {
    pub fn ends_turn(self) -> bool {
        !matches!(self, Self::Search | Self::Ask | Self::Reflect)
    }
}

/// One step of a turn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    Search { query: String },
    Ask { target: SeatId },
    Reflect,
    Propose,
    Satisfied,
    Pass,
    Accept,
    Reject,
    Score { score: u8 },
}

impl Action {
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
            _ => None,
        }
    }
}

/// One person's vote. A voter who gave no valid reply abstains.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ballot {
    Accept,
    Reject,
    Score(u8),
    Abstain,
}

impl Ballot {
    /// The least score that the rubric gives a plan which meets one's main goal.
    pub const APPROVING: u8 = 7;

    pub fn name(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Reject => "reject",
            Self::Score(_) => "score",
            Self::Abstain => "abstain",
        }
    }

    pub fn score(self) -> Option<u8> {
        match self {
            Self::Score(score) => Some(score),
            _ => None,
        }
    }
}

/// Words said to the table.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Speech {
    pub message: String,
    /// What the message asks for, in a form that rule-based listeners can use. It holds nothing
    /// that the message does not say.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wishes: Vec<Wish>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commitment: Option<Commitment>,
}

/// "If `given`, I accept `accepts`."
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Commitment {
    pub given: Vec<Term>,
    pub accepts: Vec<Term>,
}

impl<T: Into<String>> From<T> for Speech {
    fn from(message: T) -> Self {
        Self { message: message.into(), wishes: Vec::new(), commitment: None }
    }
}

/// A direction in which a speaker wants proposals to move. A name is of a place or of a tag.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wish {
    Include(String),
    Drop(String),
    /// A veto.
    Never(String),
    Cheaper,
    Gentler,
    /// This option is the speaker's favourite for its issue.
    Favours(Term),
    /// How much worse than their favourite this option is, from 0 (hardly) to 4 (far).
    Minds(Term, u8),
    /// Nothing else in the proposal is worse for them than this, on the same scale.
    MindsNoMoreThan(u8),
    /// A veto.
    RulesOut(Term),
}
