//! What the model seats of one meeting share.

use std::sync::Arc;

use tourmeet_core::{SeatId, View};

use super::history::{self, Entry, EventTextCache};
use super::prompts::Prompts;
use super::pseudonyms::Pseudonyms;
use super::subject::Subject;
use super::unusable::Patience;

/// What every model seat in a meeting is told.
pub struct Briefing<S> {
    /// The meeting's title.
    pub title: String,
    /// What the group as a whole is trying to achieve.
    pub global_goals: String,
    /// How a proposal is adopted, in a sentence.
    pub voting: String,
    /// Whether the meeting ends as soon as a proposal is adopted.
    pub ends_on_adoption: bool,
    /// Whether anybody talks, which in a baseline nobody does.
    pub has_discussion: bool,
    /// The names by which the models know the participants, if those are not the real ones.
    pub pseudonyms: Option<Pseudonyms>,
    /// When to fail a meeting in which no model has given a usable reply.
    pub patience: Patience,
    /// The prompt templates.
    pub prompts: Arc<Prompts>,
    /// How this meeting's kind of proposal is shown and read.
    pub subject: S,
    /// A cache of each event's text. Start it with `Default::default()`.
    pub record: EventTextCache,
}

impl<S: Subject> Briefing<S> {
    /// The history from turn `first` on. What `speaker` did is given as the model's own replies.
    pub(super) fn entries(
        &self,
        view: &View<S::Proposal>,
        first: u32,
        speaker: Option<SeatId>,
    ) -> Vec<Entry> {
        history::entries(&self.record, &self.subject, view, first, speaker)
    }
}
