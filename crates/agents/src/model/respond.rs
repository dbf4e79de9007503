//! How a model seat answers one request, with at most one model call.

use tourmeet_core::chat::{ChatRequest, Completion, ModelError, TextListener};
use tourmeet_core::{BoxFuture, Note, Outcome, Reply, Request, Response, Seat, Task, View};

use super::call::{Call, CallResult};
use super::partial_speech::spoken_so_far;
use super::seat::ModelSeat;
use super::subject::Subject;
use super::{deliberation, reply, unusable};

impl<S: Subject> ModelSeat<S> {
    /// If the history needs a summary first, this call writes it, and the engine then asks again.
    async fn attempt(
        &self,
        request: &Request,
        view: &View<S::Proposal>,
    ) -> Result<Response<S::Proposal>, ModelError> {
        let step_model = self.cast.step_model(request, view);
        let seed = request.seed(self.seed);
        let (model, purpose, seed) = match step_model {
            Some(step_model) => (step_model, "step", seed.derive("step", 0_u8)),
            None if request.is_private && view.on_vote.is_some() => {
                (self.cast.for_task(&request.task), "private_ballot", seed)
            }
            None => (self.cast.for_task(&request.task), request.task.kind().name(), seed),
        };
        let context = self.context(request, view, model.name())?;
        if let Some(due) = context.compaction(request, view)
            && let Some(response) = self.summarise(due, request, view).await?
        {
            return Ok(response);
        }
        let (messages, can_shrink) = context.messages()?;
        let prompt = ChatRequest {
            system: context.system.clone(),
            messages,
            fresh_parts: 1,
            schema: self.schema(request, view, model.narrows_schemas()),
            sampling: self.sampling(model, seed),
        };
        drop(context);
        let call = Call { model, purpose, attempt: request.attempt, prompt, can_shrink };
        let deferred = || Note::Deferred { step: request.step }.into();
        let mut notes = Vec::new();
        let read = |completion: &Completion| match reply::read(completion, request, view, self) {
            Ok(Outcome::Reply(Reply::Act(action, _)))
                if step_model.is_some() && action.kind().ends_turn() =>
            {
                Ok(deferred())
            }
            Err(_) if step_model.is_some() => Err(deferred()),
            Ok(outcome) => {
                if self.settings.deliberates() && matches!(request.task, Task::Act { .. }) {
                    notes = deliberation::notes_in(completion, view);
                }
                Ok(outcome)
            }
            Err(fault) => Err(Outcome::Reply(Reply::Invalid(fault))),
        };
        // A step model's reply may be set aside unheard, and some tasks have no speech.
        let has_speech = step_model.is_none()
            && !request.is_private
            && !matches!(request.task, Task::Propose | Task::Rate | Task::Question { .. });
        let pass_on = view.listener.as_ref().filter(|_| has_speech).map(|listener| {
            |text: &str| {
                spoken_so_far(text, &request.task)
                    .into_iter()
                    .for_each(|words| (listener.0)(&words))
            }
        });
        let listener = pass_on.as_ref().map(|pass_on| pass_on as TextListener);
        let CallResult { mut response, may_halt } =
            self.exchange(call, request.seat, listener, read).await;
        if let Some(record) = &mut response.call {
            record.deliberation = notes;
        }
        if may_halt
            && unusable::is_unusable(&response.outcome, request)
            && self.briefing.patience.is_exhausted(request, view)
            && let Some(record) = &mut response.call
        {
            record.refuse();
            record.halted = true;
            response.outcome = Outcome::Error(unusable::error(record, &response.outcome));
        }
        Ok(response)
    }
}

impl<S: Subject> Seat<S::Proposal> for ModelSeat<S> {
    fn respond<'a>(
        &'a self,
        request: &'a Request,
        view: &'a View<S::Proposal>,
    ) -> BoxFuture<'a, Response<S::Proposal>> {
        Box::pin(async move { self.attempt(request, view).await.unwrap_or_else(Response::from) })
    }
}
