//! The settings that govern a meeting, and their validation.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tourmeet_core::{Member, Phase, named_enum};

use crate::turn_rules::{self, TurnRule};
use crate::voting_rules::{self, VotingRule};

/// A rule's name, and its options as text. The rule itself says which it takes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RuleChoice {
    pub name: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, String>,
}

impl From<&str> for RuleChoice {
    fn from(name: &str) -> Self {
        Self { name: name.into(), options: BTreeMap::new() }
    }
}

named_enum! {
    /// What settles a meeting that reaches its limit.
    pub enum Arbitration: "a kind of arbitration" {
        Welfare = "welfare",
        Facilitator = "facilitator",
    }
}

/// The defaults are a tour's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Protocol {
    pub turn_rule: RuleChoice,
    pub vote_turn_rule: RuleChoice,
    pub voting_rule: RuleChoice,
    pub balanced_turns: bool,
    pub volunteer_mode: bool,
    pub private_reflection: bool,
    pub end_on_adoption: bool,
    /// Further attempts after an invalid reply.
    pub max_retries: u32,
    pub max_turns: Option<u32>,
    pub max_rounds: Option<u32>,
    /// Running time, in seconds.
    pub time_limit: Option<u32>,
    pub deadlock_detection: bool,
    /// How many near copies in a row make a deadlock.
    pub deadlock_window: u32,
    pub arbitration: Option<Arbitration>,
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
        }
    }
}

impl Protocol {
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
}

/// A setting that cannot stand.
#[derive(Debug, Clone, PartialEq)]
pub struct SettingProblem {
    pub key: String,
    pub message: String,
}

impl SettingProblem {
    pub(crate) fn new(key: &str, message: impl ToString) -> Self {
        Self { key: key.into(), message: message.to_string() }
    }
}

/// A protocol found valid for one table of people.
pub struct Rules {
    pub(crate) protocol: Protocol,
    pub(crate) members: Arc<[Member]>,
    pub(crate) conversation: &'static dyn TurnRule,
    pub(crate) ballots: &'static dyn TurnRule,
    pub(crate) voting: Box<dyn VotingRule>,
}

impl Rules {
    /// Reports every problem at once.
    pub fn new(mut protocol: Protocol, members: Vec<Member>) -> Result<Self, Vec<SettingProblem>> {
        let mut problems = Vec::new();
        if members.len() < 2 {
            problems.push(SettingProblem::new("participants", "must be at least two people"));
        }
        let mut turn_rule = |key, choice, phase| {
            let rule = turn_rules::resolve(choice, phase, &members);
            rule.map_err(|message| problems.push(SettingProblem::new(key, message))).ok()
        };
        let conversation = turn_rule("turn_rule", &mut protocol.turn_rule, Phase::Conversation);
        let ballots = turn_rule("vote_turn_rule", &mut protocol.vote_turn_rule, Phase::Voting);
        let voting = voting_rules::resolve(&mut protocol.voting_rule, &members, &mut problems);
        if protocol.end_on_adoption && voting.as_ref().is_some_and(|rule| rule.adopts_any_first()) {
            let why = "would end on the first proposal, whatever its scores; set a `floor` too";
            problems.push(SettingProblem::new("end_on_adoption", why));
        }
        if (protocol.max_turns, protocol.max_rounds, protocol.time_limit) == (None, None, None) {
            let why = "is needed, unless `max_rounds` or `time_limit` ends the meeting";
            problems.push(SettingProblem::new("max_turns", why));
        }
        if protocol.arbitration == Some(Arbitration::Facilitator)
            && turn_rules::facilitator(&members).is_none()
        {
            let why = "`facilitator` needs one; give one participant the role `facilitator`";
            problems.push(SettingProblem::new("arbitration", why));
        }
        match (conversation, ballots, voting) {
            (Some(conversation), Some(ballots), Some(voting)) if problems.is_empty() => {
                Ok(Self { protocol, members: members.into(), conversation, ballots, voting })
            }
            _ => Err(problems),
        }
    }

    /// With every name in its standard spelling, and without the options of other rules.
    pub fn protocol(&self) -> &Protocol {
        &self.protocol
    }

    /// How a proposal is adopted, as one sentence for participants.
    pub fn describe_voting(&self) -> String {
        self.voting.describe()
    }
}
