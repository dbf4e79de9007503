//! What is known of a meeting before it begins.

use std::sync::Arc;

use tourmeet_core::{AgentKind, Event, Role, SeatId, Seed};
use tourmeet_subject::{Matter, Offer};

use crate::setup_keys::SetupKeys;
use crate::versions::Versions;

/// What is known of a meeting before it begins.
pub struct NewMeeting {
    /// The id, which the runner derives from the setup and the seed.
    pub meeting_id: String,
    /// The id of the scenario, which meetings share whatever models play them.
    pub scenario_id: String,
    /// The id of `setup`, which is stored once for all the meetings that share it.
    pub setup_id: String,
    /// The resolved scenario, as JSON.
    pub setup: String,
    /// What reports need to know of `setup`.
    pub keys: SetupKeys,
    /// The scenario's title.
    pub title: String,
    /// The seed that the user gave.
    pub seed: i64,
    /// Which repeat of the scenario this is.
    pub repeat: u32,
    /// By how many places the participants' seats were rotated.
    pub rotation: u32,
    /// The seed from which every seat's seeds are derived.
    pub root_seed: Seed,
    /// Where it branches from another meeting, if it is a fork.
    pub fork: Option<Arc<Fork>>,
    /// The versions of the code that will write its events.
    pub versions: Versions,
    /// The participants, in seat order.
    pub participants: Vec<NewParticipant>,
    /// What it is about, which is needed to turn its proposals into rows.
    pub matter: Matter,
    /// The name of its recommender, if it has one.
    pub recommender: Option<String>,
    /// Whether its voters answer in private first, and then hear each other's public ballots.
    pub compares_ballots: bool,
}

impl NewMeeting {
    /// A proposal's id is unique across meetings, so that analysts can join on it alone.
    pub(crate) fn proposal_id(&self, number: u32) -> String {
        format!("{}-{number}", self.meeting_id)
    }

    pub(crate) fn name(&self, seat: SeatId) -> &str {
        let outsider = match seat {
            SeatId::JUDGE => "(judge)",
            SeatId::RECOMMENDER => "(recommender)",
            _ => "(mediator)",
        };
        self.participants.get(seat.index()).map_or(outsider, |person| &person.name)
    }
}

/// One row of `participants`, before the meeting has given it any results.
pub struct NewParticipant {
    /// The name by which the other tables refer to this participant.
    pub name: String,
    /// Whether this is the facilitator or an attendee.
    pub role: Role,
    /// What decides this seat's actions.
    pub agent: AgentKind,
    /// The seat's model, if it has one.
    pub model: Option<String>,
    /// The researcher's word for this person, if there is one.
    pub label: Option<String>,
}

/// Where a meeting branches from another.
pub struct Fork {
    /// The id of the meeting that it branches from.
    pub parent_id: String,
    /// The last turn that the two share.
    pub turn: u32,
    /// The events that the fork inherits, with which its log begins.
    pub events: Vec<Event<Offer>>,
}
