//! What the others seem to want, from their offers, ballots and stated wishes alone.

use tourmeet_core::{Body, Event, SeatId, View, Wish};
use tourmeet_subject::Offer;
use tourmeet_utility::{CatalogueIndex, Visit};

use crate::rules::approval;

/// One seat's picture of another.
#[derive(Clone)]
pub(super) struct Belief {
    pub seat: SeatId,
    /// Their influence, and more while they keep voting against.
    pub weight: f64,
    /// For each place in the catalogue.
    pub appeal: Vec<f64>,
    pub vetoed: Vec<bool>,
    thrift: f64,
    frailty: f64,
    offers_made: f64,
}

/// One seat's pictures of all the others, before their influence is weighed in.
#[derive(Clone)]
struct Beliefs {
    of_others: Vec<Belief>,
    /// The places of the latest proposal.
    on_vote: Vec<usize>,
}

impl Beliefs {
    fn add(&mut self, event: &Event<Offer>, ground: &CatalogueIndex) {
        if let Body::VoteOpened { tabled, .. } = &event.body {
            let stops = tabled.proposal.tour().stops.iter();
            self.on_vote = stops.filter_map(|stop| ground.catalogue.position_of(stop)).collect();
        }
        let actor = event.body.actor();
        let Some(belief) = self.of_others.iter_mut().find(|one| Some(one.seat) == actor) else {
            return;
        };
        match &event.body {
            Body::VoteOpened { .. } => {
                // Later offers hold more that was put in for others.
                belief.offers_made += 1.0;
                belief.shift(&self.on_vote, 0.8 / (belief.offers_made * belief.offers_made));
            }
            Body::Acted { action, speech, .. } => {
                if let Some(approval) = action.ballot().map(approval) {
                    belief.shift(&self.on_vote, 0.08 * approval);
                    belief.weight = if approval < 0.0 { belief.weight + 0.5 } else { 1.0 };
                }
                speech.wishes.iter().for_each(|wish| belief.hear(wish, ground));
            }
            Body::Answered { speech, .. } => {
                speech.wishes.iter().for_each(|wish| belief.hear(wish, ground));
            }
            _ => {}
        }
    }
}

impl Belief {
    /// Of everyone but the viewer.
    pub(super) fn all(view: &View<Offer>, ground: &CatalogueIndex) -> Vec<Self> {
        let blank = |seat| Self {
            seat,
            weight: 1.0,
            appeal: vec![0.0; ground.sites.len()],
            vetoed: vec![false; ground.sites.len()],
            thrift: 0.0,
            frailty: 0.0,
            offers_made: 0.0,
        };
        let start =
            || Beliefs { of_others: view.others().map(blank).collect(), on_vote: Vec::new() };
        let beliefs = view.fold(start, |beliefs, event| beliefs.add(event, ground));
        let mut all = beliefs.of_others.clone();
        for belief in &mut all {
            belief.weight *= view.members[belief.seat.index()].influence;
        }
        all
    }

    fn shift(&mut self, places: &[usize], by: f64) {
        places.iter().for_each(|place| self.appeal[*place] += by);
    }

    fn hear(&mut self, wish: &Wish, ground: &CatalogueIndex) {
        let named = |name: &str| -> Vec<usize> {
            (0..ground.sites.len()).filter(|place| ground.is_named(*place, name)).collect()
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
            Wish::Cheaper => self.thrift += 1.0,
            Wish::Gentler => self.frailty += 1.0,
            _ => {}
        }
    }

    /// How well a day would go down, from -2 to 1. It levels off, so that pleasing one person
    /// twice over counts for less than pleasing two.
    pub(super) fn reception(&self, visits: &[Visit], ground: &CatalogueIndex) -> f64 {
        let places = || visits.iter().filter_map(|visit| visit.place);
        let cost = visits.iter().map(|visit| visit.cost).sum::<f64>() / ground.dear;
        let appeal = places().map(|place| self.appeal[place]).sum::<f64>()
            - self.thrift * cost
            - self.frailty * ground.strain(visits);
        appeal / (2.0 + appeal.abs()) - f64::from(places().any(|place| self.vetoed[place]))
    }
}
