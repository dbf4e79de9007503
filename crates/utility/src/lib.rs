//! Works out how much a person likes a proposal, and which outcomes are best for a group.
//!
//! A [`Profile`] holds one person's preferences as numbers. Applied to the subject of a meeting, it
//! becomes a [`Utility`], which rates any proposal from 0 to 1 by way of a [`TourUtility`] or a
//! [`DecisionUtility`]. Read those first. For a decision, [`solve()`] then finds the Pareto frontier
//! and the optima, and [`clash()`] explains why nothing is feasible. For a tour, a [`TourPlanner`]
//! searches for plans, and [`best_tours()`] finds the optima. Nothing here does any I/O.
//!
//! Test it with `cargo test -p tourmeet-utility`, which compares both solvers with brute force.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

pub mod baselines;
mod best_tours;
mod catalogue_index;
mod clash;
mod decision_utility;
mod fairness;
mod favourite;
mod favourite_tour;
mod feasibility;
mod frontier;
mod journeys;
mod layout;
mod local_search;
mod profile;
mod requirements;
mod sensitivity;
mod sites;
mod solve;
mod space;
mod spending;
mod tour_planner;
mod tour_utility;
mod traits;
mod tree_search;
mod utility;
mod visit;

pub use best_tours::{BestTour, BestTours, best_tours};
pub use catalogue_index::{CatalogueIndex, DayHours, PlaceFacts};
pub use clash::clash;
pub use decision_utility::DecisionUtility;
pub use fairness::gini;
pub use favourite_tour::FavouriteTour;
pub use journeys::{budget_units, cost_units};
pub use layout::lay_out;
pub use local_search::LocalSearch;
pub use profile::{PersonalConstraint, Profile, Strategy};
pub use sensitivity::{Sensitivity, sensitivities};
pub use sites::{MOST_BOOKINGS_A_DAY, MOST_MEALS};
pub use solve::{Optimum, Solution, solve};
pub use space::Space;
pub use tour_planner::TourPlanner;
pub use tour_utility::{Appraisal, TourUtility};
pub use traits::{Ground, cared_for};
pub use tree_search::MOST_STEPS;
pub use utility::{Utilities, Utility, reaches};
pub use visit::{People, Visit, VisitKind, by_day};
