//! A persona played by a language model.

mod context;
mod extract;
mod history;
mod instruction;
mod prompts;
mod reply;
mod schema;
mod settings;
mod system;
mod tour;

use std::sync::Arc;

use serde_json::{Map, Value};
use tourmeet_core::chat::{
    CallOutcome, ChatModel, ChatRequest, Completion, ErrorKind, Finish, ModelCall, ModelError,
};
use tourmeet_core::{
    BoxFuture, Cause, Fault, Note, Outcome, Persona, Proposal, Reply, Request, Response, Seat,
    Seed, View,
};

pub use prompts::Prompts;
pub use settings::{ContextMode, ModelSettings};
pub use system::check_system_prompt;
pub use tour::Tour;

/// How one kind of proposal is shown to a model and read back from it.
pub trait Subject: Send + Sync + 'static {
    type Proposal: Proposal;

    /// The key that marks a reply as a proposal.
    const REPLY_KEY: &str;

    /// What every proposal must respect, a phrase for each.
    fn constraints(&self) -> Vec<String>;

    fn describe(&self, proposal: &Self::Proposal) -> String;

    fn difference(&self, current: &Self::Proposal, proposed: &Self::Proposal) -> String;

    /// What the `propose` template needs to know.
    fn guidance(&self, asking: &Asking) -> Value;

    fn schema(&self, asking: &Asking) -> Value;

    fn read(&self, reply: &Map<String, Value>) -> Result<Self::Proposal, Fault>;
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
    pub prompts: Arc<Prompts>,
    pub subject: S,
}

pub struct ModelSeat<S> {
    pub briefing: Arc<Briefing<S>>,
    pub persona: Persona,
    pub settings: ModelSettings,
    pub model: Arc<dyn ChatModel>,
    pub seed: Seed,
}

impl<S: Subject> ModelSeat<S> {
    fn asking(&self, request: &Request) -> Asking<'_> {
        let (persona, settings) = (&self.persona, &self.settings);
        Asking {
            persona,
            settings,
            attempt: request.attempt,
            narrowed: self.model.narrows_schemas(),
        }
    }

    fn prompt(
        &self,
        request: &Request,
        view: &View<S::Proposal>,
    ) -> Result<ChatRequest, ModelError> {
        let system = self.system_prompt(view)?;
        let instruction = self.instruction(request, view)?;
        let history = history::entries(&self.briefing.subject, request.seat, view);
        let messages = context::fit(&system, history, instruction, &self.settings, view)?;
        Ok(ChatRequest {
            system,
            messages,
            schema: self.schema(request, view),
            temperature: self.settings.temperature,
            seed: request.seed(self.seed).for_provider(),
            max_tokens: self.settings.output_cap(),
            context_length: self.settings.max_context_length,
            reasoning_effort: self.settings.reasoning_effort,
        })
    }

    fn read(
        &self,
        completion: &Completion,
        request: &Request,
        view: &View<S::Proposal>,
    ) -> Result<Reply<S::Proposal>, Fault> {
        let cap = self.settings.output_cap();
        let cut_off = |what| Err(Fault::new(Cause::CutOff, what));
        match completion.finish {
            Finish::CutOff if extract::without_reasoning(&completion.text).is_empty() => cut_off(
                format!("Reasoning used up the output cap (`max_tokens`, {cap}). Think less."),
            ),
            Finish::CutOff => {
                cut_off(format!("The reply was cut off (`max_tokens`, {cap}). Be brief."))
            }
            Finish::Declined => Err(Fault::new(Cause::Declined, "The model declined to reply.")),
            Finish::Complete => {
                reply::read(&completion.text, request, view, &self.briefing.subject)
            }
        }
    }

    async fn attempt(&self, request: &Request, view: &View<S::Proposal>) -> Response<S::Proposal> {
        let prompt = match self.prompt(request, view) {
            Ok(prompt) => prompt,
            Err(error) => return Response { call: None, outcome: Outcome::Error(error) },
        };
        let exchange = self.model.chat(&prompt).await;
        let mut call = ModelCall {
            seat: request.seat,
            model: self.model.name().to_owned(),
            purpose: request.task.kind().to_string(),
            attempt: request.attempt,
            seed: prompt.seed,
            outcome: CallOutcome::Error,
            usage: Default::default(),
            latency_ms: exchange.latency_ms,
            reply: String::new(),
        };
        let outcome = match exchange.result {
            Ok(completion) => {
                let reply = self.read(&completion, request, view).unwrap_or_else(Reply::Invalid);
                let cut_off = completion.finish == Finish::CutOff;
                call.outcome = if cut_off { CallOutcome::CutOff } else { CallOutcome::Ok };
                (call.usage, call.reply) = (completion.usage, completion.text);
                Outcome::Reply(reply)
            }
            Err(error) => {
                call.reply = error.message.clone();
                if error.kind == ErrorKind::Overflow {
                    call.outcome = CallOutcome::Overflow;
                }
                self.after_error(error, &prompt)
            }
        };
        Response { call: Some(call), outcome }
    }

    /// Our count of tokens is an estimate, so the server has the last word on what fits.
    fn after_error(&self, error: ModelError, prompt: &ChatRequest) -> Outcome<S::Proposal> {
        if error.kind == ErrorKind::Overflow && self.settings.context_mode != ContextMode::None {
            return Outcome::Note(Note::Overflowed { tokens: context::prompt_tokens(prompt) });
        }
        Outcome::Error(error)
    }
}

impl<S: Subject> Seat<S::Proposal> for ModelSeat<S> {
    fn respond<'a>(
        &'a self,
        request: &'a Request,
        view: &'a View<S::Proposal>,
    ) -> BoxFuture<'a, Response<S::Proposal>> {
        Box::pin(self.attempt(request, view))
    }
}
