//! A seat in which a model speaks, and a profile checks what the model would commit the person to.

use tourmeet_core::{
    Action, ActionKind, BoxFuture, Breach, Fault, Outcome, Override, Reply, Request, Response,
    Seat, Speech, Task, View,
};
use tourmeet_subject::{Matter, Offer};

use crate::RuleSeat;

/// A model whose replies are checked against a profile. A reply that breaks a veto or concedes too
/// much is replaced with the rule-based seat's, and the log keeps both.
pub struct HybridSeat {
    /// The seat that replies first.
    pub model: Box<dyn Seat<Offer>>,
    /// The same person's rule-based seat, which judges each reply and supplies any replacement.
    pub rules: RuleSeat,
    /// What the meeting is about, for checking that a proposal is valid.
    pub matter: Matter,
    /// How often the model may try again after an invalid proposal, before `rules` proposes for it.
    pub max_retries: u32,
}

impl HybridSeat {
    fn check(&self, reply: Reply<Offer>, request: &Request, view: &View<Offer>) -> Reply<Offer> {
        let overriding = match (&request.task, &reply) {
            (Task::Act { legal }, Reply::Act(action, speech)) if legal.contains(&action.kind()) => {
                let checked = self.check_action(action, legal, request, view);
                let replacement = checked.or_else(|| self.check_promise(action, speech));
                replacement.map(|(breach, new_action, new_speech)| {
                    let original = Override {
                        breach,
                        action: Some(action.clone()),
                        message: speech.message.clone(),
                        proposal: None,
                        fault: None,
                        correction: String::new(),
                    };
                    (original, Reply::Act(new_action, new_speech))
                })
            }
            (Task::Propose, Reply::Propose(offer)) => {
                let current = view.current.as_ref().map(|current| &current.proposal);
                self.check_proposal(
                    Some(offer),
                    Fault::of_proposal(offer, current, &self.matter),
                    request,
                    view,
                )
            }
            (Task::Propose, Reply::Invalid(fault)) => {
                self.check_proposal(None, Some(fault.clone()), request, view)
            }
            _ => None,
        };
        overriding.map_or(reply, |both| Reply::Overriding(Box::new(both)))
    }

    /// The breach in an action, with the action and the words that replace it. A model may be
    /// harder to please than its profile, but not easier.
    fn check_action(
        &self,
        action: &Action,
        legal: &[ActionKind],
        request: &Request,
        view: &View<Offer>,
    ) -> Option<(Breach, Action, Speech)> {
        let rules = &self.rules;
        let now = self.rules.request_context(request, view);
        let has_offer = rules.best().is_some();
        match action {
            Action::Accept | Action::Score { score: 1..=10 } => {
                let offer = &view.on_vote.as_ref()?.proposal;
                let breach = rules.breach_at(offer, &now)?;
                let (own, words) = rules.vote(offer, legal, &now);
                let is_milder = matches!(
                    (action, &own),
                    (Action::Score { score }, Action::Score { score: most }) if score <= most
                );
                (!is_milder).then_some((breach, own, words))
            }
            Action::Satisfied => {
                let offer = &view.current.as_ref()?.proposal;
                let action = if has_offer { Action::Propose } else { Action::Pass };
                Some((rules.breach_at(offer, &now)?, action, rules.objection(offer, &now)))
            }
            Action::Propose if !has_offer => {
                let Reply::Act(action, words) = rules.reply(request, view) else { return None };
                Some((Breach::BelowThreshold, action, words))
            }
            // These commit the person to nothing yet, or are refused by the engine.
            Action::Search { .. }
            | Action::Ask { .. }
            | Action::Reflect
            | Action::Propose
            | Action::Pass
            | Action::Reject
            | Action::Score { .. } => None,
            _ => None,
        }
    }

    /// If a promise includes a vetoed option, keeps the ballot but replaces the words that made the
    /// promise.
    fn check_promise(&self, action: &Action, speech: &Speech) -> Option<(Breach, Action, Speech)> {
        let vetoed = self.rules.veto_among(speech.commitment.as_ref()?)?;
        Some((Breach::Veto, action.clone(), format!("I rule out {vetoed}.").into()))
    }

    /// Replaces a proposal that the profile would not accept, or one that is still invalid at the
    /// last attempt.
    fn check_proposal(
        &self,
        offer: Option<&Offer>,
        fault: Option<Fault>,
        request: &Request,
        view: &View<Offer>,
    ) -> Option<(Override<Offer>, Reply<Offer>)> {
        let now = self.rules.request_context(request, view);
        let breach = match fault {
            Some(_) => (request.attempt > self.max_retries).then_some(Breach::Invalid)?,
            None => self.rules.breach_at(offer?, &now)?,
        };
        let (own, words) = self.rules.proposal(&now)?;
        let why = match breach {
            Breach::Veto => "has something in it that I rule out",
            Breach::Invalid => "would not work",
            Breach::BelowThreshold => "asks too much of me",
            _ => unreachable!(),
        };
        // A plan that is written in private was never announced, so there is nothing to take back.
        let correction = if request.is_private {
            String::new()
        } else {
            format!("What I had in mind {why}, so here is another. {}", words.message)
        };
        let original = Override {
            breach,
            action: None,
            message: String::new(),
            proposal: offer.cloned(),
            fault,
            correction,
        };
        Some((original, Reply::Propose(own)))
    }
}

impl Seat<Offer> for HybridSeat {
    fn respond<'a>(
        &'a self,
        request: &'a Request,
        view: &'a View<Offer>,
    ) -> BoxFuture<'a, Response<Offer>> {
        Box::pin(async move {
            let Response { call, outcome } = self.model.respond(request, view).await;
            let Outcome::Reply(reply) = outcome else { return Response { call, outcome } };
            Response { call, outcome: Outcome::Reply(self.check(reply, request, view)) }
        })
    }
}
