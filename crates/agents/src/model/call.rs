//! Making one model call, and recording what came of it.

use serde_json::Value;
use tourmeet_core::chat::{
    Author, ChatModel, ChatRequest, Completion, ErrorKind, Message, ModelCall, Sampling,
    TextListener,
};
use tourmeet_core::{Note, Outcome, Response, SeatId};

use super::seat::ModelSeat;
use super::settings::ContextMode;
use super::subject::Subject;

/// One request to one model.
pub(super) struct Call<'a> {
    pub model: &'a dyn ChatModel,
    pub purpose: &'a str,
    pub attempt: u32,
    pub prompt: ChatRequest,
    /// Whether a shorter prompt could be sent in its place.
    pub can_shrink: bool,
}

/// What came of a [`Call`].
pub(super) struct CallResult<P> {
    pub response: Response<P>,
    /// See [`tourmeet_core::chat::Exchange::may_halt`].
    pub may_halt: bool,
}

impl<S: Subject> ModelSeat<S> {
    /// Makes a call. `read` turns the model's reply into an outcome, which it returns as an error
    /// if the reply is to be logged as refused.
    pub(super) async fn call(
        &self,
        call: Call<'_>,
        seat: SeatId,
        read: impl FnOnce(&Completion) -> Result<Outcome<S::Proposal>, Outcome<S::Proposal>>,
    ) -> Response<S::Proposal> {
        self.exchange(call, seat, None, read).await.response
    }

    /// Like [`Self::call`], but also says whether an unusable reply may halt the meeting. Any
    /// `listener` is given the reply while it is written.
    pub(super) async fn exchange(
        &self,
        call: Call<'_>,
        seat: SeatId,
        listener: Option<TextListener<'_>>,
        read: impl FnOnce(&Completion) -> Result<Outcome<S::Proposal>, Outcome<S::Proposal>>,
    ) -> CallResult<S::Proposal> {
        let Call { model, purpose, attempt, mut prompt, can_shrink } = call;
        let pseudonyms = self.briefing.pseudonyms.as_ref();
        pseudonyms.inspect(|pseudonyms| pseudonyms.hide_in(&mut prompt));
        let tokens = prompt.estimated_tokens();
        let exchange = match listener {
            Some(listener) => model.chat_aloud(prompt, listener).await,
            None => model.chat(prompt).await,
        };
        let mut record = ModelCall::new(seat, model.name(), purpose, attempt, &exchange);
        let can_shrink = can_shrink && self.settings.context_mode != ContextMode::None;
        let outcome = match exchange.result {
            Ok(mut completion) => {
                pseudonyms.inspect(|pseudonyms| pseudonyms.restore_in(&mut completion));
                read(&completion).unwrap_or_else(|outcome| {
                    record.refuse();
                    outcome
                })
            }
            Err(error) if error.kind == ErrorKind::Stopped => {
                return CallResult { response: error.into(), may_halt: false };
            }
            // Our count of tokens is only an estimate, so a server may still find the prompt too
            // long.
            Err(error) if error.kind == ErrorKind::Overflow && can_shrink => {
                let context_length = self.settings.max_context_length;
                Note::Overflowed { tokens, model: model.name().into(), context_length }.into()
            }
            Err(error) => Outcome::Error(error),
        };
        let response = Response { call: Some(Box::new(record)), outcome };
        CallResult { response, may_halt: exchange.may_halt }
    }
}

/// A prompt with no history.
pub(super) fn one_off(
    system: String,
    instruction: String,
    schema: Value,
    sampling: Sampling,
) -> ChatRequest {
    let messages = vec![Message { role: Author::User, parts: vec![instruction.into()] }];
    ChatRequest { system: system.into(), messages, fresh_parts: 1, schema, sampling }
}
