//! What the API says of a meeting.

mod meeting;
mod plan;
mod state;

pub(crate) use meeting::{Brief, Meeting};
pub(crate) use plan::Plan;
pub(crate) use state::State;
