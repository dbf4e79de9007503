//! What the others seem to want, from their offers, ballots and stated wishes alone.

use tourmeet_core::{Body, SeatId, View, Wish};
use tourmeet_subject::Offer;
use tourmeet_utility::{Ground, Visit};

use crate::rules::approval;

/// One seat's picture of another.
pub(super) struct Belief {
    pub seat: SeatId,
    /// Their influence, and more while they keep voting against.
    pub weight: f64,
    /// For each place in the catalogue.
    pub appeal: Vec<f64>,
    pub vetoed: Vec<bool>,
    thrift: f64,
    frailty: f64,
}

impl Belief {
    pub(super) fn about(seat: SeatId, view: &View<Offer>, ground: &Ground) -> Self {
        let (appeal, vetoed) = (vec![0.0; ground.sites.len()], vec![false; ground.sites.len()]);
        let mut belief = Self { seat, weight: 1.0, appeal, vetoed, thrift: 0.0, frailty: 0.0 };
        let (mut on_vote, mut offers) = (Vec::new(), 0.0);
        for event in view.events() {
            match &event.body {
                Body::VoteOpened { tabled, .. } => {
                    let stops = tabled.proposal.tour().stops.iter();
                    on_vote = stops.filter_map(|stop| ground.catalogue.position_of(stop)).collect();
                    if tabled.proposer == seat {
                        // Later offers hold more that was put in for others.
                        offers += 1.0;
                        belief.shift(&on_vote, 0.8 / (offers * offers));
                    }
                }
                Body::Acted { seat: speaker, action, speech, .. } if *speaker == seat => {
                    if let Some(approval) = action.ballot().map(approval) {
                        belief.shift(&on_vote, 0.08 * approval);
                        belief.weight = if approval < 0.0 { belief.weight + 0.5 } else { 1.0 };
                    }
                    speech.wishes.iter().for_each(|wish| belief.hear(wish, ground));
                }
                Body::Answered { seat: speaker, speech, .. } if *speaker == seat => {
                    speech.wishes.iter().for_each(|wish| belief.hear(wish, ground));
                }
                _ => {}
            }
        }
        belief.weight *= view.members[seat.index()].influence;
        belief
    }

    fn shift(&mut self, places: &[usize], by: f64) {
        places.iter().for_each(|place| self.appeal[*place] += by);
    }

    fn hear(&mut self, wish: &Wish, ground: &Ground) {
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
    pub(super) fn reception(&self, visits: &[Visit], ground: &Ground) -> f64 {
        let places = || visits.iter().filter_map(|visit| visit.place);
        let cost = visits.iter().map(|visit| visit.cost).sum::<f64>() / ground.dear;
        let appeal = places().map(|place| self.appeal[place]).sum::<f64>()
            - self.thrift * cost
            - self.frailty * ground.strain(visits);
        appeal / (2.0 + appeal.abs()) - f64::from(places().any(|place| self.vetoed[place]))
    }
}
