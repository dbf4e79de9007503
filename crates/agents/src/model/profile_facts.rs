//! Tells a model which of its profile's wishes a plan meets. The model still decides for itself.

use tourmeet_core::{Term, names};
use tourmeet_decision::Outcome;
use tourmeet_itinerary::Itinerary;
use tourmeet_subject::Offer;
use tourmeet_utility::{DecisionUtility, TourUtility, Utility};

/// Sentences about a plan, worked out from one person's profile.
pub fn profile_facts(utility: &Utility, offer: &Offer) -> Vec<String> {
    let facts = match utility {
        Utility::Tour(person) => offer.as_tour().map(|plan| of_tour(person, plan)),
        Utility::Decision(person) => offer.as_outcome().map(|outcome| of_decision(person, outcome)),
    };
    let mut facts = facts.unwrap_or_default();
    if !utility.vetoes(offer) && !utility.tolerates(offer) {
        facts.push("It is worth less to you than not agreeing at all.".into());
    }
    facts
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
    let visited: Vec<usize> =
        plan.stops.iter().filter_map(|stop| catalogue.position_of(stop)).collect();
    let name = |place: &usize| person.index.place(*place).name.clone();
    let (seen, missed): (Vec<usize>, Vec<usize>) =
        person.must_see().iter().partition(|place| visited.contains(place));
    let disliked = plan.stops.iter().filter(|stop| {
        catalogue.position_of(stop).is_some_and(|place| person.interest(place) < 0.0)
    });
    let veto = person
        .veto_in(plan)
        .map(|(stop, veto)| format!("{} ({veto})", names::one_line(&stop.name)));
    let sentences = [
        sentence("Of the places that you came to see, it has", seen.iter().map(name)),
        sentence("Of the places that you came to see, it lacks", missed.iter().map(name)),
        veto_sentence(!person.profile.vetoes.is_empty(), veto),
        sentence("You would not enjoy", disliked.map(|stop| names::one_line(&stop.name))),
    ];
    sentences.into_iter().flatten().collect()
}

fn of_decision(person: &DecisionUtility, outcome: &Outcome) -> Vec<String> {
    let decision = &person.space.decision;
    let best = |term: &Term| person.best_option(term.issue);
    let is_best =
        |term: &Term| best(term).is_none_or(|best| person.share(best) <= person.share(*term));
    let instead = |term: Term| {
        Some(format!("{} to {}", decision.option(best(&term)?).name, decision.option(term).name))
    };
    let veto = person.veto_in(outcome).map(|term| decision.label(term));
    let sentences = [
        sentence(
            "It has your first choice of",
            outcome.terms().filter(is_best).map(|term| decision.issue_of(term).to_owned()),
        ),
        sentence(
            "You would prefer",
            outcome.terms().filter(|term| !is_best(term)).filter_map(instead),
        ),
        veto_sentence(!person.profile.vetoes.is_empty(), veto),
    ];
    sentences.into_iter().flatten().collect()
}
