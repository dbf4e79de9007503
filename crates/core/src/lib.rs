//! The vocabulary that every other crate shares, and the traits that they implement. Nothing here
//! knows tokio, HTTP, SQL or files.
//!
//! Read [`Event`] and its [`Body`] first, since a meeting is a log of those. Then read [`Seat`],
//! through which every kind of participant answers a [`Request`], and [`Proposal`], which is what a
//! meeting decides on. The other types are mostly values as people type them, such as [`Money`].
//!
//! Test it with `cargo test -p tourmeet-core`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod action;
mod advice;
mod audience;
pub mod chat;
mod currency;
mod date;
mod duration;
mod event;
mod fault;
mod folds;
mod interval;
mod journal;
mod log;
mod measures;
mod money;
pub mod names;
mod number;
mod officials;
mod persona;
mod proposal;
mod question;
mod rating;
mod search;
mod seat;
mod seed;
mod time;
mod transcript;
mod view;
pub mod wire;

pub use action::{
    Action, ActionKind, ActionSpec, Argument, ArgumentSource, Ballot, Commitment, Phase, Speech,
    Wish,
};
pub use advice::{Advice, Remedy};
pub use audience::Audience;
pub use currency::Currency;
pub use date::{MONTHS, WEEKDAYS, parse_date};
pub use duration::{Minutes, parse_seconds};
pub use event::{Body, Breach, EVENT_FORMAT, EndReason, Event, Note, Override, TaskKind};
pub use fault::{Cause, Fault};
pub use folds::Folds;
pub use interval::wilson_interval;
pub use jiff::civil::Date;
pub use journal::Journal;
pub use log::{final_plan_in, proposals_in};
pub use measures::{GroupMeasures, Measures, PersonMeasures};
pub use money::Money;
pub use number::{BadAmount, parse_decimal, parse_flag, parse_grouped, refuse_ambiguous_comma};
pub use officials::{Arbiter, Mediator};
pub use persona::{AgentKind, ExplanationStyle, Member, Persona, Role, SeatId, find_member};
pub use proposal::{Proposal, Tabled, Term, Violation};
pub use question::{AnswerValue, Asked, Question, When};
pub use rating::{Metric, Rating, RatingSource};
pub use search::{Findings, Search, SearchResult};
pub use seat::{Outcome, Reply, Request, Response, Seat, Task};
pub use seed::{Dice, Seed, digest};
pub use time::Time;
pub use transcript::TranscriptOrder;
pub use view::{SpeechListener, View};

/// What the async methods of this crate's traits return.
pub type BoxFuture<'a, T> = std::pin::Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Why some typed text could not be read, with the way to write it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(pub String);

impl Unreadable {
    /// An error that opens with the text at fault.
    pub fn new(typed: &str, why: impl std::fmt::Display) -> Self {
        Self(format!("\"{}\" {why}", names::shorten(typed.trim(), 60)))
    }
}
