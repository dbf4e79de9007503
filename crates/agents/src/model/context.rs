//! Fitting the history into the context. The system prompt and the instruction, and with them the
//! persona, the constraints and the current plan, are never dropped.

use tourmeet_core::chat::{Author, ChatRequest, ErrorKind, Message, ModelError};
use tourmeet_core::{Body, Note, View};

use super::history::Entry;
use super::{ContextMode, ModelSettings};

const OPENING: &str = "[The meeting begins. Conversation.]";
const OMISSION: &str = "[The earlier part of the meeting is left out.]";
/// Keeps the roles alternating between two of a seat's own steps.
const GO_ON: &str = "[Go on.]";
/// A role marker or a line break.
const FRAMING_TOKENS: u32 = 4;

/// An estimate on the high side: three and a half ASCII characters to a token, and others one.
fn tokens(text: &str) -> u32 {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    let others = text.chars().count() - ascii;
    (ascii * 2 / 7 + others) as u32 + FRAMING_TOKENS
}

pub(super) fn prompt_tokens(prompt: &ChatRequest) -> u32 {
    tokens(&prompt.system) + prompt.messages.iter().map(|m| tokens(&m.content)).sum::<u32>()
}

pub(super) fn fit<P>(
    system: &str,
    mut history: Vec<Entry>,
    instruction: String,
    settings: &ModelSettings,
    view: &View<P>,
) -> Result<Vec<Message>, ModelError> {
    let room = room(settings, view);
    let fixed = tokens(system) + tokens(OMISSION) + tokens(&instruction);
    let mut used = fixed;
    let fitting = history.iter().rev().take_while(|entry| {
        used += tokens(&entry.text);
        used <= room
    });
    let mut dropped = history.len() - fitting.count();
    if fixed > room || (dropped > 0 && settings.context_mode == ContextMode::None) {
        let message = format!(
            "the prompt needs more than the {room} tokens that there is room for; raise \
             `max_context_length` and the server's context length, or lower `max_tokens`"
        );
        return Err(ModelError { kind: ErrorKind::Overflow, message });
    }
    if let (ContextMode::FixedTurns, Some(now)) = (settings.context_mode, view.events().last()) {
        let first_kept = now.turn.saturating_sub(settings.fixed_turns_count);
        dropped = dropped.max(history.partition_point(|entry| entry.turn < first_kept));
    }
    let opening = if dropped == 0 { OPENING } else { OMISSION };
    let mut messages = vec![Message { role: Author::User, content: opening.into() }];
    for entry in history.drain(dropped..) {
        append(&mut messages, entry.author, entry.text, "\n");
    }
    append(&mut messages, Author::User, instruction, "\n\n");
    Ok(messages)
}

/// Less than the settings allow, if the server has found a prompt too long.
fn room<P>(settings: &ModelSettings, view: &View<P>) -> u32 {
    let overflows = view.events().filter_map(|event| match event.body {
        Body::Noted { note: Note::Overflowed { tokens }, .. } => Some(tokens / 4 * 3),
        _ => None,
    });
    overflows.fold(settings.room_for_prompt(), u32::min)
}

fn append(messages: &mut Vec<Message>, role: Author, content: String, gap: &str) {
    match messages.last_mut().filter(|last| last.role == role) {
        Some(last) if role == Author::User => last.content.extend([gap, &content]),
        Some(_) => messages.extend([
            Message { role: Author::User, content: GO_ON.into() },
            Message { role, content },
        ]),
        None => messages.push(Message { role, content }),
    }
}
