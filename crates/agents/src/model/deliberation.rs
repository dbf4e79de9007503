//! What a seat notes in private before it acts.
//!
//! A model writes its reply from left to right, so if `action` comes first it has voted before it has
//! looked. The notes are whole sentences and end in a verdict. A small model that only picks out
//! parts of the plan picks wrong ones, and then accepts whatever it picked.

use serde_json::{Value, json};
use tourmeet_core::chat::Completion;
use tourmeet_core::{Action, ActionKind, Body, Cause, Fault, Request, SeatId, Task, View, names};

use super::extract::{Object, object_with, text_of};
use super::history::quote;
use super::schema::{one_of, text};
use super::seat::ModelSeat;
use super::subject::Subject;
use super::wishes::{is_vote_against, unmet_wishes};

const LONGEST_CHECK: u32 = 200;
/// No more people than this are quoted to a proposer, so that a large group does not fill the prompt.
const MOST_REQUESTS: usize = 3;
/// The keys of the notes, in the order in which they are written. `weigh.j2` explains them.
const CHECKS: [&str; 2] = ["goal_check", "preference_check"];
const VERDICT: &str = "works_for_me";
const SECOND_LOOK: &str = "Look at your plan once more before it goes to the vote.";

/// The plan that an action is about: the one on vote, or else the current one.
fn plan_at_issue<P>(view: &View<P>) -> Option<&P> {
    view.on_vote.as_ref().or(view.current.as_ref()).map(|tabled| &tabled.proposal)
}

impl<S: Subject> ModelSeat<S> {
    /// The properties that go before `action` in a reply's schema. A schema that is not narrowed
    /// must not change during a meeting, and so has them even while there is no plan. They may
    /// then be empty.
    pub(super) fn note_schemas(
        &self,
        view: &View<S::Proposal>,
        narrowed: bool,
    ) -> Vec<(&'static str, Value)> {
        if !self.settings.deliberates() || (narrowed && plan_at_issue(view).is_none()) {
            return Vec::new();
        }
        let checks = CHECKS.map(|key| (key, text(LONGEST_CHECK, narrowed)));
        let verdicts = ["yes", "no"].into_iter().chain((!narrowed).then_some(""));
        checks.into_iter().chain([(VERDICT, one_of(verdicts))]).collect()
    }

    /// What the templates put next to the persona's own goal. It is null if the seat does not
    /// deliberate, or if it is chairing, which asks for no opinion of its own.
    pub(super) fn matters_to_weigh(&self, request: &Request, view: &View<S::Proposal>) -> Value {
        match request.task {
            _ if !self.settings.deliberates() => return Value::Null,
            Task::Invite { .. } | Task::Arbitrate { .. } => return Value::Null,
            // Their templates ask only whether the seat deliberates.
            Task::Answer { .. } | Task::Rate | Task::Question { .. } => return true.into(),
            Task::Act { .. } | Task::Propose => {}
        }
        let subject = &self.briefing.subject;
        let plan = plan_at_issue(view);
        // While there is no plan, the latest proposal is one that failed.
        let failed = view.proposals().next_back().filter(|_| plan.is_none());
        let failed = failed.map(|tabled| &tabled.proposal);
        let draft = subject.draft(&self.proposal_request(request, view, false));
        let weighed = draft.as_ref().or(plan).or(failed);
        let facts = self.facts.as_ref().zip(weighed).map(|(facts, plan)| facts(plan).sentences);
        let parts = |plan| subject.parts(plan).iter().map(|part| quote(part)).collect::<Vec<_>>();
        let unmet = view.on_vote.as_ref().map(|tabled| {
            subject.named_but_absent(announcement(view, tabled.proposer), &tabled.proposal)
        });
        let is_proposing = request.task == Task::Propose;
        // After a refusal the words may describe the very plan that was refused.
        let is_held_to_words = is_proposing && request.fault.is_none() && !request.is_private;
        json!({
            "parts": plan.map(parts),
            "parts_of_failed": failed.map(parts),
            "requests": failed.map(|_| latest_requests(view)),
            "wishes": is_proposing.then(|| unmet_wishes(subject, draft.as_ref(), view)),
            "facts": facts.unwrap_or_default(),
            "named_but_absent": names::list(unmet.unwrap_or_default()),
            "refused": view.refused.as_deref().filter(|_| request.fault.is_some()).map(|plan| {
                json!({"parts": parts(plan), "mends": subject.mends(plan)})
            }),
            "promise": is_held_to_words.then(|| quote(announcement(view, request.seat))),
        })
    }

    /// Shows a proposer once what its profile says of a plan that it could not itself accept. A small
    /// model copies the plan of whoever spoke last, and to propose a plan counts as a vote for it.
    pub(super) fn check_own_plan(
        &self,
        plan: &S::Proposal,
        request: &Request,
    ) -> Result<(), Fault> {
        let has_looked =
            request.fault.as_ref().is_some_and(|fault| fault.message.starts_with(SECOND_LOOK));
        let can_retry = request.attempt < self.briefing.patience.attempts;
        if has_looked || !can_retry || self.is_hybrid || !self.settings.deliberates() {
            return Ok(());
        }
        let facts = self.facts.as_ref().map(|facts| facts(plan));
        let Some(facts) = facts.filter(|facts| facts.is_unacceptable) else { return Ok(()) };
        let why = format!(
            "{SECOND_LOOK} It has {}. {} Change it, or write it again if you do want it.",
            self.briefing.subject.parts(plan).join(", "),
            facts.sentences.join(" ")
        );
        Err(Fault::new(Cause::Malformed, why))
    }

    /// The actions to offer, and whom the seat may ask. A small model would otherwise put the same
    /// question until its steps ran out. In a vote it asks for a change, is told "yes, let us do
    /// that", and accepts the unchanged plan, so a voter is offered only its ballot.
    /// The engine still takes any legal action.
    pub(super) fn choices(
        &self,
        legal: &[ActionKind],
        request: &Request,
        view: &View<S::Proposal>,
    ) -> (Vec<ActionKind>, Vec<SeatId>) {
        let mut actions = legal.to_vec();
        let mut targets: Vec<SeatId> = view.others().collect();
        if !self.settings.deliberates() {
            return (actions, targets);
        }
        actions.retain(|kind| view.on_vote.is_none() || kind.ends_turn());
        for event in view.events_of_turn(request.turn) {
            let Body::Acted { action, .. } = &event.body else { continue };
            if let Action::Ask { target } = action {
                targets.retain(|seat| seat != target);
            }
            if *action == Action::Reflect {
                actions.retain(|kind| *kind != ActionKind::Reflect);
            }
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

/// The words with which each of the others last proposed or voted against a plan, with the latest last.
fn latest_requests<P>(view: &View<P>) -> Vec<Value> {
    let mut speakers = vec![view.viewer()];
    let requests = view.events().rev().filter_map(|event| {
        let Body::Acted { seat, action, speech, .. } = &event.body else { return None };
        let is_request = *action == Action::Propose || is_vote_against(action);
        let is_new = *seat == SeatId::ANONYMOUS || !speakers.contains(seat);
        (is_request && is_new).then(|| {
            speakers.push(*seat);
            json!({"name": view.name(*seat), "words": quote(&speech.message)})
        })
    });
    let mut requests: Vec<Value> = requests.take(MOST_REQUESTS).collect();
    requests.reverse();
    requests
}

/// Asks a voter once to think again if it accepts what it has just noted does not work for it. Its
/// words then usually refuse the plan, so to count the ballot would be to invent a vote.
pub(super) fn check_ballot(
    reply: &Object,
    action: &Action,
    request: &Request,
) -> Result<(), Fault> {
    let is_refusal = names::squash(&text_of(reply, VERDICT)) == "no";
    if *action == Action::Accept && is_refusal && request.attempt == 1 {
        let why = "Your \"works_for_me\" was \"no\", but your action was \"accept\". Decide which \
                   you mean: \"yes\" goes with \"accept\", and \"no\" with \"reject\".";
        return Err(Fault::new(Cause::Malformed, why));
    }
    Ok(())
}

/// The notes in a reply, as lines for the log. A reply that has none is still valid, and none
/// are asked for while there is no plan.
pub(super) fn notes_in<P>(completion: &Completion, view: &View<P>) -> Vec<String> {
    let reply = plan_at_issue(view).and_then(|_| object_with(completion, "action").ok());
    let Some(reply) = reply else { return Vec::new() };
    let line = |key: &str| {
        let note = Some(text_of(&reply, key)).filter(|note| !note.is_empty())?;
        Some(format!("{}: {note}", key.replace('_', " ")))
    };
    CHECKS.into_iter().chain([VERDICT]).filter_map(line).collect()
}
