//! The offers of the `human_like` strategy.
//!
//! Like most people, such a seat assumes that the others want the opposite of what it wants on every
//! issue, and it does not open with its favourite.

use tourmeet_core::{Dice, Term};
use tourmeet_decision::Outcome;

use super::DecisionBargainer;
use crate::rules::bargainer::RequestContext;

/// The size of the random bonus that settles ties between options.
const TIE_BREAK: f64 = 0.05;

impl DecisionBargainer {
    /// Whether this seat trades issues. It is drawn once for the meeting.
    pub(super) fn trades(&self) -> bool {
        self.seed.derive("trading", 0_u8).dice().fraction() < self.decision_utility.profile.trading
    }

    /// Of the outcomes that meet its demand, a seat that trades offers the one that gives most away, and
    /// so keeps the issues that matter most to it. Any other offers the nearest to the middle of each.
    pub(super) fn as_people_would(
        &self,
        favourite: Outcome,
        now: &RequestContext,
        dice: &mut Dice,
    ) -> Outcome {
        let decision_utility = &*self.decision_utility;
        let space = &*decision_utility.space;
        let mut ends = vec![(f64::MAX, f64::MIN); space.issues()];
        for term in space.decision.terms() {
            let (worst, best) = &mut ends[usize::from(term.issue)];
            *worst = worst.min(decision_utility.share(term));
            *best = best.max(decision_utility.share(term));
        }
        let trades = self.trades();
        let appeal = |term: Term| {
            let (worst, best) = ends[usize::from(term.issue)];
            let kept = (decision_utility.share(term) - worst) / (best - worst).max(1e-9);
            TIE_BREAK * dice.fraction() - if trades { kept } else { (kept - 0.5).powi(2) }
        };
        let current = now.view.current.as_ref().and_then(|current| current.proposal.as_outcome());
        self.best_within_demand(favourite, current, now, appeal)
    }
}
