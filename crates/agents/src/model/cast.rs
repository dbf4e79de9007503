//! Which of a participant's models takes a request.

use std::sync::Arc;

use tourmeet_core::chat::ChatModel;
use tourmeet_core::{Body, Note, Request, Task, View};

/// A participant's own model, and cheaper ones for lesser work.
pub struct SeatModels {
    pub own: Arc<dyn ChatModel>,
    pub summary: Option<Arc<dyn ChatModel>>,
    pub invitation: Option<Arc<dyn ChatModel>>,
    /// Searches, asks, reflects and answers. It never ends a turn, so it never votes or proposes.
    pub step: Option<Arc<dyn ChatModel>>,
}

impl SeatModels {
    /// The model for steps, if this action may be one and it has not had its chance.
    pub(super) fn scout<P>(&self, request: &Request, view: &View<P>) -> Option<&dyn ChatModel> {
        let Task::Act { legal } = &request.task else { return None };
        let deferred = Note::Deferred { step: request.step };
        let mut this_turn = view.events().rev().take_while(|event| event.turn == request.turn);
        let had_its_chance = request.attempt > 1
            || this_turn.any(|e| matches!(&e.body, Body::Noted { note, .. } if *note == deferred));
        let may_step = legal.iter().any(|action| !action.ends_turn());
        self.step.as_deref().filter(|_| may_step && !had_its_chance)
    }

    pub(super) fn for_task(&self, task: &Task) -> &dyn ChatModel {
        let helper = match task {
            Task::Invite { .. } => self.invitation.as_deref(),
            Task::Answer { .. } => self.step.as_deref(),
            _ => None,
        };
        helper.unwrap_or(&*self.own)
    }
}
