//! Who is at the table.

use serde::{Deserialize, Serialize};

use crate::{Unreadable, named_enum, names};

/// A place at the table, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SeatId(pub u32);

impl SeatId {
    /// Proposes a compromise in a deadlock, but has no seat and no vote.
    pub const MEDIATOR: Self = Self(0);
    /// Rates a transcript afterwards.
    pub const JUDGE: Self = Self(u32::MAX);

    pub fn from_index(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    /// The mediator's is past the end of any table.
    pub fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }

    /// Every seat at a table of `count`.
    pub fn all(count: usize) -> impl Iterator<Item = Self> + Clone {
        (0..count).map(Self::from_index)
    }
}

named_enum! {
    /// The first facilitator chairs under the `facilitating` turn rule.
    #[derive(Default)]
    pub enum Role: "a role" {
        Facilitator = "facilitator",
        #[default]
        Attendee = "attendee",
    }
}

named_enum! {
    /// What a participant argues from: own taste, or the differences between two plans.
    #[derive(Default)]
    pub enum ExplanationStyle: "an explanation style" {
        Subjective = "subjective",
        Contrastive = "contrastive",
        Both = "both",
        #[default]
        Auto = "auto",
    }
}

named_enum! {
    /// What decides a seat's actions.
    pub enum AgentKind: "a kind of agent" {
        Llm = "llm",
        Rules = "rules",
        /// A model speaks, and the profile checks it.
        Hybrid = "hybrid",
        Human = "human",
        /// A program outside, over HTTP.
        Remote = "remote",
    }
}

impl AgentKind {
    pub fn uses_model(self) -> bool {
        matches!(self, Self::Llm | Self::Hybrid)
    }

    pub fn uses_rules(self) -> bool {
        matches!(self, Self::Rules | Self::Hybrid)
    }

    /// Whether its replies come from outside this process.
    pub fn is_guest(self) -> bool {
        matches!(self, Self::Human | Self::Remote)
    }
}

/// A participant as only their own seat knows them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Persona {
    pub name: String,
    pub background: String,
    pub personality: String,
    pub preferences: String,
    pub personal_goals: String,
    pub knowledge: String,
    pub role: Role,
    pub speaking_style: String,
    pub explanation_style: ExplanationStyle,
}

/// A participant as the whole table knows them.
#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    pub name: String,
    pub role: Role,
    /// How much the others weigh this person's wishes; 1 is usual.
    pub influence: f64,
    /// The most actions in one of this person's turns.
    pub max_steps: u32,
    pub can_search: bool,
    /// Whether `pass` is always legal, as for someone who has nothing that they could propose.
    pub may_pass: bool,
}

/// The seat of a full name, or of a first name that only one person has.
pub fn find_member<'a>(
    typed: &str,
    members: impl IntoIterator<Item = &'a str>,
) -> Result<SeatId, Unreadable> {
    let members: Vec<&str> = members.into_iter().collect();
    let wanted = names::squash(typed);
    let matching = |part: fn(&str) -> &str| -> Vec<usize> {
        (0..members.len()).filter(|index| names::squash(part(members[*index])) == wanted).collect()
    };
    let mut found = matching(|name| name);
    if found.is_empty() {
        found = matching(|name| name.split_whitespace().next().unwrap_or(name));
    }
    let why = match found.as_slice() {
        [index] => return Ok(SeatId::from_index(*index)),
        [] => format!("is not a participant; {}", names::suggest(typed, &members)),
        _ => format!(
            "is ambiguous between {}; give the full name",
            names::list(found.iter().map(|index| members[*index]))
        ),
    };
    Err(Unreadable::new(typed, why))
}
