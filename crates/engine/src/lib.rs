//! A meeting as a state machine over any proposal.
//!
//! The engine does no I/O. It says who must act and which actions are legal, takes the reply, and
//! emits events; its state is a fold of those events. Time and the seed are inputs.

mod arbitration;
mod deadlock;
mod fold;
mod meeting;
mod progress;
mod protocol;
mod ratings;
mod referee;
mod rule_options;
mod turn;
mod turn_rules;
mod vote;
mod voting_rules;

pub use meeting::{Meeting, Need, NotAsked};
pub use protocol::{Arbitration, Protocol, RuleChoice, Rules, SettingProblem};
pub use turn_rules::turn_rule_names;
pub use voting_rules::{voting_rule_names, voting_rule_options, voting_rule_takes};
