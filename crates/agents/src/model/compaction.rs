//! The `auto_compact` context mode, in which a model writes a summary that replaces the older
//! turns.

use serde_json::json;
use tourmeet_core::chat::{Completion, Finish, ModelError, estimated_tokens};
use tourmeet_core::{Body, Note, Phase, Request, Response, View, names};

use super::call::{Call, one_off};
use super::context::{PromptContext, Summary, first_open_turn, latest, room, tokens};
use super::extract::{object_with, text_of};
use super::history::quote;
use super::schema::{object, text};
use super::seat::ModelSeat;
use super::settings::ContextMode;
use super::subject::Subject;

const ATTEMPTS: u32 = 3;
const SHORTEST_SUMMARY: u32 = 60;

/// A summary that is due.
pub(super) struct Compaction<'a> {
    earlier: Option<Summary<'a>>,
    before_turn: u32,
    /// The summary's share of the context, in tokens.
    share: u32,
}

impl<'a> PromptContext<'a> {
    /// The summary that must be written before this request is answered, if one is due.
    pub(super) fn compaction<P>(
        &self,
        request: &Request,
        view: &View<P>,
    ) -> Option<Compaction<'a>> {
        let settings = self.settings;
        let part_of = |whole: u32, share: f64| (f64::from(whole) * share) as u32;
        let threshold =
            part_of(settings.max_context_length, settings.auto_compact_threshold).min(self.room);
        // Voters wait until they must, or in a parallel vote each would pay for the same summary.
        let limit = if request.phase == Phase::Voting { self.room } else { threshold };
        let summary_tokens = self.summary.map_or(0, |summary| estimated_tokens(&summary.shown()));
        let fits = self.fixed + summary_tokens + tokens(&self.entries) <= limit;
        if fits || settings.context_mode != ContextMode::AutoCompact || threshold <= self.fixed {
            return None;
        }
        let target =
            part_of(threshold, settings.auto_compact_target / settings.auto_compact_threshold);
        let space = target.saturating_sub(self.fixed).max((threshold - self.fixed) / 3);
        let recent = part_of(space, settings.compact_recent_ratio);
        let older = &self.entries[..self.entries.len() - latest(&self.entries, recent).len()];
        // A vote under way is not summarised: this seat may not have seen all of it yet.
        let before_turn = (older.last()?.turn + 1).min(first_open_turn(request, view));
        let share = (space - recent).max(SHORTEST_SUMMARY).min(settings.output_cap() / 2);
        let compaction = Compaction { earlier: self.summary, before_turn, share };
        (older.first()?.turn < before_turn).then_some(compaction)
    }
}

impl<S: Subject> ModelSeat<S> {
    /// Has a model write the summary. It returns none if not even one line of the record fits in
    /// that call, and the older turns are then simply dropped.
    pub(super) async fn summarise(
        &self,
        mut due: Compaction<'_>,
        request: &Request,
        view: &View<S::Proposal>,
    ) -> Result<Option<Response<S::Proposal>>, ModelError> {
        let notes = view.events().rev().filter_map(|event| {
            if let Body::Noted { note, .. } = &event.body { Some(note) } else { None }
        });
        let attempt = 1 + notes.take_while(|note| **note == Note::SummaryRefused).count() as u32;
        let model = self.cast.summary.as_ref().unwrap_or(&self.cast.own);
        let room = room(&self.settings, model.name(), view);
        let Some((system, instruction)) = self.summary_prompt(&mut due, room, view)? else {
            return Ok(None);
        };
        let seed = request.seed(self.seed).derive("summary", due.before_turn * ATTEMPTS + attempt);
        let schema = object(vec![("summary", text(due.share * 3, model.narrows_schemas()))]);
        let prompt = one_off(system, instruction, schema, self.sampling(&**model, seed));
        let call = Call { model: &**model, purpose: "summary", attempt, prompt, can_shrink: true };
        let read = |completion: &Completion| {
            let reply = object_with(completion, "summary").ok();
            let summary = reply.map(|reply| text_of(&reply, "summary"));
            let summary =
                summary.filter(|text| !text.is_empty() && completion.finish == Finish::Complete);
            let note = |summary, complete| {
                let shared_at = self.settings.shared_at();
                Note::Summarised { summary, before_turn: due.before_turn, complete, shared_at }
            };
            match summary {
                Some(summary) => Ok(note(within(&summary, due.share), true).into()),
                None if attempt < ATTEMPTS => Err(Note::SummaryRefused.into()),
                None => {
                    Err(note(due.earlier.map_or("", |earlier| earlier.text).into(), false).into())
                }
            }
        };
        Ok(Some(self.call(call, request.seat, read).await))
    }

    /// If the older turns are too many for one call, `due` is cut back to those that fit.
    fn summary_prompt(
        &self,
        due: &mut Compaction,
        room: u32,
        view: &View<S::Proposal>,
    ) -> Result<Option<(String, String)>, ModelError> {
        let prompts = &self.briefing.prompts;
        let mut values = self.fixed_values(view);
        values["earlier_summary"] =
            json!(due.earlier.map(|s| s.text).filter(|t| !t.is_empty()).map(quote));
        values["most_words"] = json!(due.share / 2);
        values["record"] = json!("");
        let system = prompts.render("secretary.j2", &values)?;
        let mut used =
            estimated_tokens(&system) + estimated_tokens(&prompts.render("summary.j2", &values)?);
        let first = due.earlier.map_or(0, |earlier| earlier.before_turn);
        let mut entries = self.briefing.entries(view, first, None);
        entries.retain(|entry| {
            entry.turn < due.before_turn && !(entry.private && self.settings.is_shared())
        });
        let too_much = entries.iter().position(|entry| {
            used += entry.tokens;
            used > room
        });
        if let Some(at) = too_much {
            due.before_turn = entries[at].turn.max(entries[0].turn + 1);
            entries.truncate(at);
            entries.retain(|entry| entry.turn < due.before_turn);
        }
        values["record"] = entries.iter().map(|entry| &*entry.text).collect::<String>().into();
        let instruction = prompts.render("summary.j2", &values)?;
        Ok((!entries.is_empty()).then_some((system, instruction)))
    }
}

/// Shortens a summary that is far over its share, which would otherwise make the next one due at
/// once.
fn within(summary: &str, share: u32) -> String {
    let tokens = estimated_tokens(summary) as usize;
    let length = summary.chars().count();
    names::shorten(summary, length * (share as usize * 3 / 2) / tokens).into_owned()
}
