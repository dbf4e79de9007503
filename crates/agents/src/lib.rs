//! Who sits in a seat: a persona played by a model, or one that follows its profile by rule.

mod model;
mod rules;

pub use model::{
    Asking, Briefing, Cast, ModelSeat, ModelSettings, Prompts, Subject, Tour, check_model,
    check_system_prompt,
};
pub use rules::RuleSeat;
