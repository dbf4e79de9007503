//! How far each weight in a profile could move before another outcome has the most welfare.

use tourmeet_decision::Outcome;

use crate::{DecisionUtility, Profile, solve};

/// Each direction is searched in so many steps, and the step at which the answer changes is then halved
/// so many times.
const STEPS: u32 = 20;
const HALVINGS: u32 = 10;
/// Every trial solves the decision again, so a larger one is not tried. This is the number of weights
/// times the number of outcomes and options.
const MOST_WORK: f64 = 2e6;

/// One weight of one person, and the nearest values of it at which the answer is another.
#[derive(Debug, Clone, PartialEq)]
pub struct Sensitivity {
    /// The person's position.
    pub person: usize,
    /// The attribute, the issue or the trait that the weight is for.
    pub weight: String,
    /// What it is now.
    pub value: f64,
    /// The highest lower value that changes the answer, with that answer. The answer is none if nothing
    /// is feasible there.
    pub below: Option<(f64, Option<Outcome>)>,
    /// The same for the lowest higher value.
    pub above: Option<(f64, Option<Outcome>)>,
}

type Setter = Box<dyn Fn(&mut Profile, f64)>;

/// A weight, the ends of the range in which it is tried, and how to set it.
struct Weight {
    name: String,
    value: f64,
    ends: [f64; 2],
    set: Setter,
}

fn weights(person: &DecisionUtility) -> Vec<Weight> {
    let profile = &person.profile;
    let widest = profile.cares.values().fold(1.0, |widest, weight| weight.abs().max(widest));
    let total: f64 = profile.weights.values().sum();
    let mut all = Vec::new();
    let mut add =
        |name: &str, value, ends, set| all.push(Weight { name: name.into(), value, ends, set });
    for (name, value) in &profile.cares {
        let key = name.clone();
        let set: Setter =
            Box::new(move |profile, value| profile.cares.extend([(key.clone(), value)]));
        add(name, *value, [-widest, widest], set);
    }
    for (name, value) in profile.weights.iter().filter(|_| profile.values.len() > 1) {
        let key = name.clone();
        let set: Setter =
            Box::new(move |profile, value| profile.weights.extend([(key.clone(), value)]));
        add(name, *value, [0.0, total], set);
    }
    let traits: [(&str, &str, f64, Setter); 3] = [
        ("economy", "cost", profile.economy, Box::new(|profile, value| profile.economy = value)),
        ("comfort", "comfort", profile.comfort, Box::new(|profile, value| profile.comfort = value)),
        (
            "risk_aversion",
            "risk",
            profile.risk_aversion,
            Box::new(|profile, value| profile.risk_aversion = value),
        ),
    ];
    for (name, attribute, value, set) in traits {
        if value > 0.0
            && profile.values.is_empty()
            && !person.space.decision.issues_with(attribute).is_empty()
        {
            add(name, value, [0.0, 1.0], set);
        }
    }
    all
}

/// Moves one weight at a time, with the others as they are. `answer` is the outcome with the most
/// welfare. Returns none if the decision is too large.
pub fn sensitivities(people: &[DecisionUtility], answer: &Outcome) -> Option<Vec<Sensitivity>> {
    let space = &people.first()?.space;
    let all: Vec<(usize, Weight)> = (people.iter().enumerate())
        .flat_map(|(at, person)| weights(person).into_iter().map(move |weight| (at, weight)))
        .collect();
    if all.len() as f64 * (space.size() + 100.0 * space.cells() as f64) > MOST_WORK {
        return None;
    }
    let of_weight = |(person, weight): (usize, Weight)| {
        let answer_at = |value: f64| {
            let mut people = people.to_vec();
            let mut profile = people[person].profile.clone();
            (weight.set)(&mut profile, value);
            people[person] = DecisionUtility::new(profile, space.clone());
            solve(space, &people).max_welfare.map(|best| best.outcome)
        };
        let [below, above] = weight.ends.map(|end| {
            let value =
                first_change(weight.value, end, |value| answer_at(value).as_ref() != Some(answer))?;
            Some((value, answer_at(value)))
        });
        Sensitivity { person, weight: weight.name, value: weight.value, below, above }
    };
    Some(all.into_iter().map(of_weight).collect())
}

/// The first value on the way from `start` to `end` at which `has_changed` holds.
fn first_change(start: f64, end: f64, has_changed: impl Fn(f64) -> bool) -> Option<f64> {
    let at = |step: u32| start + (end - start) * f64::from(step) / f64::from(STEPS);
    let step = (1..=STEPS).find(|step| has_changed(at(*step)))?;
    let (mut same, mut changed) = (at(step - 1), at(step));
    for _ in 0..HALVINGS {
        let middle = same.midpoint(changed);
        *(if has_changed(middle) { &mut changed } else { &mut same }) = middle;
    }
    Some(changed)
}
