//! The outcome of a decision that one person would choose alone.

use tourmeet_core::Term;
use tourmeet_decision::Outcome;

use crate::requirements::Requirements;
use crate::tree_search::{Goal, TreeSearch};
use crate::{DecisionUtility, LocalSearch};

impl DecisionUtility {
    /// This person's best outcome within the hard constraints, or the best found if the space is
    /// too large to search. It is none if every outcome is vetoed or below their reservation.
    pub fn favourite(&self) -> Option<Outcome> {
        let is_enough = |outcome: &Outcome| self.units(outcome) >= self.floor;
        if !self.space.has_constraints() {
            return self.at_price(0.0).filter(is_enough);
        }
        let wanted = Requirements::of(std::slice::from_ref(self), &self.space);
        let tree_search = TreeSearch::over(&self.space, &wanted, Goal::Best);
        let found = tree_search.frontier.into_points().pop().map(|point| point.outcome);
        if tree_search.is_complete {
            return found;
        }
        let priced = (-200..400).filter_map(|step| self.at_price(1.04_f64.powi(step)));
        let starts = priced.filter(|outcome| self.space.permits(outcome)).chain(found);
        let start = starts.max_by_key(|outcome| self.units(outcome))?;
        let terms = || self.space.decision.terms();
        let table = terms().map(|term| self.share(term)).collect();
        let allowed = terms().filter(|term| !self.rules_out(*term)).collect();
        let local_search = LocalSearch { space: &self.space, table, allowed };
        Some(local_search.climb(start, |utility, _| utility[0])).filter(is_enough)
    }

    /// Each issue's best option, if using up the whole of a limit cost `price` in utility. At the
    /// right price this is close to the best outcome within the limits.
    fn at_price(&self, price: f64) -> Option<Outcome> {
        let space = &*self.space;
        let net = |term: &Term| {
            let loads = space.loads[space.cell(*term)].into_iter().zip(space.limits);
            let used: f64 = loads.map(|(load, limit)| load as f64 / limit.max(1) as f64).sum();
            self.share(*term) - price * used
        };
        let best = |issue: u16| {
            let options = (0..space.cells_of(issue.into()).len() as u16).rev();
            let allowed =
                options.map(|option| Term { issue, option }).filter(|term| self.is_open(*term));
            Some(allowed.max_by(|a, b| net(a).total_cmp(&net(b)))?.option)
        };
        Some(Outcome { choices: (0..space.issues() as u16).map(best).collect::<Option<_>>()? })
    }
}
