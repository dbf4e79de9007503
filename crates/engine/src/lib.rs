//! A meeting as a state machine over any proposal.
//!
//! The engine does no I/O. It says who must act and which actions are legal, takes the reply, and
//! returns events. Its state is a fold of those events, and the time and the seed are inputs.
//!
//! Read [`Protocol`] first, which holds a meeting's settings, and then [`Rules`], which validates
//! them for one group of people. [`Meeting`] runs by those rules, and says what it waits for as a
//! list of [`Need`]s. A program adds a rule of its own through [`VotingRule`] or [`TurnRule`].
//!
//! `cargo test -p tourmeet-engine` runs scripted meetings, and seeded random ones under every
//! combination of the built-in rules.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod count;
mod deadlock;
mod meeting;
mod progress;
mod protocol;
mod registry;
mod rule_options;
mod rules;
mod turn;
mod turn_context;
mod turn_rules;
mod vote;
mod voting_rules;

pub use count::{Count, Verdict};
pub use meeting::{Meeting, Need, NotAsked, RuleQuestion};
pub use protocol::{
    Anonymity, Arbitration, Declaration, Procedure, Protocol, Recommendation, RuleChoice,
    SettingProblem,
};
pub use registry::{RegistrationError, RuleError, TurnRule, VotingRule};
pub use rules::Rules;
pub use turn_context::TurnContext;
pub use turn_rules::{register_turn_rule, turn_rule_names};
pub use voting_rules::{
    register_voting_rule, voting_rule_names, voting_rule_options, voting_rule_takes,
};
