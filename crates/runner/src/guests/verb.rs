//! The words that a guest's move can start with.

use tourmeet_core::{ActionKind, Unreadable, names};

/// What a guest's move does: one of a turn's actions, or a reply to one of the other tasks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    /// An action from the table of actions.
    Act(ActionKind),
    /// Answers another participant's question.
    Answer,
    /// Chooses who speaks next.
    Invite,
    /// Picks a proposal in an arbitration.
    Pick,
    /// Rates the result of the meeting.
    Rate,
}

impl Verb {
    /// Its name in [`Cue::actions`](crate::Cue::actions) and [`Move::action`](crate::Move::action).
    pub fn name(self) -> &'static str {
        match self {
            Self::Act(kind) => kind.name(),
            Self::Answer => "answer",
            Self::Invite => "invite",
            Self::Pick => "pick",
            Self::Rate => "rate",
        }
    }
}

impl std::str::FromStr for Verb {
    type Err = Unreadable;

    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        let actions = ActionKind::ALL.iter().copied().map(Self::Act);
        let all: Vec<Self> =
            actions.chain([Self::Answer, Self::Invite, Self::Pick, Self::Rate]).collect();
        let known: Vec<&str> = all.iter().map(|verb| verb.name()).collect();
        Ok(all[names::choose(typed, &known, "an action")?])
    }
}
