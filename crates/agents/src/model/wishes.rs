//! The places that people have asked for aloud. A small model that is left to find them in the
//! record leaves them out of its plan.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tourmeet_bargaining::approval;
use tourmeet_core::{Action, Body, Event, SeatId, View, names};

use super::subject::Subject;

/// People name what they want most first, and a longer list would not fit into a day.
const MOST_WISHES_OF_A_PERSON: usize = 2;
const MOST_PEOPLE: usize = 6;

/// Words alone do not show whether someone is for a place or against it. So a place counts as a wish
/// if someone names it while they vote against a plan that lacks it, or if they both announce it
/// and propose it.
#[derive(Clone)]
struct Wishes<P> {
    of_seats: BTreeMap<SeatId, Vec<String>>,
    /// The places that were named in the latest announcement of a proposal.
    announced: Vec<String>,
    latest_proposal: Option<P>,
}

impl<P: Clone> Wishes<P> {
    fn hear(&mut self, event: &Event<P>, subject: &impl Subject<Proposal = P>) {
        let latest = self.latest_proposal.as_ref();
        if let Body::Acted { action: Action::Propose, speech, .. } = &event.body {
            self.announced = subject.places_named(&speech.message);
            self.announced.retain(|place| !latest.is_some_and(|plan| subject.visits(plan, place)));
        } else if let Body::VoteOpened { tabled, .. } = &event.body {
            let mut places = std::mem::take(&mut self.announced);
            places.retain(|place| subject.visits(&tabled.proposal, place));
            self.add(tabled.proposer, places);
            self.latest_proposal = Some(tabled.proposal.clone());
        } else if let Body::Acted { seat, action, speech, .. } = &event.body
            && is_vote_against(action)
        {
            let mut places = subject.places_named(&speech.message);
            places.retain(|place| latest.is_some_and(|plan| !subject.visits(plan, place)));
            self.add(*seat, places);
        }
    }

    fn add(&mut self, seat: SeatId, places: Vec<String>) {
        let wishes = self.of_seats.entry(seat).or_default();
        for place in places {
            if wishes.len() < MOST_WISHES_OF_A_PERSON && !wishes.contains(&place) {
                wishes.push(place);
            }
        }
    }
}

pub(super) fn is_vote_against(action: &Action) -> bool {
    action.ballot().is_some_and(|ballot| approval(ballot) < 0.0)
}

/// Each other person who has asked for places, with those places.
pub(super) fn wishes_of_others<S: Subject>(
    subject: &S,
    view: &View<S::Proposal>,
) -> Vec<(SeatId, Vec<String>)> {
    let start =
        || Wishes { of_seats: BTreeMap::new(), announced: Vec::new(), latest_proposal: None };
    let wishes = view.fold(start, |wishes, event| wishes.hear(event, subject));
    let others = view.others().chain([SeatId::ANONYMOUS]);
    others.filter_map(|seat| Some((seat, wishes.of_seats.get(&seat)?.clone()))).collect()
}

/// The name of each other person, with the places that they have asked for and that `draft` lacks.
pub(super) fn unmet_wishes<S: Subject>(
    subject: &S,
    draft: Option<&S::Proposal>,
    view: &View<S::Proposal>,
) -> Vec<Value> {
    let unmet = |(seat, mut places): (SeatId, Vec<String>)| {
        places.retain(|place| !draft.is_some_and(|draft| subject.visits(draft, place)));
        (!places.is_empty())
            .then(|| json!({"name": view.name(seat), "places": names::list(places)}))
    };
    wishes_of_others(subject, view).into_iter().filter_map(unmet).take(MOST_PEOPLE).collect()
}
