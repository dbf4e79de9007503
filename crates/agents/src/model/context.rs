//! Fitting the history into the context. The system prompt and the instruction, and with them the
//! persona, the constraints and the current plan, are never dropped.

use std::sync::Arc;

use tourmeet_core::chat::{Author, ErrorKind, Message, ModelError, estimated_tokens};
use tourmeet_core::{Body, Note, Request, View};

use super::history::{Entry, quote};
use super::seat::ModelSeat;
use super::settings::{ContextMode, ModelSettings};
use super::subject::Subject;

const OPENING: &str = "[The meeting begins. Conversation.]\n";
const OMISSION: &str = "[The earlier part of the meeting is left out.]\n";
/// Goes between two of a seat's own steps, since providers need the roles to alternate.
const GO_ON: &str = "[Go on.]";

/// All that could go into one prompt.
pub(super) struct PromptContext<'a> {
    pub settings: &'a ModelSettings,
    pub system: Arc<str>,
    instruction: String,
    /// A turn that shows the proposal on vote, and a shorter instruction to use if that turn stays
    /// in the prompt. Whatever follows a shared record is never cached, so it should repeat as
    /// little as it can.
    short_instruction: Option<(u32, String)>,
    /// The summary that replaces the turns before `entries`.
    pub summary: Option<Summary<'a>>,
    pub entries: Vec<Entry>,
    /// The most tokens that the prompt may have.
    pub room: u32,
    /// The tokens of the parts that are never dropped.
    pub fixed: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Summary<'a> {
    pub text: &'a str,
    pub before_turn: u32,
    complete: bool,
}

impl Summary<'_> {
    pub(super) fn shown(self) -> String {
        let summary_text = format!("[Minutes of the meeting so far] {}\n", quote(self.text));
        match (self.text.is_empty(), self.complete) {
            (true, _) => OMISSION.into(),
            (false, true) => summary_text,
            (false, false) => summary_text + "[Some later turns are left out.]\n",
        }
    }
}

impl<S: Subject> ModelSeat<S> {
    pub(super) fn context<'a>(
        &'a self,
        request: &Request,
        view: &'a View<S::Proposal>,
        model: &str,
    ) -> Result<PromptContext<'a>, ModelError> {
        let settings = &self.settings;
        let summary = summary(settings, view);
        let first = match settings.context_mode {
            ContextMode::FixedTurns => request.turn.saturating_sub(settings.fixed_turns_count),
            ContextMode::AutoCompact | ContextMode::Truncate | ContextMode::None => {
                summary.map_or(0, |summary| summary.before_turn)
            }
        };
        let speaker = Some(request.seat).filter(|_| !settings.is_shared());
        let mut entries = self.briefing.entries(view, first, speaker);
        let system = self.system_prompt(view)?;
        let mut instruction = self.instruction(request, view, false)?;
        let mut short_instruction = None;
        let mut fixed = [&*system, OMISSION, &instruction].map(estimated_tokens).iter().sum();
        let most = settings.room_for_prompt();
        if fixed > most {
            return Err(too_long(fixed, most));
        }
        let room = room(settings, model, view).max(fixed);
        if settings.is_shared() {
            let private: Vec<Entry> = entries.extract_if(.., |entry| entry.private).collect();
            let kept = recent_private(&private, request.turn, (room - fixed) / 2);
            fixed += tokens(kept);
            let kept: String = kept.iter().map(|entry| &*entry.text).collect();
            instruction.insert_str(0, &kept);
            let opened = first_open_turn(request, view);
            if view.on_vote.is_some() && self.briefing.has_discussion && first <= opened {
                short_instruction = Some((opened, kept + &self.instruction(request, view, true)?));
            }
        }
        let summary = summary.or((first > 1).then_some(Summary {
            text: "",
            before_turn: first,
            complete: false,
        }));
        Ok(PromptContext {
            settings,
            system,
            instruction,
            short_instruction,
            summary,
            entries,
            room,
            fixed,
        })
    }
}

impl PromptContext<'_> {
    /// The conversation, and whether there is any history in it that could be dropped.
    pub(super) fn messages(&self) -> Result<(Vec<Message>, bool), ModelError> {
        let space = self.room - self.fixed;
        let summary_text =
            self.summary.map(Summary::shown).filter(|text| estimated_tokens(text) <= space / 2);
        let space = space - summary_text.as_deref().map_or(0, estimated_tokens);
        let dropped = self.entries_to_drop(space);
        if dropped > 0 && self.settings.context_mode == ContextMode::None {
            return Err(too_long(self.fixed + tokens(&self.entries), self.room));
        }
        let whole = dropped == 0 && self.summary.is_none();
        let opening = summary_text.unwrap_or_else(|| if whole { OPENING } else { OMISSION }.into());
        let mut messages = vec![Message { role: Author::User, parts: vec![opening.into()] }];
        for entry in &self.entries[dropped..] {
            append(&mut messages, entry.author, entry.text.clone());
        }
        let gap =
            if messages.last().is_some_and(|last| last.role == Author::User) { "\n" } else { "" };
        let is_kept =
            |turn: u32| self.entries[..dropped].last().is_none_or(|last| last.turn < turn);
        let short_instruction = self.short_instruction.as_ref().filter(|(turn, _)| is_kept(*turn));
        let instruction =
            short_instruction.map_or(&self.instruction, |(_, short_instruction)| short_instruction);
        append(&mut messages, Author::User, format!("{gap}{instruction}").into());
        Ok((messages, dropped < self.entries.len()))
    }

    /// How many of the oldest entries to leave out. They are dropped in large batches, since every
    /// change to the start of the history invalidates the provider's cache of it.
    fn entries_to_drop(&self, space: u32) -> usize {
        let excess = tokens(&self.entries).saturating_sub(space);
        let stride = self.room / 5;
        let excess =
            if space >= 2 * stride { excess.next_multiple_of(stride.max(1)) } else { excess };
        let mut dropped = 0;
        let before_cut = |entry: &&Entry| {
            let more_to_drop = dropped < excess;
            dropped += weight(entry);
            more_to_drop
        };
        self.entries.iter().take_while(before_cut).count()
    }
}

/// An entry's tokens, with the filler that may go before a seat's own.
fn weight(entry: &Entry) -> u32 {
    entry.tokens + if entry.author == Author::Assistant { estimated_tokens(GO_ON) } else { 0 }
}

pub(super) fn tokens(entries: &[Entry]) -> u32 {
    entries.iter().map(weight).fold(0, u32::saturating_add)
}

/// The latest entries that together fit in `space` tokens.
pub(super) fn latest(entries: &[Entry], space: u32) -> &[Entry] {
    let mut used = 0_u32;
    let fitting = entries.iter().rev().take_while(|entry| {
        used = used.saturating_add(weight(entry));
        used <= space
    });
    &entries[entries.len() - fitting.count()..]
}

/// The turn that opened the vote under way, or else this one.
pub(super) fn first_open_turn<P>(request: &Request, view: &View<P>) -> u32 {
    let opening = view.events().rev().find(|event| matches!(event.body, Body::VoteOpened { .. }));
    opening.filter(|_| view.on_vote.is_some()).map_or(request.turn, |event| event.turn)
}

/// The private entries to show under the shared layout. They follow the record and are never
/// cached, so only this turn's entries and the last one before them are kept.
fn recent_private(private: &[Entry], turn: u32, space: u32) -> &[Entry] {
    let earlier = private.partition_point(|entry| entry.turn < turn);
    latest(&private[earlier.saturating_sub(1)..], space)
}

fn summary<'a, P>(settings: &ModelSettings, view: &'a View<P>) -> Option<Summary<'a>> {
    let summaries = view.events().filter_map(|event| {
        let Body::Noted { note, .. } = &event.body else { return None };
        let Note::Summarised { summary, before_turn, complete, shared_at } = note else {
            return None;
        };
        let summary = Summary { text: summary, before_turn: *before_turn, complete: *complete };
        (*shared_at == settings.shared_at()).then_some(summary)
    });
    let used = settings.context_mode == ContextMode::AutoCompact;
    summaries.filter(|_| used).max_by_key(|summary| summary.before_turn)
}

/// The most tokens that a prompt for this model may have. It is less than the settings allow if the
/// server has found a prompt too long. Overflows from before a halt are ignored, since the server
/// may have been fixed since.
pub(super) fn room<P>(settings: &ModelSettings, model: &str, view: &View<P>) -> u32 {
    let since_halt =
        view.events().rev().take_while(|event| !matches!(event.body, Body::Halted { .. }));
    let overflows = since_halt.filter_map(|event| {
        let Body::Noted { note, .. } = &event.body else { return None };
        let Note::Overflowed { tokens, model: of, context_length } = note else { return None };
        (of == model && *context_length == settings.max_context_length).then_some(tokens / 4 * 3)
    });
    overflows
        .filter(|_| settings.context_mode != ContextMode::None)
        .fold(settings.room_for_prompt(), u32::min)
}

fn too_long(needed: u32, room: u32) -> ModelError {
    let message = format!(
        "the prompt is too long: about {needed} tokens, with room for {room}; raise \
         `max_context_length` and the server's context length, or lower `max_tokens`"
    );
    ModelError::new(ErrorKind::Overflow, message)
}

fn append(messages: &mut Vec<Message>, role: Author, part: Arc<str>) {
    match messages.last_mut().filter(|last| last.role == role) {
        Some(last) if role == Author::User => last.parts.push(part),
        Some(_) => messages.extend([
            Message { role: Author::User, parts: vec![GO_ON.into()] },
            Message { role, parts: vec![part] },
        ]),
        None => messages.push(Message { role, parts: vec![part] }),
    }
}
