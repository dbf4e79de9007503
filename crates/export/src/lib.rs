//! Writes one meeting as a file for people to read: its transcript as Markdown, or its final plan
//! as a calendar. The runner offers both as methods of `Record`.
//!
//! Read [`Transcript`] first, which is the input of both [`markdown()`] and [`calendar()`]. Test it
//! with `cargo test -p tourmeet-export`, whose tests write their own events and hold no meeting.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod calendar;
mod markdown;
mod transcript;

pub use calendar::calendar;
pub use markdown::markdown;
pub use transcript::Transcript;
