//! The instruction that ends a prompt. It is written for one call, and never joins the history.

use serde_json::json;
use tourmeet_core::chat::ModelError;
use tourmeet_core::{Body, Request, SeatId, Task, View};

use super::history::quote;
use super::seat::ModelSeat;
use super::subject::Subject;

impl<S: Subject> ModelSeat<S> {
    /// The instruction for a request. With `vote_in_view`, it refers to the proposal on vote
    /// instead of repeating it.
    pub(super) fn instruction(
        &self,
        request: &Request,
        view: &View<S::Proposal>,
        vote_in_view: bool,
    ) -> Result<String, ModelError> {
        let subject = &self.briefing.subject;
        let named =
            |seats: &[SeatId]| json!(seats.iter().map(|s| view.name(*s)).collect::<Vec<_>>());
        let current = view.current.as_ref().map(|current| &current.proposal);
        let on_vote = view.on_vote.as_ref().map(|tabled| {
            json!({
                "number": tabled.number,
                "in_view": vote_in_view,
                "proposer": view.name(tabled.proposer),
                "is_change": view.is_improving,
                "own": tabled.proposer == request.seat,
                "plan": subject.describe(&tabled.proposal),
                "difference": current.map(|current| subject.difference(current, &tabled.proposal)),
            })
        });
        let mut values = json!({});
        values["current_plan"] = current.map(|current| subject.describe(current)).into();
        values["on_vote"] = on_vote.into();
        values["ledger"] = json!(subject.ledger(view));
        values["others"] = named(&view.others().collect::<Vec<_>>());
        values["unsatisfied"] = named(&view.unsatisfied);
        values["most_words"] = json!(self.settings.max_message_length / 8);
        values["fault"] = json!(request.fault.as_ref().map(|fault| &fault.message));
        values["own_system_prompt"] = json!(self.settings.system_prompt.is_some());
        values["shared_layout"] = json!(self.settings.is_shared());
        values["weigh"] = self.matters_to_weigh(request, view);
        let template = match &request.task {
            Task::Act { legal } => {
                let (actions, targets) = self.choices(legal, request, view);
                values["actions"] = json!(actions);
                values["others"] = named(&targets);
                values["can_commit"] = json!(view.on_vote.is_some() && !subject.terms().is_empty());
                values["used"] = json!(steps_taken(request, view));
                "act.j2"
            }
            Task::Propose => {
                values["guidance"] = subject.guidance(&self.proposal_request(request, view, false));
                subject.template()
            }
            Task::Answer { asker, question } => {
                values["asker"] = view.name(*asker).into();
                values["question"] = quote(question).into();
                "answer.j2"
            }
            Task::Arbitrate { among } => {
                let candidates = view.proposals().filter(|tabled| among.contains(&tabled.number));
                values["candidates"] = candidates
                    .map(|t| json!({"number": t.number, "plan": subject.describe(&t.proposal)}))
                    .collect();
                "arbitrate.j2"
            }
            Task::Rate => "rate.j2",
            Task::Question { question } => {
                super::question::add_values(question, &mut values);
                "question.j2"
            }
            Task::Invite { eligible } => {
                values["eligible"] = named(eligible);
                "invite.j2"
            }
        };
        let mut instruction = self.render(template, &values, view)?;
        if request.is_private {
            let preface = self.render("in_private.j2", &values, view)?;
            instruction = format!("{preface}\n\n{instruction}");
        }
        if !self.settings.is_shared() {
            return Ok(instruction);
        }
        let persona = self.persona_prompt(view)?;
        Ok(format!("[End of the record.]\n\n{persona}\n\n{instruction}"))
    }
}

fn steps_taken<P>(request: &Request, view: &View<P>) -> Vec<&'static str> {
    let this_turn = view.events_of_turn(request.turn);
    let actions = this_turn.filter_map(|event| {
        let Body::Acted { action, .. } = &event.body else { return None };
        Some(action.kind().name())
    });
    let mut taken: Vec<&str> = actions.collect();
    taken.reverse();
    taken
}
