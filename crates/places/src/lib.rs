//! Makes catalogues from maps, guidebooks and spreadsheets, and asks a router for the journey times
//! between their places. It knows nothing of meetings.
//!
//! Read [`Import`] first. Each module in `formats/` turns a file into rows of text. The import then
//! reads each row leniently, merges the rows that are one place, and writes CSV that the strict
//! reader in `tourmeet-itinerary` accepts. [`fetch`] gets such rows from the web, and [`Router`]
//! writes a matrix of journey times.
//!
//! `cargo test -p tourmeet-places` needs no network, since every service is a mock.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod entry;
mod fetch;
mod formats;
mod import;
mod kind_words;
mod merge;
mod osm_kinds;
mod osm_tags;
mod reading;
mod router;
mod selection;
mod service;
mod source;
mod writing;

pub use fetch::{FetchOptions, fetch};
pub use import::{Import, ImportOptions, Imported, Summary};
pub use router::{Router, TravelMatrix};
pub use tourmeet_itinerary::{Column, Point};

/// Is told what is being done, how much of it is done, and how much there is.
pub type Progress<'a> = &'a (dyn Fn(&str, u64, u64) + Sync);
