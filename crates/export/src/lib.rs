//! Writes one meeting as a file for people to read: its transcript as Markdown, or its final plan
//! as a page, a calendar or a map. The runner offers each as a method of `Record`.
//!
//! Read [`Transcript`] first, which is the input of every function here. Test it
//! with `cargo test -p tourmeet-export`, whose tests write their own events and hold no meeting.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod calendar;
mod final_plan;
mod maps;
mod markdown;
mod page;
mod sketch;
mod templates;
mod transcript;

pub use calendar::calendar;
pub use maps::{geojson, gpx};
pub use markdown::markdown;
pub use page::plan_page;
pub use transcript::Transcript;
