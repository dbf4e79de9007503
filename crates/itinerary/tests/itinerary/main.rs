//! Catalogues, and plans that are checked against them.

mod catalogues;
mod grounding;
mod plans;
mod real_values;
mod travel_times;
mod trips;
