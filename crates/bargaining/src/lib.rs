//! The participants who follow a profile by rule, and the mediator. Nothing here calls a model.
//!
//! Read [`RuleSeat`] first. It implements [`tourmeet_core::Seat`]: it is given a request and its view
//! of the meeting, and it makes one reply. [`HybridSeat`] checks another seat's replies against a
//! profile, and [`RuleMediator`] steps in when a meeting is deadlocked. None of them keeps state, so
//! a meeting can resume from its log. What differs between tours and decisions is behind the private
//! `Bargainer` trait.
//!
//! Test it with `cargo test -p tourmeet-bargaining`, which holds meetings in memory. The tests that
//! need a scenario file run with `cargo test -p tourmeet-runner --test seats`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod approval;
mod hybrid;
mod ledger;
mod mediator;
mod rules;

pub use approval::approval;
pub use hybrid::HybridSeat;
pub use ledger::Ledger;
pub use mediator::RuleMediator;
pub use rules::RuleSeat;
