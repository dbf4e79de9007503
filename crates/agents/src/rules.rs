//! A persona that follows its profile by rule. Every message gives the real reason for the act.

mod beliefs;
mod planner;
mod reasons;
mod stance;
mod words;

use std::sync::OnceLock;

use tourmeet_core::{
    Action, ActionKind, Body, BoxFuture, Cause, ExplanationStyle, Fault, Phase, Reply, Request,
    Response, Seat, SeatId, Seed, Task, View,
};
use tourmeet_itinerary::Itinerary;
use tourmeet_utility::Taste;

use planner::Route;
use stance::Stance;

pub struct RuleSeat {
    taste: Taste,
    style: ExplanationStyle,
    seed: Seed,
    /// The best day found for this person alone. It follows from the seed, so it is not state.
    favourite: OnceLock<Option<Route>>,
}

impl RuleSeat {
    pub fn new(taste: Taste, style: ExplanationStyle, seed: Seed) -> Self {
        Self { taste, style, seed, favourite: OnceLock::new() }
    }

    /// Whether any place is open, affordable and not vetoed, so that there is a plan to propose.
    pub fn can_plan(taste: &Taste) -> bool {
        planner::Planner::new(taste).has_options()
    }

    fn reply(&self, request: &Request, view: &View<Itinerary>) -> Reply<Itinerary> {
        let favourite = self.favourite.get_or_init(|| {
            planner::Planner::new(&self.taste).favourite(self.seed.derive("favourite", 0_u8))
        });
        let Some(favourite) = favourite else {
            return Reply::Invalid(Fault::new(Cause::Declined, "No place suits this profile."));
        };
        let stance = Stance::new(self, favourite, request, view);
        match &request.task {
            Task::Act { legal } if request.phase == Phase::Voting => stance.vote(legal),
            Task::Act { legal } => stance.converse(legal),
            Task::Propose => Reply::Propose(stance.offer()),
            Task::Answer { .. } => Reply::Answer(stance.state_wishes()),
            Task::Invite { eligible } => stance.invite(eligible),
        }
    }
}

impl Seat<Itinerary> for RuleSeat {
    fn respond<'a>(
        &'a self,
        request: &'a Request,
        view: &'a View<Itinerary>,
    ) -> BoxFuture<'a, Response<Itinerary>> {
        Box::pin(async move { self.reply(request, view).into() })
    }
}

impl Stance<'_> {
    fn vote(&self, legal: &[ActionKind]) -> Reply<Itinerary> {
        let Some(plan) = self.view.on_vote.as_ref().map(|tabled| &tabled.proposal) else {
            return Reply::Invalid(Fault::new(Cause::Declined, "There is nothing to vote on."));
        };
        let acceptable = self.accepts(plan);
        let action = match (legal.contains(&ActionKind::Score), acceptable) {
            (true, _) => Action::Score { score: self.score(plan) },
            (false, true) => Action::Accept,
            (false, false) => Action::Reject,
        };
        Reply::Act(action, if acceptable { self.approve(plan) } else { self.object_to(plan) })
    }

    fn converse(&self, legal: &[ActionKind]) -> Reply<Itinerary> {
        let current = self.view.current.as_ref().map(|current| &current.proposal);
        if let Some(plan) = current.filter(|plan| self.accepts(plan)) {
            return Reply::Act(Action::Satisfied, self.settle_for(plan));
        }
        let own_turns = self.view.events().rev().filter_map(|event| match &event.body {
            Body::Acted { seat, action, .. } if *seat == self.me => Some(action),
            _ => None,
        });
        let mut own_moves = own_turns.filter(|a| matches!(a, Action::Propose | Action::Pass));
        let just_proposed = own_moves.next() == Some(&Action::Propose);
        if legal.contains(&ActionKind::Pass) && just_proposed && !self.heard_every_offer() {
            let why = "I have made my offer, and want to hear the rest of yours before I move.";
            return Reply::Act(Action::Pass, why.into());
        }
        match self.whom_to_ask().filter(|_| legal.contains(&ActionKind::Ask) && self.step == 0) {
            Some(target) => Reply::Act(Action::Ask { target }, self.question(target)),
            None => Reply::Act(Action::Propose, self.present(&self.offer())),
        }
    }

    fn heard_every_offer(&self) -> bool {
        self.view.others().all(|seat| self.offers().any(|offer| offer.proposer == seat))
    }

    /// Someone who turned down this seat's last offer, and has not yet told the table what they want.
    fn whom_to_ask(&self) -> Option<SeatId> {
        let last_offer = self.offers().filter(|offer| offer.proposer == self.me).last()?.number;
        let ballots = self.view.events().find_map(|event| match &event.body {
            Body::VoteClosed { number, ballots, .. } if *number == last_offer => Some(ballots),
            _ => None,
        })?;
        let was_asked = |seat: SeatId| {
            let asked = Action::Ask { target: seat };
            self.view
                .events()
                .any(|e| matches!(&e.body, Body::Acted { action, .. } if *action == asked))
        };
        let against = ballots.iter().filter(|(_, ballot)| beliefs::approval(*ballot) < 0.0);
        against.map(|(seat, _)| *seat).find(|seat| *seat != self.me && !was_asked(*seat))
    }

    /// The one who has been quiet longest, among those not yet satisfied.
    fn invite(&self, eligible: &[SeatId]) -> Reply<Itinerary> {
        let last_turn = |seat: SeatId| {
            self.view.events().rev().find_map(|event| match event.body {
                Body::TurnStarted { seat: speaker, phase, .. } => {
                    (speaker == seat && phase == self.phase).then_some(event.turn)
                }
                _ => None,
            })
        };
        let pending = |seat: &SeatId| self.view.unsatisfied.contains(seat);
        let chosen = eligible.iter().copied().min_by_key(|seat| (!pending(seat), last_turn(*seat)));
        let chosen = chosen.unwrap_or(self.me);
        Reply::Invite(chosen, self.hand_over(chosen, pending(&chosen)))
    }
}
