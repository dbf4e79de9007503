//! A persona played by a language model.

mod cast;
mod checkup;
mod choice;
mod compaction;
mod context;
mod drafting;
mod extract;
mod history;
mod instruction;
mod judge;
mod prompts;
mod reply;
mod schema;
mod settings;
mod system;
mod tour;
mod unusable;
mod writer;

use std::sync::Arc;

use serde_json::{Map, Value};
use tourmeet_core::chat::{
    Author, ChatModel, ChatRequest, Completion, ErrorKind, Finish, Message, ModelCall, ModelError,
    Sampling,
};
use tourmeet_core::{
    BoxFuture, Cause, Fault, Note, Outcome, Persona, Proposal, Reply, Request, Response, Seat,
    SeatId, Seed, Term, View,
};

pub use cast::SeatModels;
pub use checkup::check_model;
pub use choice::Choice;
pub use drafting::{DRAFT_PURPOSE, DraftSeat};
pub use judge::JudgeSeat;
pub use prompts::Prompts;
use settings::ContextMode;
pub use settings::ModelSettings;
pub use system::check_system_prompt;
pub use tour::Tour;
pub use unusable::Patience;
pub use writer::{Brief, Writer};

/// How one kind of proposal is shown to a model and read back from it.
pub trait Subject: Send + Sync + 'static {
    type Proposal: Proposal;

    /// The key that marks a reply as a proposal.
    const REPLY_KEY: &str;

    /// The template that asks for one.
    const TEMPLATE: &str;

    /// What every proposal must respect, a phrase for each.
    fn constraints(&self) -> Vec<String>;

    fn describe(&self, proposal: &Self::Proposal) -> String;

    fn difference(&self, current: &Self::Proposal, proposed: &Self::Proposal) -> String;

    /// What the `shared` template tells everyone once.
    fn background_facts(&self) -> Value;

    /// What the `propose` template needs to know.
    fn guidance(&self, asking: &Asking) -> Value;

    fn schema(&self, asking: &Asking) -> Value;

    fn read(&self, reply: &Map<String, Value>) -> Result<Self::Proposal, Fault>;

    /// A line for each issue, with its options.
    fn issues(&self) -> Vec<String> {
        Vec::new()
    }

    /// What is settled, open and promised, a line for each.
    fn ledger(&self, _: &View<Self::Proposal>) -> Vec<String> {
        Vec::new()
    }

    /// The options that a commitment may name, each with its label.
    fn terms(&self) -> Vec<(Term, String)> {
        Vec::new()
    }
}

/// Who is asked for a proposal, and how.
pub struct Asking<'a> {
    persona: &'a Persona,
    settings: &'a ModelSettings,
    attempt: u32,
    narrowed: bool,
}

/// What every model seat in a meeting is told.
pub struct Briefing<S> {
    pub title: String,
    pub global_goals: String,
    /// How a proposal is adopted, in a sentence.
    pub voting: String,
    pub ends_on_adoption: bool,
    pub patience: Patience,
    pub prompts: Arc<Prompts>,
    pub subject: S,
    pub record: history::Lines,
}

pub struct ModelSeat<S> {
    pub briefing: Arc<Briefing<S>>,
    pub persona: Persona,
    pub settings: ModelSettings,
    pub cast: SeatModels,
    pub seed: Seed,
    pub standing: system::Standing,
}

/// One request to one model.
struct Call<'a> {
    model: &'a dyn ChatModel,
    purpose: &'a str,
    attempt: u32,
    prompt: ChatRequest,
    /// Whether a shorter prompt could be sent in its place.
    can_shrink: bool,
}

/// What came of a [`Call`].
struct Called<P> {
    response: Response<P>,
    /// See [`tourmeet_core::chat::Exchange::may_halt`].
    may_halt: bool,
}

impl<S: Subject> ModelSeat<S> {
    fn asking(&self, request: &Request, narrowed: bool) -> Asking<'_> {
        let (persona, settings) = (&self.persona, &self.settings);
        Asking { persona, settings, attempt: request.attempt, narrowed }
    }

    /// A helper may well refuse the temperature and effort that suit the seat's own model.
    fn sampling(&self, model: &dyn ChatModel, seed: Seed) -> Sampling {
        let own = self.settings.sampling(seed);
        if model.name() == self.cast.own.name() {
            own
        } else {
            Sampling { temperature: None, reasoning_effort: None, ..own }
        }
    }

    async fn attempt(
        &self,
        request: &Request,
        view: &View<S::Proposal>,
    ) -> Result<Response<S::Proposal>, ModelError> {
        let (scout, seed) = (self.cast.scout(request, view), request.seed(self.seed));
        let (model, purpose, seed) = match scout {
            Some(scout) => (scout, "step", seed.derive("step", 0_u8)),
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
        let read = |completion: &Completion| match self.read(completion, request, view) {
            Ok(Reply::Act(action, _)) if scout.is_some() && action.kind().ends_turn() => {
                Ok(deferred())
            }
            Err(_) if scout.is_some() => Err(deferred()),
            Ok(reply) => Ok(Outcome::Reply(reply)),
            Err(fault) => Err(Outcome::Reply(Reply::Invalid(fault))),
        };
        let Called { mut response, may_halt } = self.exchange(call, request.seat, read).await;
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

    /// `read` says what follows from a reply, as an error if the reply was no good.
    async fn call(
        &self,
        call: Call<'_>,
        seat: SeatId,
        read: impl FnOnce(&Completion) -> Result<Outcome<S::Proposal>, Outcome<S::Proposal>>,
    ) -> Response<S::Proposal> {
        self.exchange(call, seat, read).await.response
    }

    async fn exchange(
        &self,
        call: Call<'_>,
        seat: SeatId,
        read: impl FnOnce(&Completion) -> Result<Outcome<S::Proposal>, Outcome<S::Proposal>>,
    ) -> Called<S::Proposal> {
        let Call { model, purpose, attempt, prompt, can_shrink } = call;
        let tokens = prompt.estimated_tokens();
        let exchange = model.chat(prompt).await;
        let mut record = ModelCall::new(seat, model.name(), purpose, attempt, &exchange);
        let can_shrink = can_shrink && self.settings.context_mode != ContextMode::None;
        let outcome = match exchange.result {
            Ok(completion) => read(&completion).unwrap_or_else(|outcome| {
                record.refuse();
                outcome
            }),
            Err(error) if error.kind == ErrorKind::Stopped => {
                return Called { response: error.into(), may_halt: false };
            }
            // Our count of tokens is an estimate, so the server has the last word on what fits.
            Err(error) if error.kind == ErrorKind::Overflow && can_shrink => {
                let context_length = self.settings.max_context_length;
                Note::Overflowed { tokens, model: model.name().into(), context_length }.into()
            }
            Err(error) => Outcome::Error(error),
        };
        let response = Response { call: Some(Box::new(record)), outcome };
        Called { response, may_halt: exchange.may_halt }
    }

    fn read(
        &self,
        completion: &Completion,
        request: &Request,
        view: &View<S::Proposal>,
    ) -> Result<Reply<S::Proposal>, Fault> {
        reply::read(
            finished(completion, &self.settings)?,
            request,
            view,
            &self.briefing.subject,
            self.cast.own.name(),
        )
    }
}

/// The reply, if it ran to its end.
fn finished<'a>(
    completion: &'a Completion,
    settings: &ModelSettings,
) -> Result<&'a Completion, Fault> {
    let cap = settings.output_cap();
    let cut_off = |what| Err(Fault::new(Cause::CutOff, what));
    match completion.finish {
        Finish::CutOff if extract::without_reasoning(&completion.text).is_empty() => {
            cut_off(format!("Reasoning used up the output cap (`max_tokens`, {cap}). Think less."))
        }
        Finish::CutOff => {
            cut_off(format!("The reply was cut off (`max_tokens`, {cap}). Be brief."))
        }
        Finish::Declined => Err(Fault::new(Cause::Declined, "The model declined to reply.")),
        Finish::OffSchema => Err(Fault::new(
            Cause::Malformed,
            "The reply did not fit its schema. Reply with one JSON object, as asked.",
        )),
        Finish::Complete => Ok(completion),
    }
}

/// A prompt with no history.
fn one_off(system: String, instruction: String, schema: Value, sampling: Sampling) -> ChatRequest {
    let messages = vec![Message { role: Author::User, parts: vec![instruction.into()] }];
    ChatRequest { system: system.into(), messages, fresh_parts: 1, schema, sampling }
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
