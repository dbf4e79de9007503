//! Choosing the outcome that a rule-based seat proposes.

use tourmeet_core::{Dice, Term};
use tourmeet_decision::Outcome;
use tourmeet_utility::{LocalSearch, Strategy};

use super::DecisionBargainer;
use super::beliefs::Belief;
use super::proposed::Proposed;
use crate::rules::bargainer::RequestContext;
use crate::rules::memory::SeatMemory;

/// The weight of the seat's own utility, where a person of ordinary influence has a weight of 1.
const OWN_WEIGHT: f64 = 1.0;
/// The extra weight of the part of someone's loss that seems to be more than they would accept.
const SHORTFALL: f64 = 0.5;
/// This and the next three are small bonuses and penalties, in units of utility.
const FOR_A_PROMISE: f64 = 0.03;
const FOR_THE_MEDIATOR: f64 = 0.1;
const FOR_NOVELTY: f64 = 0.08;
const AGAINST_A_REPEAT: f64 = 0.1;
/// A seat goes below its demand only if the group as a whole gains this much for each unit that it is
/// short, and it is never short by more than the second figure.
const GAIN_FOR_YIELDING: f64 = 0.5;
const MOST_YIELDED: f64 = 0.15;
/// This and the next two are penalties, each of which outweighs all those before it. It is no use
/// to offer what someone has ruled out, so a seat would rather ask for less.
const BELOW_DEMAND: f64 = -1e4;
const ANOTHERS_VETO: f64 = -1e5;
const RULED_OUT: f64 = -1e9;

impl DecisionBargainer {
    /// A seat's first offer is its favourite, unless that has failed already or is ruled out. Later
    /// offers need only meet its demand.
    pub(super) fn choose(&self, now: &RequestContext) -> Outcome {
        let favourite = self.favourite.clone().unwrap_or_default();
        let space = &*self.decision_utility.space;
        let is_hopeless = || {
            let is_vetoed =
                |belief: &Belief| favourite.terms().any(|term| belief.vetoed[space.cell(term)]);
            Proposed::of(now.view).times(&favourite) > 0
                || Belief::all(now.view, space).iter().any(is_vetoed)
        };
        let is_first = !SeatMemory::of(now.view).has_offered(now.request.seat);
        let mut dice = self.seed.derive("turn", now.request.turn).dice();
        if self.decision_utility.profile.strategy == Strategy::HumanLike {
            self.as_people_would(favourite, now, &mut dice)
        } else if is_first && !(self.is_integrative() && is_hopeless()) {
            favourite
        } else if self.is_integrative() {
            self.likeliest(favourite, now, &mut dice)
        } else {
            self.without_beliefs(favourite, now, &mut dice)
        }
    }

    fn allowed(&self) -> Vec<Term> {
        self.decision_utility
            .space
            .decision
            .terms()
            .filter(|term| self.decision_utility.is_open(*term))
            .collect()
    }

    /// What this seat holds against an outcome of this utility for being below its demand.
    fn penalty_for_shortfall(&self, own: f64, now: &RequestContext) -> f64 {
        let shortfall = now.demand.least - own;
        if now.demand.is_met_by(own) {
            0.0
        } else if now.may_yield && shortfall <= MOST_YIELDED {
            -GAIN_FOR_YIELDING * shortfall
        } else {
            BELOW_DEMAND - 1e2 * shortfall
        }
    }

    /// Whether an outcome is a little below this seat's demand, but so much better for the others than
    /// any which meets it that the group as a whole gains. That is judged by what they have said.
    pub(super) fn is_worth_yielding_to(&self, outcome: &Outcome, now: &RequestContext) -> bool {
        let decision_utility = &*self.decision_utility;
        let space = &*decision_utility.space;
        let own = decision_utility.utility(outcome);
        let penalty = self.penalty_for_shortfall(own, now);
        let Some(favourite) = self
            .favourite
            .clone()
            .filter(|_| decision_utility.is_enough(own) && penalty > BELOW_DEMAND)
        else {
            return false;
        };
        let beliefs = Belief::all(now.view, space);
        let welfare_of = |term: Term| {
            let lost = |belief: &Belief| {
                belief.influence * belief.loss(term, space)
                    + f64::from(belief.vetoed[space.cell(term)])
            };
            decision_utility.share(term) - beliefs.iter().map(lost).sum::<f64>()
        };
        let welfare = |outcome: &Outcome| outcome.terms().map(welfare_of).sum::<f64>();
        let best_within_demand = self.best_within_demand(favourite, None, now, welfare_of);
        welfare(outcome) + penalty > welfare(&best_within_demand)
    }

    /// The outcome that the others seem likeliest to accept, with each weighed by their influence.
    /// Each is assumed to ask for about as much as this seat does.
    fn likeliest(&self, favourite: Outcome, now: &RequestContext, dice: &mut Dice) -> Outcome {
        let decision_utility = &*self.decision_utility;
        let view = now.view;
        let space = &*self.decision_utility.space;
        let beliefs = Belief::all(view, space);
        let allowed = self.allowed();
        let proposed = Proposed::of(view);
        let is_new = |term: &Term| !proposed.has(*term);
        let explored_option = (dice.fraction() < decision_utility.profile.exploration)
            .then(|| dice.pick(&allowed).copied().filter(is_new))
            .flatten();
        let mut table = Vec::with_capacity(space.cells() * (beliefs.len() + 2));
        for term in space.decision.terms() {
            let vetoes =
                beliefs.iter().filter(|belief| belief.vetoed[space.cell(term)]).count() as f64;
            let bonuses = FOR_NOVELTY * f64::from(explored_option == Some(term))
                + FOR_THE_MEDIATOR * f64::from(proposed.suggested == Some(term));
            table.extend([decision_utility.share(term), bonuses + ANOTHERS_VETO * vetoes]);
            table.extend(beliefs.iter().map(|belief| belief.loss(term, space)));
        }
        let recent = view.proposals().rev().take(view.members.len());
        let recent: Vec<&Outcome> =
            recent.filter_map(|offer| offer.proposal.as_outcome()).collect();
        // An outcome counts once if it is recent, and once more for each time it has come back.
        let repetitions = |outcome: &Outcome| {
            let repeats = proposed.times(outcome).saturating_sub(1);
            repeats + recent.iter().filter(|recent| **recent == outcome).count()
        };
        let current = view.current.as_ref().and_then(|current| current.proposal.as_outcome());
        let acceptable_loss = 1.0 - now.demand.least / now.demand.best.max(1e-9);
        let objective = |figures: &[f64], outcome: &Outcome| {
            let own = figures[0];
            let bonuses = figures[1];
            let losses = &figures[2..];
            if !decision_utility.is_enough(own) || current == Some(outcome) {
                return RULED_OUT;
            }
            let expected_approval = |(belief, loss): (&Belief, &f64)| {
                if belief.promised.as_ref() == Some(outcome) {
                    belief.influence * (FOR_A_PROMISE - loss)
                } else {
                    -belief.influence * (loss + SHORTFALL * (loss - acceptable_loss).max(0.0))
                }
            };
            let repeat = AGAINST_A_REPEAT * repetitions(outcome) as f64;
            OWN_WEIGHT * own
                + self.penalty_for_shortfall(own, now)
                + bonuses
                + beliefs.iter().zip(losses).map(expected_approval).sum::<f64>()
                - repeat
        };
        let search = LocalSearch { space, table, allowed };
        let found = search.climb(favourite.clone(), objective);
        if now.demand.is_met_by(decision_utility.utility(&found))
            || self.is_worth_yielding_to(&found, now)
        {
            return found;
        }
        // It would not accept that outcome from another, so it keeps to its demand. Only the others'
        // vetoes can push it lower.
        search.climb(favourite, |figures, outcome| {
            objective(figures, outcome)
                + BELOW_DEMAND * f64::from(!now.demand.is_met_by(figures[0]))
        })
    }

    /// An outcome chosen without estimating what the others want. It is a random one near the
    /// demand or, for tit-for-tat, the nearest to the last offer heard.
    fn without_beliefs(
        &self,
        favourite: Outcome,
        now: &RequestContext,
        dice: &mut Dice,
    ) -> Outcome {
        let decision_utility = &*self.decision_utility;
        let space = &*self.decision_utility.space;
        let memory = SeatMemory::of(now.view);
        let heard = memory
            .latest_offer_not_by(now.request.seat)
            .and_then(|offer| offer.proposal.as_outcome());
        let heard = heard.filter(|_| decision_utility.profile.strategy == Strategy::TitForTat);
        let bonus = |term: Term| match heard {
            Some(outcome) => f64::from(outcome.has(term)) + dice.fraction() / 2.0,
            None => dice.fraction() / space.issues() as f64 - decision_utility.share(term),
        };
        self.best_within_demand(favourite, None, now, bonus)
    }

    /// Of the outcomes that meet this seat's demand, other than `excluded`, the one whose options have the
    /// greatest `worth`. The search starts from `favourite`.
    pub(super) fn best_within_demand(
        &self,
        favourite: Outcome,
        excluded: Option<&Outcome>,
        now: &RequestContext,
        mut worth: impl FnMut(Term) -> f64,
    ) -> Outcome {
        let space = &*self.decision_utility.space;
        let row = |term| [self.decision_utility.share(term), worth(term)];
        let table = space.decision.terms().flat_map(row).collect();
        let objective = |figures: &[f64], outcome: &Outcome| {
            let is_open = now.demand.is_met_by(figures[0]) && excluded != Some(outcome);
            if is_open { figures[1] } else { RULED_OUT }
        };
        LocalSearch { space, table, allowed: self.allowed() }.climb(favourite, objective)
    }
}
