//! How people and outside programs take part in a running meeting.
//!
//! The meeting gives a guest a [`Cue`], and the guest answers with a [`Move`] through its [`Door`].
//! The door sends that to the driver as a command, which `inbox.rs` takes between two events.

mod command;
mod cue;
mod door;
mod inbox;
mod moves;
mod refusal;
mod verb;

pub(crate) use command::{Command, Draft, Responder};
pub use cue::Cue;
pub use door::Door;
pub(crate) use inbox::GuestInbox;
pub use moves::Move;
pub use refusal::Refusal;
pub use verb::Verb;
