//! Measures a meeting by its participants' profiles: what each person got, the group's welfare, and
//! the best that it could have had.
//!
//! Read [`Analysis`] first. It replays a log against [`Profiles`], which hold what each profile would
//! have done, and compares the result with the optimum that `optimum.rs` finds.

mod analysis;
mod optimum;
mod profiles;

pub use analysis::Analysis;
pub use profiles::{ProfiledMeeting, Profiles};
