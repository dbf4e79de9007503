//! The data of a model seat. See `respond.rs` for how it answers a request.

use std::sync::{Arc, OnceLock};

use tourmeet_core::chat::{ChatModel, ModelError, Sampling};
use tourmeet_core::{Body, Note, Persona, Request, Seed, View};

use super::briefing::Briefing;
use super::profile_facts::ProfileFacts;
use super::prompts::Values;
use super::seat_models::SeatModels;
use super::settings::ModelSettings;
use super::subject::{ProposalRequest, Subject};
use super::wishes::wishes_of_others;

/// Says what a plan is worth to one person.
type Facts<P> = Box<dyn Fn(&P) -> ProfileFacts + Send + Sync>;

/// A participant whom a language model plays.
pub struct ModelSeat<S: Subject> {
    /// What this seat shares with the meeting's other model seats.
    pub briefing: Arc<Briefing<S>>,
    /// The person whom the model plays.
    pub persona: Persona,
    /// What their profile says of a plan, if they have a profile.
    pub facts: Option<Facts<S::Proposal>>,
    /// Whether their profile overrides the model when it proposes what they cannot accept.
    pub is_hybrid: bool,
    /// How the model is run.
    pub settings: ModelSettings,
    /// The seat's own model, and any cheaper ones that do part of its work.
    pub cast: SeatModels,
    /// The seed from which each call's seed is derived.
    pub seed: Seed,
    /// A cache of the parts of prompts that never change. Start it with `Default::default()`.
    pub standing: PromptCache,
}

/// The parts of a seat's prompts that never change, each rendered once.
#[derive(Default)]
pub struct PromptCache {
    pub(super) values: OnceLock<Values>,
    pub(super) system: OnceLock<Result<Arc<str>, ModelError>>,
    pub(super) persona: OnceLock<Result<String, ModelError>>,
}

impl<S: Subject> ModelSeat<S> {
    pub(super) fn proposal_request<'a>(
        &'a self,
        request: &Request,
        view: &'a View<S::Proposal>,
        narrowed: bool,
    ) -> ProposalRequest<'a, S::Proposal> {
        let this_turn = view.events_of_turn(request.turn);
        let layouts = this_turn.filter_map(|event| {
            let Body::Noted { note: Note::LaidOut { wanted, attempt, .. }, .. } = &event.body
            else {
                return None;
            };
            (*attempt == request.attempt).then_some(wanted.as_slice())
        });
        let layouts: Vec<&[String]> = layouts.collect();
        let current = view.current.as_deref().map(|current| (current, true));
        let Self { persona, settings, .. } = self;
        let wishes = (settings.deliberates() && !layouts.is_empty())
            .then(|| wishes_of_others(&self.briefing.subject, view));
        ProposalRequest {
            persona,
            settings,
            attempt: request.attempt,
            narrowed,
            layouts,
            wishes: wishes.into_iter().flatten().flat_map(|(_, places)| places).collect(),
            plan_to_amend: current.or_else(|| Some((view.proposals().next_back()?, false))),
        }
    }

    /// The sampling settings for one call. Only the seat's own model is sent the temperature and
    /// the reasoning effort, since another model may refuse them.
    pub(super) fn sampling(&self, model: &dyn ChatModel, seed: Seed) -> Sampling {
        let own = self.settings.sampling(seed);
        if model.name() == self.cast.own.name() {
            own
        } else {
            Sampling { temperature: None, reasoning_effort: None, ..own }
        }
    }
}
