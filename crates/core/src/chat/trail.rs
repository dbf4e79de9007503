//! Keeping every prompt exactly, in space that grows with the meeting and not with its square.
//!
//! Most of a prompt repeats some seat's latest one, so it is stored as runs copied from those and
//! the few parts that are new.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Author, ChatRequest, Message, ModelCall, Sampling};
use crate::SeatId;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredPrompt {
    #[serde(flatten)]
    pub sampling: Sampling,
    pieces: Vec<Piece>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Piece {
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

    /// The request, if this is whole or a [`PromptTrail`] has restored it.
    pub fn request(&self) -> ChatRequest {
        let (mut system, mut schema) = (Arc::from(""), serde_json::Value::Null);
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

/// Each seat's latest prompt. It must be given a meeting's calls in the order of the log.
#[derive(Debug, Default)]
pub struct PromptTrail {
    latest: BTreeMap<SeatId, Vec<Piece>>,
    last_seat: Option<SeatId>,
}

impl PromptTrail {
    /// Shortens the prompt of a call that was just made.
    pub fn shorten(&mut self, call: &mut ModelCall) {
        let mut whole = std::mem::take(&mut call.prompt.pieces);
        let mut at = 0;
        while at < whole.len() {
            let Some((seat, start, length)) = self.longest_run(&whole[at..], call.seat) else {
                call.prompt.pieces.push(whole[at].clone());
                at += 1;
                continue;
            };
            call.prompt.pieces.push(Piece::Copy(seat, start, length));
            // Seats then share one copy of the text in memory too.
            whole[at..at + length].clone_from_slice(&self.latest[&seat][start..start + length]);
            at += length;
        }
        self.remember(call.seat, whole);
    }

    /// The whole prompt of a stored call.
    pub fn restore(&mut self, call: &ModelCall) -> StoredPrompt {
        let run = |piece| match piece {
            &Piece::Copy(seat, start, length) => (self.latest.get(&seat))
                .and_then(|pieces| pieces.get(start..start.checked_add(length)?))
                .unwrap_or_default(),
            piece => std::slice::from_ref(piece),
        };
        let pieces: Vec<Piece> = call.prompt.pieces.iter().flat_map(run).cloned().collect();
        self.remember(call.seat, pieces.clone());
        StoredPrompt { sampling: call.prompt.sampling, pieces }
    }

    fn remember(&mut self, seat: SeatId, pieces: Vec<Piece>) {
        self.latest.insert(seat, pieces);
        self.last_seat = Some(seat);
    }

    /// The seat's own prompt has the old history, and the last caller's has the news.
    fn longest_run(&self, wanted: &[Piece], own: SeatId) -> Option<(SeatId, usize, usize)> {
        let sources = [Some(own), self.last_seat.filter(|last| *last != own)].into_iter().flatten();
        let runs = sources.filter_map(|seat| Some((seat, self.latest.get(&seat)?))).flat_map(
            |(seat, pieces)| {
                (0..pieces.len()).map(move |start| {
                    let alike = pieces[start..].iter().zip(wanted).take_while(|(a, b)| a == b);
                    (seat, start, alike.count())
                })
            },
        );
        runs.filter(|(_, _, length)| *length > 0).max_by_key(|(_, _, length)| *length)
    }
}
