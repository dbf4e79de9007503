//! A model speaks, and the profile checks what it would commit the person to.

use tourmeet_core::{
    Action, ActionKind, BoxFuture, Breach, Fault, Outcome, Override, Reply, Request, Response,
    Seat, Speech, Task, View,
};
use tourmeet_subject::{Matter, Offer};

use crate::RuleSeat;

pub struct HybridSeat {
    pub model: Box<dyn Seat<Offer>>,
    pub rules: RuleSeat,
    pub matter: Matter,
    pub max_retries: u32,
}

impl HybridSeat {
    fn check(&self, reply: Reply<Offer>, request: &Request, view: &View<Offer>) -> Reply<Offer> {
        let overriding = match (&request.task, &reply) {
            (Task::Act { legal }, Reply::Act(action, speech)) if legal.contains(&action.kind()) => {
                let checked = self.check_action(action, legal, request, view);
                checked.or_else(|| self.check_promise(action, speech)).map(
                    |(breach, action_now, words)| {
                        let (action, message) = (Some(action.clone()), speech.message.clone());
                        let original = Override {
                            breach,
                            action,
                            message,
                            proposal: None,
                            fault: None,
                            correction: String::new(),
                        };
                        (original, Reply::Act(action_now, words))
                    },
                )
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

    /// A model may be harder to please than its profile, but not easier.
    fn check_action(
        &self,
        action: &Action,
        legal: &[ActionKind],
        request: &Request,
        view: &View<Offer>,
    ) -> Option<(Breach, Action, Speech)> {
        let (rules, now) = (&self.rules, self.rules.moment(request, view));
        let has_offer = rules.best().is_some();
        match action {
            Action::Accept | Action::Score { score: 1..=10 } => {
                let offer = &view.on_vote.as_ref()?.proposal;
                let (breach, (own, words)) =
                    (rules.breach_at(offer, &now)?, rules.vote(offer, legal, &now));
                let is_milder = matches!((action, &own), (Action::Score { score }, Action::Score { score: most }) if score <= most);
                (!is_milder).then_some((breach, own, words))
            }
            Action::Satisfied => {
                let offer = &view.current.as_ref()?.proposal;
                let action = if has_offer { Action::Propose } else { Action::Pass };
                Some((rules.breach_at(offer, &now)?, action, rules.objection(offer, &now)))
            }
            Action::Propose if !has_offer => match rules.reply(request, view) {
                Reply::Act(action, words) => Some((Breach::BelowThreshold, action, words)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The ballot stands, and the promise does not.
    fn check_promise(&self, action: &Action, speech: &Speech) -> Option<(Breach, Action, Speech)> {
        let vetoed = self.rules.veto_among(speech.commitment.as_ref()?)?;
        Some((Breach::Veto, action.clone(), format!("I rule out {vetoed}.").into()))
    }

    fn check_proposal(
        &self,
        offer: Option<&Offer>,
        fault: Option<Fault>,
        request: &Request,
        view: &View<Offer>,
    ) -> Option<(Override<Offer>, Reply<Offer>)> {
        let now = self.rules.moment(request, view);
        let breach = match fault {
            Some(_) => (request.attempt > self.max_retries).then_some(Breach::Invalid)?,
            None => self.rules.breach_at(offer?, &now)?,
        };
        let (own, words) = self.rules.proposal(&now)?;
        let why = match breach {
            Breach::Veto => "has something in it that I rule out",
            Breach::Invalid => "would not work",
            _ => "asks too much of me",
        };
        let correction = format!("What I had in mind {why}, so here is another. {}", words.message);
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
            match outcome {
                Outcome::Reply(reply) => {
                    Response { call, outcome: Outcome::Reply(self.check(reply, request, view)) }
                }
                outcome => Response { call, outcome },
            }
        })
    }
}
