//! What the others seem to want, from their offers, ballots and stated wishes alone.

use tourmeet_core::{Action, Body, Event, SeatId, View, Wish};
use tourmeet_subject::Offer;
use tourmeet_utility::{CatalogueIndex, People, Profile, Visit, by_day};

use super::estimates;
use crate::approval::approval;

/// What someone is taken to lose by a stop at which all the others are elsewhere.
const COST_OF_A_STOP_APART: f64 = 0.15;

/// One seat's estimate of another's preferences.
#[derive(Clone)]
pub(super) struct Belief {
    pub seat: SeatId,
    /// That seat's person alone, as a set of the tour's party.
    pub person: People,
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
    /// Their profile, as far as their words show it. It is kept only for a trip of several days.
    pub profile: Profile,
}

/// One seat's estimates of all the others, before their influence is weighed in.
#[derive(Clone)]
struct Beliefs {
    of_others: Vec<Belief>,
    /// The visits of the latest proposal.
    on_vote: Vec<Visit>,
}

impl Beliefs {
    fn add(&mut self, event: &Event<Offer>, index: &CatalogueIndex) {
        if let Body::VoteOpened { tabled, .. } = &event.body
            && let Some(plan) = tabled.proposal.as_tour()
        {
            self.on_vote = index.visits(plan);
        }
        let actor = event.body.actor();
        let Some(belief) = self.of_others.iter_mut().find(|one| Some(one.seat) == actor) else {
            return;
        };
        let person = belief.person;
        let attended = || {
            let stops =
                self.on_vote.iter().filter(|visit| visit.is_stop() && visit.who & person != 0);
            stops.filter_map(|visit| visit.place).collect::<Vec<usize>>()
        };
        if let Body::VoteOpened { .. } = &event.body {
            // Later offers count for less, since more of their places were put in for others.
            belief.offers_made += 1.0;
            belief.shift(&attended(), 0.8 / (belief.offers_made * belief.offers_made));
        } else if let Body::Acted { action, speech, .. } = &event.body {
            if let Some(approval) = action.ballot().map(approval) {
                belief.shift(&attended(), 0.08 * approval);
                belief.weight = if approval < 0.0 { belief.weight + 0.5 } else { 1.0 };
            }
            speech
                .wishes
                .iter()
                .for_each(|wish| belief.hear(wish, *action == Action::Propose, index));
        } else if let Body::Answered { speech, .. } = &event.body {
            speech.wishes.iter().for_each(|wish| belief.hear(wish, false, index));
        }
    }
}

impl Belief {
    /// The viewer's estimate of each of the others, in seat order.
    pub(super) fn all(view: &View<Offer>, index: &CatalogueIndex) -> Vec<Self> {
        let blank = |seat| Self {
            seat,
            person: 1 << index.constraints.party_position(view.name(seat)),
            weight: 1.0,
            appeal: vec![0.0; index.facts.len()],
            vetoed: vec![false; index.facts.len()],
            cost_complaints: 0.0,
            pace_complaints: 0.0,
            offers_made: 0.0,
            profile: Profile::default(),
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

    fn hear(&mut self, wish: &Wish, is_proposing: bool, index: &CatalogueIndex) {
        if index.constraints.days.is_some() {
            estimates::add_wish(&mut self.profile, wish, is_proposing, index);
        }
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

    /// How much this person would probably like a plan, from -2 to 1. It levels off, so that
    /// pleasing one person twice as much counts for less than pleasing two.
    pub(super) fn expected_approval(&self, visits: &[Visit], index: &CatalogueIndex) -> f64 {
        let is_theirs = |visit: &&Visit| visit.who & self.person != 0;
        let stops = || visits.iter().filter(is_theirs).filter(|visit| visit.is_stop());
        let days = f64::from(index.constraints.day_count());
        let cost = visits.iter().filter(is_theirs).map(|visit| visit.cost).sum::<f64>()
            / index.cost_ceiling;
        let fatigue =
            || by_day(visits).map(|day| index.fatigue(day.iter().filter(is_theirs))).sum::<f64>();
        let appeal_of = |visit: &Visit| {
            visit.place.map_or(0.0, |place| self.appeal[place])
                - COST_OF_A_STOP_APART * index.share_elsewhere(visit)
        };
        let appeal = stops().map(appeal_of).sum::<f64>()
            - self.cost_complaints * cost * days
            - if self.pace_complaints > 0.0 { self.pace_complaints * fatigue() } else { 0.0 };
        appeal / (2.0 * days + appeal.abs()) - f64::from(self.rules_out(visits))
    }

    /// Whether a plan takes them to a place that they have ruled out.
    pub(super) fn rules_out(&self, visits: &[Visit]) -> bool {
        let theirs = visits.iter().filter(|visit| visit.who & self.person != 0);
        theirs.filter_map(|visit| visit.place).any(|place| self.vetoed[place])
    }
}
