//! What the others seem to want, from their offers, ballots and stated wishes alone.

use tourmeet_core::{Body, Event, SeatId, View, Wish};
use tourmeet_subject::Offer;
use tourmeet_utility::{CatalogueIndex, Visit};

use crate::approval::approval;

/// One seat's estimate of another's preferences.
#[derive(Clone)]
pub(super) struct Belief {
    pub seat: SeatId,
    /// How much to weigh their wishes. It is their influence, and it grows while they keep voting
    /// against.
    pub weight: f64,
    /// How much they seem to like each place in the catalogue.
    pub appeal: Vec<f64>,
    pub vetoed: Vec<bool>,
    /// How often they have asked for a cheaper day.
    cost_complaints: f64,
    /// How often they have asked for a gentler day.
    pace_complaints: f64,
    offers_made: f64,
}

/// One seat's estimates of all the others, before their influence is weighed in.
#[derive(Clone)]
struct Beliefs {
    of_others: Vec<Belief>,
    /// The places of the latest proposal.
    on_vote: Vec<usize>,
}

impl Beliefs {
    fn add(&mut self, event: &Event<Offer>, index: &CatalogueIndex) {
        if let Body::VoteOpened { tabled, .. } = &event.body
            && let Some(plan) = tabled.proposal.as_tour()
        {
            let stops = plan.stops.iter();
            self.on_vote = stops.filter_map(|stop| index.catalogue.position_of(stop)).collect();
        }
        let actor = event.body.actor();
        let Some(belief) = self.of_others.iter_mut().find(|one| Some(one.seat) == actor) else {
            return;
        };
        if let Body::VoteOpened { .. } = &event.body {
            // Later offers count for less, since more of their places were put in for others.
            belief.offers_made += 1.0;
            belief.shift(&self.on_vote, 0.8 / (belief.offers_made * belief.offers_made));
        } else if let Body::Acted { action, speech, .. } = &event.body {
            if let Some(approval) = action.ballot().map(approval) {
                belief.shift(&self.on_vote, 0.08 * approval);
                belief.weight = if approval < 0.0 { belief.weight + 0.5 } else { 1.0 };
            }
            speech.wishes.iter().for_each(|wish| belief.hear(wish, index));
        } else if let Body::Answered { speech, .. } = &event.body {
            speech.wishes.iter().for_each(|wish| belief.hear(wish, index));
        }
    }
}

impl Belief {
    /// The viewer's estimate of each of the others, in seat order.
    pub(super) fn all(view: &View<Offer>, index: &CatalogueIndex) -> Vec<Self> {
        let blank = |seat| Self {
            seat,
            weight: 1.0,
            appeal: vec![0.0; index.facts.len()],
            vetoed: vec![false; index.facts.len()],
            cost_complaints: 0.0,
            pace_complaints: 0.0,
            offers_made: 0.0,
        };
        let start =
            || Beliefs { of_others: view.others().map(blank).collect(), on_vote: Vec::new() };
        let beliefs = view.fold(start, |beliefs, event| beliefs.add(event, index));
        let mut all = beliefs.of_others.clone();
        for belief in &mut all {
            belief.weight *= view.members[belief.seat.index()].influence;
        }
        all
    }

    fn shift(&mut self, places: &[usize], by: f64) {
        places.iter().for_each(|place| self.appeal[*place] += by);
    }

    fn hear(&mut self, wish: &Wish, index: &CatalogueIndex) {
        let named = |name: &str| -> Vec<usize> {
            (0..index.facts.len()).filter(|place| index.is_named(*place, name)).collect()
        };
        match wish {
            Wish::Include(name) => {
                let places = named(name);
                self.shift(&places, if places.len() == 1 { 1.2 } else { 0.4 });
            }
            Wish::Drop(name) => self.shift(&named(name), -1.0),
            Wish::Never(name) => {
                named(name).into_iter().for_each(|place| self.vetoed[place] = true)
            }
            Wish::Cheaper => self.cost_complaints += 1.0,
            Wish::Gentler => self.pace_complaints += 1.0,
            // These are wishes about a decision.
            Wish::Favours(_) | Wish::Minds(..) | Wish::MindsNoMoreThan(_) | Wish::RulesOut(_) => {}
            _ => {}
        }
    }

    /// How much this person would probably like a day, from -2 to 1. It levels off, so that
    /// pleasing one person twice as much counts for less than pleasing two.
    pub(super) fn expected_approval(&self, visits: &[Visit], index: &CatalogueIndex) -> f64 {
        let places = || visits.iter().filter_map(|visit| visit.place);
        let cost = visits.iter().map(|visit| visit.cost).sum::<f64>() / index.cost_ceiling;
        let appeal = places().map(|place| self.appeal[place]).sum::<f64>()
            - self.cost_complaints * cost
            - self.pace_complaints * index.fatigue(visits);
        appeal / (2.0 + appeal.abs()) - f64::from(places().any(|place| self.vetoed[place]))
    }
}
