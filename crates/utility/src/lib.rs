//! Profiles: what a proposal is worth to a person; and the frontier, optima and fairness.

mod clash;
mod climb;
mod favourite;
mod feasibility;
mod frontier;
mod ground;
mod preference;
mod profile;
mod requirements;
mod solve;
mod space;
mod taste;
mod walk;
mod worth;

pub use clash::{Demand, clash};
pub use climb::Landscape;
pub use ground::{CatalogueIndex, Site, Visit};
pub use preference::{DecisionUtility, Drawback};
pub use profile::{Profile, Strategy};
pub use solve::{MOST_STEPS, Optimum, Solution, gini, solve};
pub use space::Space;
pub use taste::{Appraisal, TourUtility};
pub use worth::{Utilities, Utility, reaches};
