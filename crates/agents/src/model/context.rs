//! Fitting the history into the context. The system prompt and the instruction, and with them the
//! persona, the constraints and the current plan, are never dropped.

use std::sync::Arc;

use tourmeet_core::chat::{Author, ErrorKind, Message, ModelError, estimated_tokens};
use tourmeet_core::{Body, Note, Request, View};

use super::history::{self, Entry, quote};
use super::{ContextMode, ModelSeat, ModelSettings, Subject};

const OPENING: &str = "[The meeting begins. Conversation.]\n";
const OMISSION: &str = "[The earlier part of the meeting is left out.]\n";
/// Keeps the roles alternating between two of a seat's own steps.
const GO_ON: &str = "[Go on.]";

/// All that could go into one prompt.
pub(super) struct Context<'a> {
    pub settings: &'a ModelSettings,
    pub system: Arc<str>,
    instruction: String,
    /// The instruction to use if this turn, which shows the proposal on vote, is not dropped. What
    /// follows a shared record is read afresh in every call, so it repeats no more than it must.
    briefer: Option<(u32, String)>,
    /// What stands for the turns before `entries`.
    pub summary: Option<Summary<'a>>,
    pub entries: Vec<Entry>,
    /// The tokens that a prompt may have, and those that it must.
    pub room: u32,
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
        let minutes = format!("[Minutes of the meeting so far] {}\n", quote(self.text));
        match (self.text.is_empty(), self.complete) {
            (true, _) => OMISSION.into(),
            (false, true) => minutes,
            (false, false) => minutes + "[Some later turns are left out.]\n",
        }
    }
}

impl<S: Subject> ModelSeat<S> {
    pub(super) fn context<'a>(
        &'a self,
        request: &Request,
        view: &'a View<S::Proposal>,
        model: &str,
    ) -> Result<Context<'a>, ModelError> {
        let settings = &self.settings;
        let summary = summary(settings, view);
        let first = match settings.context_mode {
            ContextMode::FixedTurns => request.turn.saturating_sub(settings.fixed_turns_count),
            _ => summary.map_or(0, |summary| summary.before_turn),
        };
        let speaker = Some(request.seat).filter(|_| !settings.is_shared());
        let mut entries = history::entries(&self.briefing, view, first, speaker);
        let (system, mut instruction) =
            (self.system_prompt(view)?, self.instruction(request, view, false)?);
        let mut briefer = None;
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
            if view.on_vote.is_some() && first <= opened {
                briefer = Some((opened, kept + &self.instruction(request, view, true)?));
            }
        }
        let summary = summary.or((first > 1).then_some(Summary {
            text: "",
            before_turn: first,
            complete: false,
        }));
        Ok(Context { settings, system, instruction, briefer, summary, entries, room, fixed })
    }
}

impl Context<'_> {
    /// The conversation, and whether there is any history in it that could be dropped.
    pub(super) fn messages(&self) -> Result<(Vec<Message>, bool), ModelError> {
        let space = self.room - self.fixed;
        let minutes =
            self.summary.map(Summary::shown).filter(|text| estimated_tokens(text) <= space / 2);
        let space = space - minutes.as_deref().map_or(0, estimated_tokens);
        let dropped = self.entries_to_drop(space);
        if dropped > 0 && self.settings.context_mode == ContextMode::None {
            return Err(too_long(self.fixed + tokens(&self.entries), self.room));
        }
        let whole = dropped == 0 && self.summary.is_none();
        let opening = minutes.unwrap_or_else(|| if whole { OPENING } else { OMISSION }.into());
        let mut messages = vec![Message { role: Author::User, parts: vec![opening.into()] }];
        for entry in &self.entries[dropped..] {
            append(&mut messages, entry.author, entry.text.clone());
        }
        let gap =
            if messages.last().is_some_and(|last| last.role == Author::User) { "\n" } else { "" };
        let is_kept =
            |turn: u32| self.entries[..dropped].last().is_none_or(|last| last.turn < turn);
        let briefer = self.briefer.as_ref().filter(|(turn, _)| is_kept(*turn));
        let instruction = briefer.map_or(&self.instruction, |(_, briefer)| briefer);
        append(&mut messages, Author::User, format!("{gap}{instruction}").into());
        Ok((messages, dropped < self.entries.len()))
    }

    /// The cut moves in strides, since each move costs the provider's cache of the whole history.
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

/// The end of `entries` that fits in `space`.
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

/// Under the shared layout, what only this seat knows follows the record, and is read afresh in
/// every call. So it is kept to this turn's entries and the one before.
fn recent_private(private: &[Entry], turn: u32, space: u32) -> &[Entry] {
    let earlier = private.partition_point(|entry| entry.turn < turn);
    latest(&private[earlier.saturating_sub(1)..], space)
}

fn summary<'a, P>(settings: &ModelSettings, view: &'a View<P>) -> Option<Summary<'a>> {
    let summaries = view.events().filter_map(|event| match &event.body {
        Body::Noted {
            note: Note::Summarised { summary, before_turn, complete, shared_at },
            ..
        } if *shared_at == settings.shared_at() => {
            Some(Summary { text: summary, before_turn: *before_turn, complete: *complete })
        }
        _ => None,
    });
    let used = settings.context_mode == ContextMode::AutoCompact;
    summaries.filter(|_| used).max_by_key(|summary| summary.before_turn)
}

/// Less than the settings allow, if the server has found a prompt too long for this model. After a
/// halt the server may have been mended, so it is tried afresh.
pub(super) fn room<P>(settings: &ModelSettings, model: &str, view: &View<P>) -> u32 {
    let since_halt =
        view.events().rev().take_while(|event| !matches!(event.body, Body::Halted { .. }));
    let overflows = since_halt.filter_map(|event| match &event.body {
        Body::Noted { note: Note::Overflowed { tokens, model: of, context_length }, .. } => {
            (of == model && *context_length == settings.max_context_length)
                .then_some(tokens / 4 * 3)
        }
        _ => None,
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
