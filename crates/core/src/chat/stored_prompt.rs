//! A prompt as the log has it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Author, ChatRequest, Message, Sampling};
use crate::SeatId;

/// A prompt in pieces, of which some may refer to earlier prompts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredPrompt {
    /// The settings that were sent with it.
    #[serde(flatten)]
    pub sampling: Sampling,
    pub(super) pieces: Vec<Piece>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Piece {
    System(Arc<str>),
    User(Arc<str>),
    Assistant(Arc<str>),
    Schema(Arc<str>),
    /// What the endpoint's config added to the request and took from it, as JSON.
    Extras(Arc<str>),
    /// A seat, and the start and length of a run of pieces in its latest prompt.
    Copy(SeatId, usize, usize),
}

impl StoredPrompt {
    pub(super) fn whole(request: &ChatRequest, extras: Option<Arc<str>>) -> Self {
        let mut pieces = vec![Piece::System(request.system.clone())];
        pieces.extend(request.parts().map(|(role, part)| match role {
            Author::User => Piece::User(part.clone()),
            Author::Assistant => Piece::Assistant(part.clone()),
        }));
        pieces.push(Piece::Schema(
            serde_json::to_string(&request.schema).expect("it is JSON").into(),
        ));
        pieces.extend(extras.map(Piece::Extras));
        Self { sampling: request.sampling, pieces }
    }

    /// The endpoint's `extra_body`, `headers` and `omit`, if this is whole and there were any.
    pub fn extras(&self) -> Option<serde_json::Value> {
        let Piece::Extras(json) = self.pieces.last()? else { return None };
        serde_json::from_str(json).ok()
    }

    /// The request, if this is whole or a [`super::PromptTrail`] has restored it.
    pub fn request(&self) -> ChatRequest {
        let mut system = Arc::from("");
        let mut schema = serde_json::Value::Null;
        let mut messages: Vec<Message> = Vec::new();
        let mut append = |role, part: &Arc<str>| match messages.last_mut() {
            Some(last) if last.role == role => last.parts.push(part.clone()),
            _ => messages.push(Message { role, parts: vec![part.clone()] }),
        };
        for piece in &self.pieces {
            match piece {
                Piece::System(text) => system = text.clone(),
                Piece::User(part) => append(Author::User, part),
                Piece::Assistant(part) => append(Author::Assistant, part),
                Piece::Schema(text) => schema = serde_json::from_str(text).unwrap_or_default(),
                Piece::Extras(_) | Piece::Copy(..) => {}
            }
        }
        ChatRequest { system, messages, fresh_parts: 0, schema, sampling: self.sampling }
    }
}
