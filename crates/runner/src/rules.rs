//! Voting rules and turn rules that a program brings itself.
//!
//! Implement [`VotingRule`] or [`TurnRule`], and register it before loading a scenario. The scenario
//! then names the rule as it would a built-in one. `examples/own_rule.rs` is a whole program.
//!
//! A rule only gives a verdict or picks a seat. The engine still checks every proposal, collects
//! the ballots and says who is eligible. What the rule decided is in the meeting's log, so any
//! program can show, export and report on the meeting. [`Record::replay`](crate::Record::replay)
//! asks the rule again if it is registered, and otherwise counts its decisions as unchecked. Only
//! a program that has the rule can carry the meeting on.

pub use tourmeet_engine::{
    Count, RegistrationError, RuleError, TurnContext, TurnRule, Verdict, VotingRule,
    register_turn_rule, register_voting_rule,
};
