//! A persona that follows its profile by rule. Every message gives the real reason for the act.

mod bargainer;
pub(crate) mod decision;
mod demand;
mod invitation;
mod memory;
mod speech;
mod tour;

use std::sync::Arc;

use tourmeet_core::{
    Action, ActionKind, Body, BoxFuture, Breach, Cause, Commitment, ExplanationStyle, Fault,
    Metric, Rating, RatingSource, Reply, Request, Response, Seat, SeatId, Seed, Speech, Task, View,
};
use tourmeet_subject::Offer;
use tourmeet_utility::{Strategy, Utility};

use crate::approval::approval;
use bargainer::{Bargainer, RequestContext};
use demand::Demand;
use invitation::invite;
use memory::SeatMemory;

/// A participant who follows a profile by rule, with no model. Its replies depend only on the
/// profile, the seed and the log.
#[derive(Clone)]
pub struct RuleSeat {
    utility: Utility,
    bargainer: Arc<dyn Bargainer>,
}

/// The line from utility to satisfaction that fits people's ratings in CaSiNo, as its value at a utility
/// of 0 and its slope. `cargo xtask casino` fits it.
const PEOPLES_SATISFACTION: (f64, f64) = (4.7, 6.8);

const NOTHING_WILL_DO: &str =
    "I find nothing within the constraints that is both free of my vetoes and worth my while.";

impl RuleSeat {
    /// A seat for the person with this utility. `style` affects only how it explains itself on a
    /// tour.
    pub fn new(utility: Utility, style: ExplanationStyle, seed: Seed) -> Self {
        let bargainer: Arc<dyn Bargainer> = match &utility {
            Utility::Tour(tour_utility) => {
                Arc::new(tour::TourBargainer::new(tour_utility.clone(), style, seed))
            }
            Utility::Decision(decision_utility) => {
                Arc::new(decision::DecisionBargainer::new(decision_utility.clone(), seed))
            }
        };
        Self { utility, bargainer }
    }

    /// Whether the planner can make any valid plan that this person does not veto.
    pub fn can_plan(utility: &Utility) -> bool {
        match utility {
            Utility::Tour(tour_utility) => tour::has_options(tour_utility),
            Utility::Decision(_) => true,
        }
    }

    /// The utility of this seat's favourite proposal. If it has none, it cannot propose, so the
    /// meeting must allow it to pass.
    pub fn best(&self) -> Option<f64> {
        self.bargainer.best()
    }

    /// Why this seat would not accept `offer` now, if it would not.
    pub fn breach(&self, offer: &Offer, request: &Request, view: &View<Offer>) -> Option<Breach> {
        self.breach_at(offer, &self.request_context(request, view))
    }

    pub(crate) fn request_context<'a>(
        &self,
        request: &'a Request,
        view: &'a View<Offer>,
    ) -> RequestContext<'a> {
        let demand = Demand::of(&self.utility, self.best(), view);
        RequestContext { request, view, demand, may_yield: false }
    }

    pub(crate) fn breach_at(&self, offer: &Offer, now: &RequestContext) -> Option<Breach> {
        let is_enough =
            || now.demand.is_met_by(self.utility.of(offer)) || self.bargainer.yields_to(offer, now);
        let is_short = || (!is_enough()).then_some(Breach::BelowThreshold);
        self.utility.vetoes(offer).then_some(Breach::Veto).or_else(is_short)
    }

    /// The label of an option in a promise that this seat vetoes.
    pub(crate) fn veto_among(&self, promise: &Commitment) -> Option<String> {
        let Utility::Decision(decision_utility) = &self.utility else { return None };
        let mut terms = promise.given.iter().chain(&promise.accepts);
        Some(
            decision_utility
                .space
                .decision
                .label(*terms.find(|term| decision_utility.rules_out(**term))?),
        )
    }

    pub(crate) fn objection(&self, offer: &Offer, now: &RequestContext) -> Speech {
        let speech = self.best().and_then(|_| self.bargainer.object_to(offer, now));
        speech.unwrap_or_else(|| NOTHING_WILL_DO.into())
    }

    /// The proposal that this seat would make now, and the words to go with it.
    pub(crate) fn proposal(&self, now: &RequestContext) -> Option<(Offer, Speech)> {
        self.best().map(|_| self.bargainer.announce(now))
    }

    pub(crate) fn vote(
        &self,
        offer: &Offer,
        legal: &[ActionKind],
        now: &RequestContext,
    ) -> (Action, Speech) {
        let breach = self.breach_at(offer, now);
        let action = match (legal.contains(&ActionKind::Score), breach) {
            // Any higher score could pass for tolerable under some voting rule.
            (true, Some(_)) if !self.utility.tolerates(offer) => Action::Score { score: 1 },
            (true, Some(_)) => Action::Score { score: now.demand.score(self.utility.of(offer)) },
            (true, None) => Action::Score {
                score: now.demand.score(self.utility.of(offer).max(now.demand.least)),
            },
            (false, None) => Action::Accept,
            (false, Some(_)) => Action::Reject,
        };
        let speech = if breach.is_some() {
            self.objection(offer, now)
        } else {
            let speech = self.best().and_then(|_| self.bargainer.approve(offer, false, now));
            speech.unwrap_or_else(|| "That is better than anything I had found.".into())
        };
        (action, speech)
    }

    /// Chooses the action of a conversation turn.
    fn converse(&self, legal: &[ActionKind], now: &RequestContext) -> (Action, Speech) {
        let me = now.request.seat;
        let view = now.view;
        let current = view.current.as_ref().map(|current| &current.proposal);
        if let Some(plan) = current.filter(|plan| self.breach_at(plan, now).is_none()) {
            let speech = self.best().and_then(|_| self.bargainer.approve(plan, true, now));
            return (Action::Satisfied, speech.unwrap_or_else(|| "It will do.".into()));
        }
        let has_offered = |seat| SeatMemory::of(view).has_offered(seat);
        if legal.contains(&ActionKind::Pass)
            && just_proposed(me, view)
            && !view.others().all(has_offered)
        {
            return (
                Action::Pass,
                "I have made my offer, and want to hear the rest of yours before I move.".into(),
            );
        }
        let may_ask =
            legal.contains(&ActionKind::Ask) && now.request.step == 0 && self.best().is_some();
        match may_ask.then(|| self.bargainer.question(now)).flatten() {
            Some((target, question)) => (Action::Ask { target }, question),
            None => {
                self.proposal(now).map_or((Action::Pass, NOTHING_WILL_DO.into()), |(_, speech)| {
                    (Action::Propose, speech)
                })
            }
        }
    }

    /// Arbitrates by picking the proposal with most support. Among equals, it picks the best for
    /// this seat.
    fn pick(&self, among: &[u32], view: &View<Offer>) -> Reply<Offer> {
        let closings = view.events().filter_map(|event| {
            let Body::VoteClosed { ballots, .. } = &event.body else { return None };
            Some(ballots.iter().filter(|(_, ballot)| approval(*ballot) > 0.0).count())
        });
        let candidates =
            view.proposals().zip(closings).filter(|(tabled, _)| among.contains(&tabled.number));
        let ranked = candidates
            .map(|(tabled, support)| ((support, self.utility.of(&tabled.proposal)), tabled.number));
        let number =
            ranked.reduce(|a, b| if b.0 >= a.0 { b } else { a }).map_or(0, |(_, number)| number);
        Reply::Pick(
            number,
            "None had more votes in favour, and of its equals it suits me best.".into(),
        )
    }

    /// Rates the final plan. A utility from 0 to 1 becomes a satisfaction from 1 to 10, and a
    /// vetoed plan gets 1.
    fn rate(&self, view: &View<Offer>) -> Reply<Offer> {
        let plan = view
            .current
            .as_ref()
            .map(|current| &current.proposal)
            .filter(|plan| !self.utility.vetoes(plan));
        let utility = plan.map(|plan| self.utility.of(plan));
        let reason = utility.map_or("It has something in it that I rule out.".into(), |u| {
            format!("Its utility for me is {u:.2}.")
        });
        let is_human_like = self.utility.profile().strategy == Strategy::HumanLike;
        let (at_zero, slope) = if is_human_like { PEOPLES_SATISFACTION } else { (1.0, 9.0) };
        let score = utility.map_or(1.0, |utility| (at_zero + slope * utility).min(10.0));
        let scores = vec![(Metric::Satisfaction, score.round() as u8)];
        Reply::Rate(Rating { source: RatingSource::Utility, model: None, scores, reason })
    }

    /// The same reply as [`Seat::respond`] gives, for callers that are not async.
    pub fn reply(&self, request: &Request, view: &View<Offer>) -> Reply<Offer> {
        let now =
            RequestContext { may_yield: !view.is_improving, ..self.request_context(request, view) };
        let (action, speech) = match (&request.task, &view.on_vote) {
            (Task::Act { legal }, Some(tabled)) => self.vote(&tabled.proposal, legal, &now),
            (Task::Act { legal }, None) => self.converse(legal, &now),
            (Task::Invite { eligible }, _) => return invite(eligible, request, view),
            (Task::Rate, _) => return self.rate(view),
            (Task::Question { .. }, _) => {
                let why = "A rule-based seat cannot read a question.";
                return Reply::Invalid(Fault::new(Cause::Declined, why));
            }
            (Task::Arbitrate { among }, _) => return self.pick(among, view),
            (Task::Answer { .. }, _) if self.best().is_none() => {
                return Reply::Answer(NOTHING_WILL_DO.into());
            }
            (Task::Answer { .. }, _) => return Reply::Answer(self.bargainer.state_wishes(&now)),
            (Task::Propose, _) if self.best().is_none() => {
                return Reply::Invalid(Fault::new(Cause::Declined, NOTHING_WILL_DO));
            }
            (Task::Propose, _) => return Reply::Propose(self.bargainer.offer(&now)),
        };
        Reply::Act(action, speech)
    }
}

impl Seat<Offer> for RuleSeat {
    fn respond<'a>(
        &'a self,
        request: &'a Request,
        view: &'a View<Offer>,
    ) -> BoxFuture<'a, Response<Offer>> {
        Box::pin(async move { self.reply(request, view).into() })
    }

    fn is_derivable(&self) -> bool {
        true
    }
}

/// Whether this seat has proposed since it last passed.
fn just_proposed(me: SeatId, view: &View<Offer>) -> bool {
    let mut moves = view.events().rev().filter_map(|event| {
        let Body::Acted { seat, action, .. } = &event.body else { return None };
        (*seat == me && matches!(action, Action::Propose | Action::Pass)).then_some(action)
    });
    moves.next() == Some(&Action::Propose)
}
