//! Passes a model's words to the observer while they are being written.

use std::sync::Arc;

use tourmeet_core::{AgentKind, Body, SeatId, SpeechListener, View};

use crate::{Observer, PartialSpeech};

/// Where the speeches of one meeting go.
pub(crate) struct SpeechRelay {
    pub observer: Arc<dyn Observer>,
    pub meeting_id: String,
    /// What plays each seat.
    pub agents: Vec<AgentKind>,
}

impl SpeechRelay {
    /// A listener for the reply that `seat` is about to give, if anyone wants it. A hybrid seat gets
    /// none, because its profile may set the model's words aside, and they are then private.
    pub(super) fn listener<P>(&self, seat: SeatId, view: &View<P>) -> Option<SpeechListener> {
        if self.agents.get(seat.index()) != Some(&AgentKind::Llm) || !self.observer.wants_speech() {
            return None;
        }
        let is_parallel = |body: &Body<P>| {
            let Body::VoteOpened { parallel, .. } = body else { return None };
            Some(*parallel)
        };
        let is_secret = view.on_vote.is_some()
            && view.events().rev().find_map(|event| is_parallel(&event.body)) != Some(false);
        let observer = self.observer.clone();
        let meeting_id = self.meeting_id.clone();
        Some(SpeechListener(Arc::new(move |text| {
            observer.speaking(&PartialSpeech {
                meeting_id: meeting_id.clone(),
                seat,
                text: text.into(),
                is_secret,
            });
        })))
    }
}
