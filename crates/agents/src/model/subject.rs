//! What differs, for a model, between a tour and a decision.

use serde_json::Value;
use tourmeet_core::chat::Completion;
use tourmeet_core::{Fault, Outcome, Persona, Proposal, Tabled, Term, View};
use tourmeet_subject::Offer;

use super::settings::ModelSettings;

/// What a [`Subject`] says in place of a proposal that is not of its kind. The engine puts no such
/// proposal to a vote.
pub(super) const OTHER_KIND: &str = "(a proposal of another kind)";

/// How one kind of proposal is shown to a model and read back from it.
pub trait Subject: Send + Sync + 'static {
    /// What the meeting's participants propose.
    type Proposal: Proposal;

    /// The name of the template that asks for a proposal.
    fn template(&self) -> &'static str;

    /// The hard constraints that every proposal must respect, each as a phrase.
    fn constraints(&self) -> Vec<String>;

    /// A proposal as a prompt shows it.
    fn describe(&self, proposal: &Self::Proposal) -> String;

    /// How `proposed` differs from `current`, in words that can follow "it".
    fn difference(&self, current: &Self::Proposal, proposed: &Self::Proposal) -> String;

    /// What the `shared` template tells everyone once.
    fn background_facts(&self) -> Value;

    /// What the `propose` template needs to know.
    fn guidance(&self, proposal_request: &ProposalRequest<Self::Proposal>) -> Value;

    /// The JSON Schema that a reply with a proposal must fit.
    fn schema(&self, proposal_request: &ProposalRequest<Self::Proposal>) -> Value;

    /// Reads a proposal, or a step towards one, from a model's reply. The engine checks the hard
    /// constraints afterwards.
    fn read(
        &self,
        reply: &Completion,
        proposal_request: &ProposalRequest<Self::Proposal>,
    ) -> Result<Outcome<Self::Proposal>, Fault>;

    /// The plan that the planner has laid out for a proposer, who has yet to confirm it.
    fn draft(&self, _: &ProposalRequest<Self::Proposal>) -> Option<Self::Proposal> {
        None
    }

    /// The name of each stop or option of a proposal.
    fn parts(&self, proposal: &Self::Proposal) -> Vec<String>;

    /// The places or options that a proposer's words name, and that their proposal lacks.
    fn named_but_absent(&self, words: &str, proposal: &Self::Proposal) -> Vec<String>;

    /// The single changes that would each make an invalid decision valid. A tour has none.
    fn mends(&self, _: &Self::Proposal) -> Vec<String> {
        Vec::new()
    }

    /// The places of the catalogue that some words name, in the order of the words. A decision has none.
    fn places_named(&self, _words: &str) -> Vec<String> {
        Vec::new()
    }

    /// Whether a proposal goes to the place of the catalogue that has this name.
    fn visits(&self, _: &Self::Proposal, _place: &str) -> bool {
        false
    }

    /// How many places the catalogue has beyond those that prompts list. A decision has none.
    fn unlisted_places(&self) -> usize {
        0
    }

    /// A line for each issue, with its options. A tour has none.
    fn issues(&self) -> Vec<String> {
        Vec::new()
    }

    /// A line for each issue that is settled or open, and for each promise. A tour has none.
    fn ledger(&self, _: &View<Self::Proposal>) -> Vec<String> {
        Vec::new()
    }

    /// The options that a commitment may name, each with its label.
    fn terms(&self) -> Vec<(Term, String)> {
        Vec::new()
    }
}

/// The persona who is asked for a proposal, with the settings and the attempt that shape the
/// request.
pub struct ProposalRequest<'a, P = Offer> {
    pub(super) persona: &'a Persona,
    pub(super) settings: &'a ModelSettings,
    pub(super) attempt: u32,
    pub(super) narrowed: bool,
    /// The lists of places that the planner has laid out in this attempt, with the latest first.
    pub(super) layouts: Vec<&'a [String]>,
    /// The places that the others have asked for, once a seat that deliberates has a day laid out.
    pub(super) wishes: Vec<String>,
    /// The current plan or else the latest proposal, and whether it is the former.
    pub(super) plan_to_amend: Option<(&'a Tabled<P>, bool)>,
}
