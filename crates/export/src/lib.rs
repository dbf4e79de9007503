//! Writes one meeting as a file for people to read: a transcript in Markdown, or its final plan as a
//! calendar. Both take a [`Transcript`]. The runner offers them as methods of `Record`.

mod calendar;
mod markdown;

use tourmeet_core::Event;
use tourmeet_scenario::Scenario;
use tourmeet_subject::Offer;

pub use calendar::calendar;
pub use markdown::markdown;

/// What an export needs to know of a meeting.
pub struct Transcript<'a> {
    pub meeting_id: &'a str,
    pub scenario: &'a Scenario,
    /// The models and other kinds of seat that played it, as a list.
    pub played_by: &'a str,
    /// How it ended, or its status if it has not.
    pub outcome: &'a str,
    pub turns: u32,
    /// With parallel ballots in seat order.
    pub events: Vec<Event<Offer>>,
}
