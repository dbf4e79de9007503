//! Who is at the table.

use serde::{Deserialize, Serialize};

use crate::{Unreadable, named_enum, names};

/// A place at the table, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SeatId(pub u32);

impl SeatId {
    /// The mediator, who proposes a compromise in a deadlock but has no seat and no vote.
    pub const MEDIATOR: Self = Self(0);
    /// The judge, who rates a transcript afterwards.
    pub const JUDGE: Self = Self(u32::MAX);
    /// A recommender, which gives a plan but has no seat, no vote and no rating.
    pub const RECOMMENDER: Self = Self(u32::MAX - 1);
    /// Whoever cast an anonymous ballot, as the seats are shown it. The log never has this.
    #[doc(hidden)]
    pub const ANONYMOUS: Self = Self(u32::MAX - 2);

    /// Whether this is the seat of a participant who can be named.
    pub fn is_participant(self) -> bool {
        self != Self::MEDIATOR && self < Self::ANONYMOUS
    }

    /// The seat of the participant at `index`, counted from 0.
    pub fn from_index(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    /// The seat's position among the participants, from 0. That of anyone who is no
    /// participant is past the end of any list.
    pub fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }

    /// Every seat at a table of `count`.
    pub fn all(count: usize) -> impl Iterator<Item = Self> + Clone {
        (0..count).map(Self::from_index)
    }
}

named_enum! {
    /// A participant's part in running the meeting.
    #[derive(Default)]
    pub enum Role: "a role" {
        /// The first facilitator chairs under the `facilitating` turn rule, and may arbitrate.
        Facilitator = "facilitator",
        /// An ordinary participant.
        #[default]
        Attendee = "attendee",
    }
}

named_enum! {
    /// What a participant argues from.
    #[derive(Default)]
    pub enum ExplanationStyle: "an explanation style" {
        /// Their own taste.
        Subjective = "subjective",
        /// The differences between two plans.
        Contrastive = "contrastive",
        /// Their taste and the differences together.
        Both = "both",
        /// Whichever suits the moment.
        #[default]
        Auto = "auto",
    }
}

named_enum! {
    /// What decides a seat's actions.
    pub enum AgentKind: "a kind of agent" {
        /// A language model.
        Llm = "llm",
        /// Rules that follow the participant's profile, with no model.
        Rules = "rules",
        /// A model speaks, and the profile checks it.
        Hybrid = "hybrid",
        /// A person, at the terminal or in the web app.
        Human = "human",
        /// Another program, over HTTP or through the library.
        Remote = "remote",
    }
}

impl AgentKind {
    /// Whether such a seat calls a language model.
    pub fn uses_model(self) -> bool {
        matches!(self, Self::Llm | Self::Hybrid)
    }

    /// Whether such a seat needs a profile to act.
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
    /// The name that everyone knows them by.
    pub name: String,
    /// Who they are, in free text.
    pub background: String,
    /// How they tend to behave, in free text.
    pub personality: String,
    /// What they like and dislike, in free text.
    pub preferences: String,
    /// What they want from this meeting, in free text.
    pub personal_goals: String,
    /// What they know that the others may not, in free text.
    pub knowledge: String,
    /// Whether they facilitate.
    pub role: Role,
    /// How they talk, in free text.
    pub speaking_style: String,
    /// What they argue from.
    pub explanation_style: ExplanationStyle,
}

/// A participant as the whole table knows them.
#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    /// The name that everyone knows them by.
    pub name: String,
    /// Whether they facilitate.
    pub role: Role,
    /// How much the others weigh this person's wishes; 1 is usual.
    pub influence: f64,
    /// The most actions in one of this person's turns.
    pub max_steps: u32,
    /// Whether the `search` action is open to them.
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
