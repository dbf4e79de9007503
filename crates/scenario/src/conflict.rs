//! The levels of conflict that a scenario can be labelled with, or drawn at.

use tourmeet_core::named_enum;

named_enum! {
    /// How far a group's wishes differ.
    #[derive(Default)]
    pub enum Conflict: "a level of conflict" {
        /// The people want much the same things.
        Aligned = "aligned",
        /// They share some interests, and differ on others.
        #[default]
        Mixed = "mixed",
        /// Their interests are unrelated or opposed.
        Conflicting = "conflicting",
    }
}
