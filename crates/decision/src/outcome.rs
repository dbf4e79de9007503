//! A proposal in a decision, and its checks.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use tourmeet_core::{Money, Proposal, Term, Violation, names};

use crate::{Alternative, Decision};

/// One option for each issue.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// For each issue, the position of its option from 0.
    pub choices: Vec<u16>,
}

impl Outcome {
    /// The chosen options, in the order of the issues.
    pub fn terms(&self) -> impl Iterator<Item = Term> + Clone {
        (0..).zip(&self.choices).map(|(issue, option)| Term { issue, option: *option })
    }

    /// Whether `term` is among the chosen options.
    pub fn has(&self, term: Term) -> bool {
        self.choices.get(usize::from(term.issue)) == Some(&term.option)
    }

    /// Chooses `term` for its issue, in place of the option that was chosen.
    pub fn set(&mut self, term: Term) {
        self.choices[usize::from(term.issue)] = term.option;
    }

    /// The sum of the options' costs, or none if nothing in the decision has a cost.
    pub fn total_cost(&self, decision: &Decision) -> Option<Money> {
        decision.money(self.total(decision, |option| option.cost))
    }

    fn total(&self, decision: &Decision, attribute: fn(&Alternative) -> Decimal) -> Decimal {
        self.terms().map(|term| attribute(decision.option(term))).sum()
    }

    /// The chosen options on one line, as in "travel: train; stay: hotel".
    pub fn describe(&self, decision: &Decision) -> String {
        self.terms().map(|term| decision.label(term)).collect::<Vec<_>>().join("; ")
    }

    /// How this differs from `old`, as a phrase that follows the word "it".
    pub fn difference(&self, old: &Self, decision: &Decision) -> String {
        let changed = self.terms().zip(old.terms()).filter(|(new, old)| new != old);
        let change = |(new, old)| {
            format!("{} in place of {}", decision.spoken_name(new), decision.option(old).name)
        };
        let changes = names::list(changed.map(change));
        let extra =
            self.total(decision, |option| option.cost) - old.total(decision, |option| option.cost);
        let cost = decision.money(extra.abs()).filter(|_| !extra.is_zero());
        let cost = cost.map(|cost| {
            format!("; costs {cost} {}", if extra.is_sign_positive() { "more" } else { "less" })
        });
        if changes.is_empty() {
            "changes nothing".into()
        } else {
            format!("has {changes}{}", cost.unwrap_or_default())
        }
    }
}

impl Proposal for Outcome {
    type Constraints = Decision;

    fn violations(&self, decision: &Decision) -> Vec<Violation> {
        let violation = |code: &str, message| Violation { code: code.into(), stop: None, message };
        let mut pairs = self.choices.iter().zip(&decision.issues);
        if self.choices.len() != decision.issues.len()
            || pairs.any(|(at, issue)| usize::from(*at) >= issue.options.len())
        {
            return vec![violation("incomplete", "Choose one option for every issue.".into())];
        }
        let over = |limit: Option<Decimal>, attribute| {
            limit
                .map(|limit| (self.total(decision, attribute), limit))
                .filter(|(total, limit)| total > limit)
        };
        let cost = over(decision.budget, |option| option.cost).and_then(|(total, budget)| {
            let total = decision.money(total)?;
            let budget = decision.money(budget)?;
            Some(violation(
                "over_budget",
                format!("It costs {total}, over the budget of {budget}. Choose something cheaper."),
            ))
        });
        let days = over(decision.max_days, |option| option.days).map(|(total, most)| {
            violation(
                "too_long",
                format!("It takes {total} days, and {most} is the most. Choose something shorter."),
            )
        });
        let forbidden =
            (decision.forbidden.iter().filter(|terms| terms.iter().all(|term| self.has(*term))))
                .map(|terms| {
                    violation(
                        "forbidden",
                        format!("It cannot be {}. Change one of those.", decision.together(terms)),
                    )
                });
        let unmet = decision.require.iter().filter_map(|requirement| {
            let term = self.terms().find(|term| requirement.rules_out(*term, decision))?;
            let attribute = decision.attribute(&requirement.attribute).ok()?;
            let fact = attribute.fact(decision.value(term, &attribute.name).as_ref(), "");
            let message = format!(
                "{} will not do: {fact}, and the group requires {}. Choose another {}.",
                decision.option(term).name,
                requirement.condition(&attribute),
                decision.issue_of(term)
            );
            Some(violation("requirement_not_met", message))
        });
        cost.into_iter().chain(days).chain(forbidden).chain(unmet).collect()
    }

    fn same_as(&self, other: &Self, _: &Decision) -> bool {
        self == other
    }

    fn similarity(&self, other: &Self, _: &Decision) -> f64 {
        self.terms().filter(|term| other.has(*term)).count() as f64
            / self.choices.len().max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use tourmeet_core::Currency;

    use super::*;
    use crate::Issue;

    /// A budget of 100 and three days, and no tent after a flight.
    fn trip() -> Decision {
        let option = |(name, cost, days): (&str, u32, u32)| Alternative {
            name: name.into(),
            cost: cost.into(),
            days: days.into(),
            ..Alternative::default()
        };
        let issue = |name: &str, options: [_; 2]| Issue {
            name: name.into(),
            options: options.map(option).into(),
        };
        Decision {
            issues: vec![
                issue("travel", [("train", 40, 2), ("flight", 90, 1)]),
                issue("stay", [("hotel", 60, 1), ("tent", 20, 3)]),
            ],
            currency: Some(Currency::USD),
            budget: Some(100.into()),
            max_days: Some(3.into()),
            forbidden: vec![vec![Term { issue: 0, option: 1 }, Term { issue: 1, option: 1 }]],
            ..Decision::default()
        }
    }

    #[test]
    fn every_broken_constraint_is_reported_and_a_limit_may_be_met_exactly() {
        for (choices, codes) in [
            (&[0, 0][..], &[][..]),
            (&[1, 0], &["over_budget"]),
            (&[1, 1], &["over_budget", "too_long", "forbidden"]),
            (&[0], &["incomplete"]),
            (&[0, 2], &["incomplete"]),
        ] {
            let violations = Outcome { choices: choices.into() }.violations(&trip());
            assert_eq!(violations.iter().map(|one| &one.code).collect::<Vec<_>>(), codes);
        }
    }

    #[test]
    fn a_difference_names_the_changed_options_and_the_cost() {
        let old = Outcome { choices: vec![0, 0] };
        let mut new = old.clone();
        new.set(trip().term("Stay: Tent").unwrap());
        assert_eq!(new.difference(&old, &trip()), "has tent in place of hotel; costs 40 USD less");
        assert_eq!(new.similarity(&old, &trip()), 0.5);
    }
}
