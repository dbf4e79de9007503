//! Catalogues, and plans that are checked against them.

mod catalogues;
mod grounding;
mod plans;
