//! Personas that a language model plays.
//!
//! Start with `seat` and `respond`, which shows the steps of one reply. `system`, `history` and
//! `instruction` write the three parts of a prompt, and `context` and `compaction` fit them into
//! the model's context. `reply_schema` says what form the reply must have, `call` sends the prompt,
//! and `reply` reads the answer. `deliberation` is what a seat notes in private first. `tour` and
//! `decision` each implement [`Subject`].

mod briefing;
mod call;
mod checkup;
mod compaction;
mod context;
mod decision;
mod deliberation;
mod drafting;
mod extract;
mod history;
mod instruction;
mod judge;
mod partial_speech;
mod placeholders;
mod profile_facts;
mod prompts;
mod pseudonyms;
mod question;
mod reply;
mod reply_schema;
mod respond;
mod schema;
mod seat;
mod seat_models;
mod settings;
mod subject;
mod system;
mod tour;
mod unusable;
mod wishes;
mod wording;
mod writer;

pub use briefing::Briefing;
pub use checkup::check_model;
pub use decision::Choice;
pub use drafting::{DRAFT_PURPOSE, DraftSeat};
pub use judge::JudgeSeat;
pub use placeholders::check_system_prompt;
pub use profile_facts::{ProfileFacts, profile_facts};
pub use prompts::Prompts;
pub use pseudonyms::Pseudonyms;
pub use seat::ModelSeat;
pub use seat_models::SeatModels;
pub use settings::{Deliberation, ModelSettings};
pub use subject::{ProposalRequest, Subject};
pub use tour::Tour;
pub use unusable::Patience;
pub use wording::Wording;
pub use writer::{Brief, Writer};
