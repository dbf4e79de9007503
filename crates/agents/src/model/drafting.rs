//! A model that drafts a proposal for a person, who then decides whether to use it.

use serde_json::json;
use tourmeet_core::chat::{ChatRequest, Completion, ModelError};
use tourmeet_core::{BoxFuture, Outcome, Reply, Request, Response, Seat, View};

use super::call::Call;
use super::history::quote;
use super::reply;
use super::seat::ModelSeat;
use super::subject::Subject;

/// The purpose under which a [`DraftSeat`]'s calls are logged.
pub const DRAFT_PURPOSE: &str = "draft";

/// A model that drafts a proposal on a person's behalf. It sees only what that person may see.
pub struct DraftSeat<S: Subject> {
    /// The model, with the person's persona.
    pub seat: ModelSeat<S>,
    /// What the person has asked for, oldest first.
    pub wishes: Vec<String>,
    /// The draft to revise, if there is one.
    pub draft: Option<S::Proposal>,
}

impl<S: Subject> DraftSeat<S> {
    async fn attempt(
        &self,
        request: &Request,
        view: &View<S::Proposal>,
    ) -> Result<Response<S::Proposal>, ModelError> {
        let seat = &self.seat;
        let model = &*self.seat.cast.own;
        let values = json!({
            "name": seat.persona.name,
            "draft": self.draft.as_ref().map(|draft| seat.briefing.subject.describe(draft)),
            "wishes": self.wishes.iter().map(|wish| quote(wish)).collect::<Vec<_>>(),
        });
        let brief = format!("\n\n{}", seat.briefing.prompts.render("draft.j2", &values)?);
        let (system, mut messages) = {
            let context = seat.context(request, view, model.name())?;
            (context.system.clone(), context.messages()?.0)
        };
        let seed = request.seed(seat.seed.derive(DRAFT_PURPOSE, self.wishes.len() as u64));
        if let Some(last) = messages.last_mut() {
            last.parts.push(brief.into());
        }
        let prompt = ChatRequest {
            system,
            messages,
            fresh_parts: 2,
            schema: seat.schema(request, view, model.narrows_schemas()),
            sampling: seat.sampling(model, seed),
        };
        let purpose = DRAFT_PURPOSE;
        let attempt = request.attempt;
        let read = |completion: &Completion| {
            reply::read(completion, request, view, seat)
                .map_err(|fault| Outcome::Reply(Reply::Invalid(fault)))
        };
        let call = Call { model, purpose, attempt, prompt, can_shrink: false };
        Ok(seat.call(call, request.seat, read).await)
    }
}

impl<S: Subject> Seat<S::Proposal> for DraftSeat<S> {
    fn respond<'a>(
        &'a self,
        request: &'a Request,
        view: &'a View<S::Proposal>,
    ) -> BoxFuture<'a, Response<S::Proposal>> {
        Box::pin(async move { self.attempt(request, view).await.unwrap_or_else(Response::from) })
    }
}
