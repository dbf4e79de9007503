//! Works out how much a person likes a proposal, and which outcomes are best for a group.
//!
//! A [`Profile`] holds one person's preferences as numbers. Applied to the subject of a meeting, it
//! becomes a [`Utility`], which rates any proposal from 0 to 1 by way of a [`TourUtility`] or a
//! [`DecisionUtility`]. Read those first. For a decision, [`solve()`] then finds the Pareto frontier
//! and the optima, and [`clash()`] explains why nothing is feasible. For a tour, a [`DayPlanner`]
//! searches for days, and [`best_tours()`] finds the optima. Nothing here does any I/O.
//!
//! Test it with `cargo test -p tourmeet-utility`, which compares both solvers with brute force.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod best_tours;
mod catalogue_index;
mod clash;
mod day_planner;
mod decision_utility;
mod fairness;
mod favourite;
mod favourite_day;
mod feasibility;
mod frontier;
mod layout;
mod local_search;
mod profile;
mod requirements;
mod routing;
mod solve;
mod space;
mod tour_utility;
mod tree_search;
mod utility;

pub use best_tours::{BestTour, BestTours, best_tours};
pub use catalogue_index::{CatalogueIndex, PlaceFacts, Visit};
pub use clash::clash;
pub use day_planner::DayPlanner;
pub use decision_utility::{DecisionUtility, Drawback};
pub use fairness::gini;
pub use favourite_day::FavouriteDay;
pub use layout::lay_out;
pub use local_search::LocalSearch;
pub use profile::{PersonalConstraint, Profile, Strategy};
pub use routing::{budget_units, cost_units};
pub use solve::{Optimum, Solution, solve};
pub use space::Space;
pub use tour_utility::{Appraisal, TourUtility};
pub use tree_search::MOST_STEPS;
pub use utility::{Utilities, Utility, reaches};
