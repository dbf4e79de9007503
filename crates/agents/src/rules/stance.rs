//! Where a seat stands at one moment: what it would accept, and what it would offer.

use tourmeet_core::{Body, ExplanationStyle, Phase, Request, SeatId, Seed, Tabled, View};
use tourmeet_itinerary::Itinerary;
use tourmeet_utility::{Taste, Visit};

use super::RuleSeat;
use super::beliefs::Belief;
use super::planner::{Planner, Route};

/// What is left, in choosing an offer, of the wish to do well oneself.
const SELF_REGARD: f64 = 0.3;
/// Worse than any reception.
const BELOW_DEMAND: f64 = -10.0;

pub(super) struct Stance<'a> {
    pub me: SeatId,
    pub phase: Phase,
    pub step: u32,
    pub view: &'a View<Itinerary>,
    pub taste: &'a Taste,
    pub style: ExplanationStyle,
    pub planner: Planner<'a>,
    /// The same for a whole turn, so that the plan announced is the plan given.
    pub seed: Seed,
    favourite_route: &'a Route,
    pub favourite: Itinerary,
    /// The utility of `favourite`.
    pub best: f64,
    /// The least utility that this seat accepts now.
    pub demand: f64,
}

impl<'a> Stance<'a> {
    pub(super) fn new(
        seat: &'a RuleSeat,
        favourite_route: &'a Route,
        request: &Request,
        view: &'a View<Itinerary>,
    ) -> Self {
        let (taste, planner) = (&seat.taste, Planner::new(&seat.taste));
        let favourite = planner.itinerary(favourite_route);
        let mut stance = Self {
            me: request.seat,
            phase: request.phase,
            step: request.step,
            view,
            taste,
            style: seat.style,
            planner,
            seed: seat.seed.derive("turn", request.turn),
            favourite_route,
            best: taste.appraise(&favourite).utility(),
            favourite,
            demand: 0.0,
        };
        let profile = &taste.profile;
        let steps = f64::from(view.round) + stance.concessions_received();
        let share = profile.threshold - profile.concession * steps;
        stance.demand = (stance.best * share).max(profile.reservation);
        stance
    }

    pub(super) fn utility(&self, plan: &Itinerary) -> f64 {
        self.taste.appraise(plan).utility()
    }

    pub(super) fn accepts(&self, plan: &Itinerary) -> bool {
        self.taste.veto_in(plan).is_none() && self.utility(plan) >= self.demand - 1e-9
    }

    /// 7 is just acceptable and 10 is as good as the favourite; a veto gets 1.
    pub(super) fn score(&self, plan: &Itinerary) -> u8 {
        let utility = self.utility(plan);
        let score = match (self.taste.veto_in(plan), self.accepts(plan)) {
            (Some(_), _) => 1.0,
            (None, true) => {
                7.0 + 3.0 * (utility - self.demand) / (self.best - self.demand).max(1e-9)
            }
            (None, false) => (7.0 * (utility / self.demand).powi(2)).clamp(2.0, 6.0),
        };
        score.round().clamp(1.0, 10.0) as u8
    }

    pub(super) fn offers(&self) -> impl Iterator<Item = &'a Tabled<Itinerary>> + use<'a> {
        self.view.events().filter_map(|event| match &event.body {
            Body::VoteOpened { tabled, .. } => Some(&**tabled),
            _ => None,
        })
    }

    /// One for each time that all the others have bettered their best offer to this seat.
    fn concessions_received(&self) -> f64 {
        let mut best_from = vec![None; self.view.members.len()];
        let mut concessions = 0.0;
        for offer in self.offers().filter(|offer| offer.proposer != self.me) {
            let (utility, best) =
                (self.utility(&offer.proposal), &mut best_from[offer.proposer.index()]);
            if best.is_none_or(|best| utility > best) {
                concessions += f64::from(best.replace(utility).is_some());
            }
        }
        concessions / (self.view.members.len() - 1) as f64
    }

    pub(super) fn beliefs(&self) -> Vec<Belief> {
        self.view.others().map(|seat| Belief::about(seat, self.view, &self.taste.ground)).collect()
    }

    /// First the favourite. After that, of the days that meet the demand, the one that the others
    /// seem likeliest to accept.
    pub(super) fn offer(&self) -> Itinerary {
        let beliefs = self.beliefs();
        let ground = &self.taste.ground;
        let ruled_out = |place: &usize| beliefs.iter().any(|belief| belief.vetoed[*place]);
        let opening = !self.offers().any(|offer| offer.proposer == self.me);
        if opening && !self.favourite_route.iter().any(ruled_out) {
            return self.favourite.clone();
        }
        let wanted = |place: &usize| beliefs.iter().any(|belief| belief.appeal[*place] > 0.5);
        let mut leads: Vec<usize> = (0..ground.sites.len()).filter(wanted).collect();
        let venture = self.venture();
        leads.extend(venture);
        let tried: Vec<Vec<Option<usize>>> =
            self.offers().map(|o| places(&ground.visits(&o.proposal))).collect();
        let weights: f64 = beliefs.iter().map(|belief| belief.weight).sum::<f64>().max(1e-9);
        let worth = |visits: &[Visit]| {
            let own = self.taste.appraise_visits(visits).utility();
            if own < self.demand {
                return BELOW_DEMAND + own;
            }
            let reception = beliefs.iter().map(|b| b.weight * b.reception(visits, ground));
            let places = places(visits);
            let novelty = f64::from(venture.is_some() && places.contains(&venture))
                - f64::from(tried.contains(&places));
            reception.sum::<f64>() / weights + SELF_REGARD * own + 0.15 * novelty
        };
        let route = self.planner.improve(self.favourite_route.clone(), &leads, self.seed, worth);
        self.planner.itinerary(&route)
    }

    /// Now and then, a place that nobody has proposed.
    pub(super) fn venture(&self) -> Option<usize> {
        let mut dice = self.seed.derive("venture", 0_u8).dice();
        let is_new = |place: &usize| {
            let name = &self.taste.ground.place(*place).name;
            !self.offers().any(|offer| offer.proposal.stops.iter().any(|stop| stop.name == *name))
        };
        (dice.fraction() < self.taste.profile.exploration)
            .then(|| dice.pick(self.planner.options()).copied().filter(is_new))?
    }
}

/// The places of a day, whatever their order.
fn places(visits: &[Visit]) -> Vec<Option<usize>> {
    let mut places: Vec<Option<usize>> = visits.iter().map(|visit| visit.place).collect();
    places.sort_unstable();
    places
}
