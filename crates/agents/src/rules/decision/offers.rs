//! Which outcome to propose.

use tourmeet_core::{Dice, Term};
use tourmeet_decision::Outcome;
use tourmeet_utility::{Landscape, Strategy};

use super::Negotiator;
use super::beliefs::Belief;
use super::proposed::Proposed;
use crate::rules::Moment;
use crate::rules::recall::Recall;

/// The weight of one's own utility, beside another person's of 1.
const SELF_REGARD: f64 = 1.0;
/// The further weight of what someone seems to lack of accepting.
const SHORTFALL: f64 = 0.5;
/// Small pulls, in units of utility.
const FOR_A_PROMISE: f64 = 0.03;
const FOR_THE_MEDIATOR: f64 = 0.1;
const FOR_NOVELTY: f64 = 0.08;
const AGAINST_A_REPEAT: f64 = 0.1;
/// Each is worse than all before it. To offer what someone has ruled out is no use, so a seat
/// would rather ask for less.
const BELOW_DEMAND: f64 = -1e4;
const ANOTHERS_VETO: f64 = -1e5;
const RULED_OUT: f64 = -1e9;

impl Negotiator {
    /// First the favourite; after that, something that meets the demand.
    pub(super) fn choose(&self, now: &Moment) -> Outcome {
        let favourite = self.favourite.clone().unwrap_or_default();
        if !Recall::of(now.view).has_offered(now.request.seat) {
            return favourite;
        }
        let mut dice = self.seed.derive("turn", now.request.turn).dice();
        if self.is_integrative() {
            self.likeliest(favourite, now, &mut dice)
        } else {
            self.blind(favourite, now, &mut dice)
        }
    }

    fn allowed(&self) -> Vec<Term> {
        self.preference
            .space
            .decision
            .terms()
            .filter(|term| !self.preference.rules_out(*term))
            .collect()
    }

    /// What the others seem likeliest to accept, weighed by their influence. Each is taken to ask
    /// for about as much as this seat does.
    fn likeliest(&self, favourite: Outcome, now: &Moment, dice: &mut Dice) -> Outcome {
        let (preference, view, space) = (&*self.preference, now.view, &*self.preference.space);
        let (beliefs, allowed) = (Belief::all(view, space), self.allowed());
        let proposed = Proposed::of(view);
        let is_new = |term: &Term| !proposed.has(*term);
        let venture = (dice.fraction() < preference.profile.exploration)
            .then(|| dice.pick(&allowed).copied().filter(is_new))
            .flatten();
        let mut table = Vec::with_capacity(space.cells() * (beliefs.len() + 2));
        for term in space.decision.terms() {
            let vetoes =
                beliefs.iter().filter(|belief| belief.vetoed[space.cell(term)]).count() as f64;
            let pulls = FOR_NOVELTY * f64::from(venture == Some(term))
                + FOR_THE_MEDIATOR * f64::from(proposed.suggested == Some(term));
            table.extend([preference.share(term), pulls + ANOTHERS_VETO * vetoes]);
            table.extend(beliefs.iter().map(|belief| belief.loss(term, space)));
        }
        let recent = view.proposals().rev().take(view.members.len());
        let recent: Vec<&Outcome> = recent.map(|offer| offer.proposal.outcome()).collect();
        // An outcome counts once if it is recent, and once more for each time it has come back.
        let wear = |outcome: &Outcome| {
            let comebacks = proposed.times(outcome).saturating_sub(1);
            comebacks + recent.iter().filter(|recent| **recent == outcome).count()
        };
        let current = view.current.as_ref().map(|current| current.proposal.outcome());
        let bearable = 1.0 - now.demand.least / now.demand.best.max(1e-9);
        let height = |figures: &[f64], outcome: &Outcome| {
            let (own, pulls, losses) = (figures[0], figures[1], &figures[2..]);
            if !preference.is_enough(own) || current == Some(outcome) {
                return RULED_OUT;
            }
            if !now.demand.is_met_by(own) {
                return BELOW_DEMAND + own + pulls.min(0.0);
            }
            let reception =
                |(belief, loss): (&Belief, &f64)| match belief.promised.as_ref() == Some(outcome) {
                    true => belief.influence * (FOR_A_PROMISE - loss),
                    false => -belief.influence * (loss + SHORTFALL * (loss - bearable).max(0.0)),
                };
            let repeat = AGAINST_A_REPEAT * wear(outcome) as f64;
            SELF_REGARD * own + pulls + beliefs.iter().zip(losses).map(reception).sum::<f64>()
                - repeat
        };
        Landscape { space, table, allowed }.climb(favourite, height)
    }

    /// With no thought for the others: any outcome near the demand or, for tit-for-tat, the
    /// nearest to the last offer heard.
    fn blind(&self, favourite: Outcome, now: &Moment, dice: &mut Dice) -> Outcome {
        let (preference, space) = (&*self.preference, &*self.preference.space);
        let recall = Recall::of(now.view);
        let heard = recall.latest_offer_not_by(now.request.seat);
        let heard = heard.filter(|_| preference.profile.strategy == Strategy::TitForTat);
        let mut pull = |term: Term| match heard {
            Some(offer) => f64::from(offer.proposal.outcome().has(term)) + dice.fraction() / 2.0,
            None => dice.fraction() / space.issues() as f64 - preference.share(term),
        };
        let table =
            space.decision.terms().flat_map(|term| [preference.share(term), pull(term)]).collect();
        let height = |figures: &[f64], _: &Outcome| {
            if now.demand.is_met_by(figures[0]) { figures[1] } else { RULED_OUT }
        };
        Landscape { space, table, allowed: self.allowed() }.climb(favourite, height)
    }
}
