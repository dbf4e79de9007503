//! Tells a model which of its profile's wishes a plan meets. The model still decides for itself.

use std::collections::BTreeSet;

use tourmeet_core::{Term, names};
use tourmeet_decision::Outcome;
use tourmeet_itinerary::Itinerary;
use tourmeet_subject::Offer;
use tourmeet_utility::{DecisionUtility, TourUtility, Utility};

/// A person is told what an outcome lacks only if its utility is below this. A small model that is
/// told of any fault rejects even an outcome that is nearly its best.
const GOOD_UTILITY: f64 = 0.7;
/// Below this, being better than no agreement is too little to be put as praise.
const POOR_UTILITY: f64 = 0.4;

/// What one person's profile says of a plan.
pub struct ProfileFacts {
    pub(super) sentences: Vec<String>,
    /// Whether it has something that they rule out, or is worth less than not agreeing.
    pub(super) is_unacceptable: bool,
}

/// Works out the facts about a plan from one person's profile.
pub fn profile_facts(utility: &Utility, offer: &Offer) -> ProfileFacts {
    let facts = match utility {
        Utility::Tour(person) => offer.as_tour().map(|plan| of_tour(person, plan)),
        Utility::Decision(person) => offer.as_outcome().map(|outcome| of_decision(person, outcome)),
    };
    let mut facts = facts.unwrap_or_default();
    let is_vetoed = utility.vetoes(offer);
    let is_too_poor = !is_vetoed && !utility.tolerates(offer);
    if is_too_poor {
        facts.push("It is worth less to you than not agreeing at all.".into());
    }
    ProfileFacts { sentences: facts, is_unacceptable: is_vetoed || is_too_poor }
}

/// Joins `items` into a sentence that begins with `start`, if there are any.
fn sentence(start: &str, items: impl Iterator<Item = String>) -> Option<String> {
    Some(names::list(items)).filter(|list| !list.is_empty()).map(|list| format!("{start} {list}."))
}

fn veto_sentence(person_has_vetoes: bool, found: Option<String>) -> Option<String> {
    let clear = || person_has_vetoes.then(|| "It has nothing that you rule out.".to_owned());
    found.map(|found| format!("It has {found}, which you rule out.")).or_else(clear)
}

fn of_tour(person: &TourUtility, plan: &Itinerary) -> Vec<String> {
    let catalogue = &person.index.catalogue;
    let mut visited: Vec<usize> =
        person.own_stops(plan).filter_map(|stop| catalogue.position_of(stop)).collect();
    let mut seen = BTreeSet::new();
    visited.retain(|place| seen.insert(*place));
    let name = |place: &usize| person.index.place(*place).name.clone();
    let (seen, missed): (Vec<usize>, Vec<usize>) =
        person.must_see().iter().partition(|place| visited.contains(place));
    let liked = visited
        .iter()
        .filter(|place| person.interest(**place) > 0.0 && !person.must_see().contains(place));
    let disliked = visited.iter().filter(|place| person.interest(**place) < 0.0);
    let veto =
        person.veto_in(plan).map(|(stop, veto)| format!("{} ({veto})", names::one_line(stop)));
    // A day for several people has something that each dislikes, and a small model that is told only
    // that rejects every plan.
    let is_worth_having = missed.is_empty()
        && veto.is_none()
        && person.appraise(plan).utility() > person.profile.reservation;
    let sentences = [
        sentence("Of the places that you came to see, it has", seen.iter().map(name)),
        sentence("Of the places that you came to see, it lacks", missed.iter().map(name)),
        sentence("You would enjoy", liked.map(name)),
        veto_sentence(!person.profile.vetoes.is_empty(), veto),
        sentence("You would not enjoy", disliked.map(name)),
        is_worth_having
            .then(|| "On the whole, it is better for you than not agreeing at all.".into()),
    ];
    sentences.into_iter().flatten().collect()
}

fn of_decision(person: &DecisionUtility, outcome: &Outcome) -> Vec<String> {
    let decision = &person.space.decision;
    let best = |term: &Term| person.best_option(term.issue);
    let is_best =
        |term: &Term| best(term).is_none_or(|best| person.share(best) <= person.share(*term));
    let is_worst = |term: &Term| {
        let mut options = decision.terms().filter(|other| other.issue == term.issue);
        !is_best(term) && options.all(|other| person.share(other) >= person.share(*term))
    };
    let issue = |term: Term| decision.issue_of(term).to_owned();
    let veto = person.veto_in(outcome).map(|term| {
        let unmet = person.profile.require.iter().find(|one| one.rules_out(term, decision));
        let why = unmet.map(|one| format!(" (you require {})", one.describe(decision)));
        decision.label(term) + &why.unwrap_or_default()
    });
    let utility = person.utility(outcome);
    let is_tolerable = veto.is_none() && utility > person.profile.reservation;
    let is_good = is_tolerable && utility >= GOOD_UTILITY;
    // A small model reads "electric instead of petrol" as what the outcome has.
    let change = best_change(person, outcome).filter(|_| !is_good).map(|(old, new)| {
        let (old, new) = (&decision.option(old).name, &decision.option(new).name);
        match decision.issues.len() {
            1 => format!("Your first choice is {new}."),
            _ => format!("What you miss most in it is {new}, because it has {old}."),
        }
    });
    // Nobody gets every first choice, so without the score a small model rejects every plan.
    let score = is_tolerable.then(|| {
        let score = utility * 100.0;
        if utility < POOR_UTILITY {
            format!("It scores only {score:.0} out of 100 for you.")
        } else {
            format!(
                "It scores {score:.0} out of 100 for you, which is better than not agreeing at all."
            )
        }
    });
    let sentences = [
        sentence("It has your first choice of", outcome.terms().filter(is_best).map(issue)),
        sentence(
            "It has your last choice of",
            outcome.terms().filter(|term| !is_good && is_worst(term)).map(issue),
        ),
        veto_sentence(person.profile.vetoes.len() + person.profile.require.len() > 0, veto),
        change,
        score,
    ];
    sentences.into_iter().flatten().collect()
}

/// The option to drop and the one to take in its place, such that the outcome is valid and the
/// person gains most. Dropping a vetoed option comes before any other gain.
fn best_change(person: &DecisionUtility, outcome: &Outcome) -> Option<(Term, Term)> {
    let changes = person
        .space
        .decision
        .terms()
        .filter(|new| !person.rules_out(*new))
        .map(|new| (Term { option: outcome.choices[usize::from(new.issue)], ..new }, new));
    let gain = |(old, new): &(Term, Term)| {
        let worth_of_old = if person.rules_out(*old) { -1.0 } else { person.share(*old) };
        person.share(*new) - worth_of_old
    };
    let is_valid = |(_, new): &(Term, Term)| {
        let mut changed = outcome.clone();
        changed.set(*new);
        person.space.permits(&changed)
    };
    let helpful = changes.filter(|change| gain(change) > 0.0).filter(is_valid);
    helpful.max_by(|a, b| gain(a).total_cmp(&gain(b)))
}
