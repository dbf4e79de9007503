//! Profiles: what a proposal is worth to a person.

mod ground;
mod profile;
mod taste;

pub use ground::{Ground, Site, Visit};
pub use profile::Profile;
pub use taste::{Appraisal, Taste};
