//! Which of a participant's models takes a request.

use std::sync::Arc;

use tourmeet_core::chat::ChatModel;
use tourmeet_core::{Body, Note, Request, Task, View};

/// A participant's own model, and the optional cheaper ones that do its simpler tasks.
pub struct SeatModels {
    /// The model that votes and proposes, and does any task for which no other is set.
    pub own: Arc<dyn ChatModel>,
    /// The model that summarises the history when it outgrows the context.
    pub summary: Option<Arc<dyn ChatModel>>,
    /// The model that chooses the next speaker.
    pub invitation: Option<Arc<dyn ChatModel>>,
    /// The model that searches, asks, reflects and answers. It never ends a turn, so it never votes
    /// or proposes.
    pub step: Option<Arc<dyn ChatModel>>,
}

impl SeatModels {
    /// The step model, if it should try this request first. It does so if some legal action would
    /// not end the turn, unless this is a retry or it has already left this step to the seat's own
    /// model.
    pub(super) fn step_model<P>(
        &self,
        request: &Request,
        view: &View<P>,
    ) -> Option<&dyn ChatModel> {
        let Task::Act { legal } = &request.task else { return None };
        let deferred = Note::Deferred { step: request.step };
        let mut this_turn = view.events_of_turn(request.turn);
        let has_been_tried = request.attempt > 1
            || this_turn.any(|e| matches!(&e.body, Body::Noted { note, .. } if *note == deferred));
        let may_step = legal.iter().any(|action| !action.ends_turn());
        self.step.as_deref().filter(|_| may_step && !has_been_tried)
    }

    pub(super) fn for_task(&self, task: &Task) -> &dyn ChatModel {
        let helper = match task {
            Task::Invite { .. } => self.invitation.as_deref(),
            Task::Answer { .. } => self.step.as_deref(),
            Task::Act { .. }
            | Task::Propose
            | Task::Arbitrate { .. }
            | Task::Rate
            | Task::Question { .. } => None,
        };
        helper.unwrap_or(&*self.own)
    }
}
