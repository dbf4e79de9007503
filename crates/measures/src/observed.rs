//! Measures what real people did in a scenario, and what simple baselines would have done.

use std::collections::BTreeMap;

use tourmeet_core::Seed;
use tourmeet_decision::Outcome;
use tourmeet_scenario::{Observed, Scenario};
use tourmeet_utility::Space;
use tourmeet_utility::baselines::random_plan;

/// In a larger decision than this, chance is measured on so many random outcomes, and not on all.
const MOST_OUTCOMES: usize = 2_000;

/// How one source fares in one scenario. A figure is none if what it needs is unknown.
#[derive(Debug, Clone, Default, serde::Serialize)]
pub struct Observation {
    /// `people`, `chance`, `commonest`, `average` or `least_misery`.
    pub source: &'static str,
    /// Whether it agrees on anything.
    pub agreed: Option<bool>,
    /// The names of the options that it chooses.
    pub choices: Option<Vec<String>>,
    /// The chance that it chooses what the people did.
    pub same_choice: Option<f64>,
    /// The sum of the utilities.
    pub welfare: Option<f64>,
    /// That sum divided by the best that is feasible.
    pub welfare_ratio: Option<f64>,
    /// The chance that its choice is Pareto-optimal.
    pub pareto_optimal: Option<f64>,
    /// Each person's satisfaction, by name.
    pub satisfaction: BTreeMap<String, f64>,
}

/// The choices that several of some scenarios' groups made, from the commonest.
pub struct CommonChoices(Vec<Vec<String>>);

impl CommonChoices {
    /// A scenario counts once, however many conditions it is held under.
    pub fn among<'a>(scenarios: impl Iterator<Item = &'a Scenario>) -> Self {
        let chosen = |scenario: &'a Scenario| {
            let choices = names_of(scenario.observed.as_ref()?.outcome.as_ref()?, scenario)?;
            let people: Vec<&str> =
                scenario.participants.iter().map(|person| person.name()).collect();
            Some(((&scenario.title, people), choices))
        };
        let mut counts: BTreeMap<Vec<String>, usize> = BTreeMap::new();
        for choices in scenarios.filter_map(chosen).collect::<BTreeMap<_, _>>().into_values() {
            *counts.entry(choices).or_default() += 1;
        }
        let mut ranked: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 1).collect();
        ranked.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        Self(ranked.into_iter().map(|(choices, _)| choices).collect())
    }

    /// The commonest choice that a scenario offers.
    fn first_in(&self, scenario: &Scenario) -> Option<Outcome> {
        let issues = &scenario.decision.as_ref()?.issues;
        self.0.iter().filter(|choices| choices.len() == issues.len()).find_map(|choices| {
            let positions = issues.iter().zip(choices).map(|(issue, name)| {
                issue.options.iter().position(|option| option.name == *name).map(|at| at as u16)
            });
            Some(Outcome { choices: positions.collect::<Option<_>>()? })
        })
    }
}

fn names_of(outcome: &Outcome, scenario: &Scenario) -> Option<Vec<String>> {
    let decision = scenario.decision.as_ref()?;
    Some(outcome.terms().map(|term| decision.option(term).name.clone()).collect())
}

/// The people's own row, and then one for each baseline that applies.
pub fn observations(scenario: &Scenario, common: &CommonChoices) -> Vec<Observation> {
    let Some(observed) = &scenario.observed else { return Vec::new() };
    let measured = |source, outcomes: &[Outcome]| measure(source, outcomes, scenario, observed);
    let people = Observation {
        agreed: observed.agreed,
        same_choice: None,
        satisfaction: observed.satisfaction.clone(),
        ..measured("people", observed.outcome.as_slice())
    };
    let solution = scenario.solve().map(|solved| &solved.solution);
    let baselines = [
        ("chance", at_random(scenario)),
        ("commonest", Vec::from_iter(common.first_in(scenario))),
        (
            "average",
            Vec::from_iter(
                solution.and_then(|all| Some(all.max_welfare.as_ref()?.outcome.clone())),
            ),
        ),
        (
            "least_misery",
            Vec::from_iter(
                solution.and_then(|all| Some(all.egalitarian.as_ref()?.outcome.clone())),
            ),
        ),
    ];
    let applicable = baselines.iter().filter(|(_, outcomes)| !outcomes.is_empty());
    [people]
        .into_iter()
        .chain(applicable.map(|(source, outcomes)| measured(source, outcomes)))
        .collect()
}

fn at_random(scenario: &Scenario) -> Vec<Outcome> {
    let Some(space) = scenario.decision.clone().map(Space::new) else { return Vec::new() };
    if space.size() <= MOST_OUTCOMES as f64 {
        return space.valid_outcomes().collect();
    }
    let drawn = |number| random_plan(&scenario.matter(), Seed(number))?.as_outcome().cloned();
    (0..MOST_OUTCOMES as u64).filter_map(drawn).collect()
}

/// The mean of each measure over some outcomes.
fn measure(
    source: &'static str,
    outcomes: &[Outcome],
    scenario: &Scenario,
    observed: &Observed,
) -> Observation {
    let mut row = Observation { source, ..Observation::default() };
    let [first, rest @ ..] = outcomes else { return row };
    let mean =
        |of: &dyn Fn(&Outcome) -> f64| outcomes.iter().map(of).sum::<f64>() / outcomes.len() as f64;
    row.agreed = Some(true);
    row.choices = names_of(first, scenario).filter(|_| rest.is_empty());
    row.same_choice =
        observed.outcome.as_ref().map(|theirs| mean(&|outcome| f64::from(outcome == theirs)));
    let Some(solved) = scenario.solve() else { return row };
    let people = &solved.people;
    let welfare = mean(&|outcome| people.iter().map(|person| person.utility(outcome)).sum());
    row.welfare = Some(welfare);
    let best =
        solved.solution.max_welfare.as_ref().map(|best| best.value).filter(|best| *best > 0.0);
    row.welfare_ratio = best.map(|best| welfare / best);
    row.pareto_optimal = Some(mean(&|outcome| {
        let is_feasible = people.iter().all(|one| {
            one.space.permits(outcome)
                && one.veto_in(outcome).is_none()
                && one.is_enough(one.utility(outcome))
        });
        f64::from(is_feasible && solved.solution.improvement_on(outcome, people).is_none())
    }));
    for (person, utility) in scenario.participants.iter().zip(people) {
        let score = |outcome: &Outcome| {
            1.0 + 9.0 * utility.veto_in(outcome).map_or(utility.utility(outcome), |_| 0.0)
        };
        row.satisfaction.insert(person.name().into(), mean(&score));
    }
    row
}
