//! Who sits in a seat: a persona played by a model, one that follows its profile by rule, or a
//! model that its profile checks. Also the mediator.

mod hybrid;
mod ledger;
mod mediator;
mod model;
mod rules;

pub use hybrid::HybridSeat;
pub use mediator::RuleMediator;
pub use model::{
    Asking, Brief, Briefing, Choice, DRAFT_PURPOSE, DraftSeat, JudgeSeat, ModelSeat, ModelSettings,
    Patience, Prompts, SeatModels, Subject, Tour, Writer, check_model, check_system_prompt,
};
pub use rules::{RuleSeat, best_tour};
