//! What a seat notes in private before it acts.
//!
//! A model writes its reply from left to right, so if `action` comes first it has voted before it has
//! looked. The notes are whole sentences and end in a verdict. A small model that only picks out
//! parts of the plan picks wrong ones, and then accepts whatever it picked.

use serde_json::{Value, json};
use tourmeet_core::chat::Completion;
use tourmeet_core::{Action, ActionKind, Body, Request, SeatId, Task, View, names};

use super::extract::{object_with, text_of};
use super::history::quote;
use super::schema::{one_of, text};
use super::seat::ModelSeat;
use super::subject::Subject;

const LONGEST_CHECK: u32 = 200;
/// The keys of the notes, in the order in which they are written. `weigh.j2` explains them.
const CHECKS: [&str; 2] = ["goal_check", "preference_check"];
const VERDICT: &str = "works_for_me";

/// The plan that an action is about: the one on vote, or else the current one.
fn plan_at_issue<P>(view: &View<P>) -> Option<&P> {
    view.on_vote.as_ref().or(view.current.as_ref()).map(|tabled| &tabled.proposal)
}

impl<S: Subject> ModelSeat<S> {
    /// The properties that go before `action` in a reply's schema. A schema that is not narrowed
    /// must not change during a meeting, and so has them even while there is no plan.
    pub(super) fn note_schemas(
        &self,
        view: &View<S::Proposal>,
        narrowed: bool,
    ) -> Vec<(&'static str, Value)> {
        if !self.settings.deliberates() || (narrowed && plan_at_issue(view).is_none()) {
            return Vec::new();
        }
        let checks = CHECKS.map(|key| (key, text(LONGEST_CHECK, narrowed)));
        checks.into_iter().chain([(VERDICT, one_of(["yes", "no"]))]).collect()
    }

    /// What the templates put next to the persona's own goal. It is null if the seat does not
    /// deliberate.
    pub(super) fn matters_to_weigh(&self, request: &Request, view: &View<S::Proposal>) -> Value {
        if !self.settings.deliberates() {
            return Value::Null;
        }
        let subject = &self.briefing.subject;
        let plan = plan_at_issue(view);
        let facts = self.facts.as_ref().zip(plan).map(|(facts, plan)| facts(plan));
        let unmet = view.on_vote.as_ref().map(|tabled| {
            subject.named_but_absent(announcement(view, tabled.proposer), &tabled.proposal)
        });
        let is_proposing = request.task == Task::Propose;
        json!({
            "parts": plan.map(|plan| subject.parts(plan).iter().map(|part| quote(part)).collect::<Vec<_>>()),
            "facts": facts.unwrap_or_default(),
            "named_but_absent": names::list(unmet.unwrap_or_default()),
            "promise": is_proposing.then(|| quote(announcement(view, request.seat))),
        })
    }

    /// The actions to offer, and whom the seat may ask. A small model would otherwise put the same
    /// question until its steps ran out. The engine still takes any legal action.
    pub(super) fn choices(
        &self,
        legal: &[ActionKind],
        request: &Request,
        view: &View<S::Proposal>,
    ) -> (Vec<ActionKind>, Vec<SeatId>) {
        let mut actions = legal.to_vec();
        let mut targets: Vec<SeatId> = view.others().collect();
        let this_turn = view.events().rev().take_while(|event| event.turn == request.turn);
        for event in this_turn.filter(|_| self.settings.deliberates()) {
            let Body::Acted { action, .. } = &event.body else { continue };
            if let Action::Ask { target } = action {
                targets.retain(|seat| seat != target);
            }
            actions.retain(|kind| *action != Action::Reflect || *kind != ActionKind::Reflect);
        }
        actions.retain(|kind| *kind != ActionKind::Ask || !targets.is_empty());
        (actions, targets)
    }
}

/// The words with which a seat last said that it would propose.
fn announcement<P>(view: &View<P>, proposer: SeatId) -> &str {
    let said = view.events().rev().find_map(|event| {
        let Body::Acted { seat, action: Action::Propose, speech, .. } = &event.body else {
            return None;
        };
        (*seat == proposer).then_some(speech.message.as_str())
    });
    said.unwrap_or_default()
}

/// The notes in a reply, as lines for the log. A reply that has none is still valid.
pub(super) fn notes_in(completion: &Completion) -> Vec<String> {
    let Ok(reply) = object_with(completion, "action") else { return Vec::new() };
    let line = |key: &str| {
        let note = Some(text_of(&reply, key)).filter(|note| !note.is_empty())?;
        Some(format!("{}: {note}", key.replace('_', " ")))
    };
    CHECKS.into_iter().chain([VERDICT]).filter_map(line).collect()
}
