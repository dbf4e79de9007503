//! The settings that govern a meeting.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tourmeet_core::named_enum;

/// A scenario's choice of a turn rule or a voting rule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RuleChoice {
    /// The name of a built-in rule, or of one that the program has registered.
    pub name: String,
    /// The rule's options as text. Each rule reads and validates its own.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, String>,
    /// Present only for an outside rule, once the protocol has been validated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outside: Option<Declaration>,
}

/// What an outside rule said of itself when it was registered.
///
/// It is stored with a meeting's scenario, so that a program without the rule can still rebuild the
/// prompts and tell which ballots were legal. A turn rule declares nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Declaration {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) description: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) uses_scores: bool,
}

impl From<&str> for RuleChoice {
    fn from(name: &str) -> Self {
        Self { name: name.into(), options: BTreeMap::new(), outside: None }
    }
}

named_enum! {
    /// What settles a meeting that reaches its limit.
    pub enum Arbitration: "a kind of arbitration" {
        /// The proposal with the best welfare wins, among those that nobody vetoes.
        Welfare = "welfare",
        /// The facilitator picks one of the proposals that nobody vetoes.
        Facilitator = "facilitator",
    }
}

named_enum! {
    /// How a group comes to its plan. All but the first are baselines, in which nobody talks.
    #[derive(Default)]
    pub enum Procedure: "a procedure" {
        /// People talk, propose and vote.
        #[default]
        Discussion = "discussion",
        /// Each writes one plan, all score every plan, and the highest mean score wins.
        VoteOnly = "vote_only",
        /// One person, drawn from the seed, writes the plan.
        Dictator = "dictator",
        /// The plan is the one with the greatest welfare, by the profiles.
        Optimum = "optimum",
    }
}

named_enum! {
    /// What the seats are not told about each other.
    #[derive(Default)]
    pub enum Anonymity: "a kind of anonymity" {
        /// Nothing is hidden.
        #[default]
        None = "none",
        /// Who voted how.
        Ballots = "ballots",
        /// That, and everyone's name.
        Speakers = "speakers",
    }
}

named_enum! {
    /// What a group does with a recommender's plan.
    #[derive(Default)]
    pub enum Recommendation: "a use of a recommendation" {
        /// Each person rates it, and nobody talks.
        #[default]
        Rate = "rate",
        /// It is the current plan when the discussion opens.
        Discuss = "discuss",
    }
}

/// A scenario's JSON is hashed into ids, so a setting that the first release lacked is left out of
/// it while it has its default.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A meeting's settings, before they are validated. The defaults are those of a tour.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Protocol {
    /// Decides who speaks next in conversation.
    pub turn_rule: RuleChoice,
    /// Decides who votes next.
    pub vote_turn_rule: RuleChoice,
    /// Decides whether a proposal is adopted.
    pub voting_rule: RuleChoice,
    /// Whether everyone speaks once before anyone speaks again.
    pub balanced_turns: bool,
    /// Whether anyone may pass a conversation turn.
    pub volunteer_mode: bool,
    /// Whether a reflection is hidden from the other seats.
    pub private_reflection: bool,
    /// Whether the first adoption ends the meeting.
    pub end_on_adoption: bool,
    /// How many more attempts a seat gets after an invalid reply.
    pub max_retries: u32,
    /// The limit on turns, voters' turns included.
    pub max_turns: Option<u32>,
    /// The limit on rounds. A round is one cycle of conversation turns.
    pub max_rounds: Option<u32>,
    /// The limit on running time, in seconds.
    pub time_limit: Option<u32>,
    /// Whether the mediator steps in when rejected proposals keep coming back.
    pub deadlock_detection: bool,
    /// How many near copies in a row make a deadlock.
    pub deadlock_window: u32,
    /// What settles the meeting at a limit. With none, it simply ends there.
    pub arbitration: Option<Arbitration>,
    /// How the group comes to its plan.
    #[serde(skip_serializing_if = "is_default")]
    pub procedure: Procedure,
    /// Whether everyone writes a first plan before hearing anybody.
    #[serde(skip_serializing_if = "is_default")]
    pub independent_openings: bool,
    /// What the seats are not told about each other.
    #[serde(skip_serializing_if = "is_default")]
    pub anonymous: Anonymity,
    /// Whether each voter also answers in private before a vote.
    #[serde(skip_serializing_if = "is_default")]
    pub private_ballots_first: bool,
    /// What is done with the recommender's plan, or none if there is no recommender.
    #[serde(skip_serializing_if = "is_default")]
    pub recommendation: Option<Recommendation>,
    /// Whether the mediator offers changes once there is an agreement.
    #[serde(skip_serializing_if = "is_default")]
    pub improve_agreement: bool,
}

impl Default for Protocol {
    fn default() -> Self {
        Self {
            turn_rule: "round_robin".into(),
            vote_turn_rule: "round_robin".into(),
            voting_rule: "majority".into(),
            balanced_turns: true,
            volunteer_mode: false,
            private_reflection: false,
            end_on_adoption: false,
            max_retries: 3,
            max_turns: Some(100),
            max_rounds: None,
            time_limit: None,
            deadlock_detection: false,
            deadlock_window: 3,
            arbitration: None,
            procedure: Procedure::Discussion,
            independent_openings: false,
            anonymous: Anonymity::None,
            private_ballots_first: false,
            recommendation: None,
            improve_agreement: false,
        }
    }
}

impl Protocol {
    /// The defaults of a household decision, which ends at the first unanimous vote.
    pub fn for_decision() -> Self {
        Self {
            vote_turn_rule: "parallel".into(),
            voting_rule: "unanimous".into(),
            end_on_adoption: true,
            max_turns: None,
            max_rounds: Some(20),
            ..Self::default()
        }
    }

    /// Whether anybody talks.
    pub fn has_discussion(&self) -> bool {
        self.procedure == Procedure::Discussion && self.recommendation != Some(Recommendation::Rate)
    }

    /// Whether a plan comes from outside the group.
    pub fn has_recommender(&self) -> bool {
        self.procedure == Procedure::Optimum || self.recommendation.is_some()
    }

    /// Whether a ballot is kept from the other seats.
    pub fn has_secret_ballots(&self) -> bool {
        self.anonymous != Anonymity::None || self.procedure == Procedure::VoteOnly
    }

    /// Whether each voter hears the ballots of those before them.
    pub fn votes_in_turn(&self) -> bool {
        !self.has_secret_ballots() && self.vote_turn_rule.name != "parallel"
    }
}

/// A setting that is invalid.
#[derive(Debug, Clone, PartialEq)]
pub struct SettingProblem {
    /// The setting's key in a scenario file.
    pub key: String,
    /// What is wrong, worded to follow the key.
    pub message: String,
}

impl SettingProblem {
    pub(crate) fn new(key: &str, message: impl ToString) -> Self {
        Self { key: key.into(), message: message.to_string() }
    }
}
