//! The input of every export.

use tourmeet_core::Event;
use tourmeet_scenario::Scenario;
use tourmeet_subject::Offer;

/// What an export needs to know of a meeting.
pub struct Transcript<'a> {
    /// The meeting's id. A calendar's entries take their ids from it, so importing one twice adds
    /// nothing.
    pub meeting_id: &'a str,
    /// The scenario, which gives the title, the names and the constraints.
    pub scenario: &'a Scenario,
    /// The models and other kinds of seat that played it, as a list.
    pub played_by: &'a str,
    /// How it ended, or its status if it has not.
    pub outcome: &'a str,
    /// The number of turns so far.
    pub turns: u32,
    /// The events to show, with parallel ballots in seat order. The caller removes any that the
    /// reader may not see.
    pub events: Vec<Event<Offer>>,
}
