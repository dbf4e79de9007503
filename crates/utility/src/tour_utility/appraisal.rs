//! Works out the utility of a plan from the visits that one person makes.

use smallvec::SmallVec;
use tourmeet_core::Minutes;

use super::TourUtility;
use super::interests::{
    BASE_INTEREST, KindAndInterest, NO_KIND, diminished, insert_in_order, interest,
};
use crate::visit::{Visit, VisitKind, by_day};
use crate::{CatalogueIndex, Profile};

/// The weight of enjoyment beside the traits, each of which weighs at most 1.
const ENJOYMENT_WEIGHT: f64 = 3.0;
/// The share of enjoyment that depends on the `must_see` places, if there are any.
const MUST_SEE_SHARE: f64 = 0.3;
/// A long day loses this share of its enjoyment if it has no meal.
const NO_MEAL_LOSS: f64 = 0.25;
const LONG_DAY: Minutes = Minutes(5 * 60);
/// A place to eat that came on an earlier day keeps this share of its interest, less [`MONOTONY`].
const SAME_PLACE_FACTOR: f64 = 0.4;
const MONOTONY: f64 = 0.2;
/// The share of enjoyment that someone with a `togetherness` of 1 loses if they are always alone.
const LOSS_WHEN_ALONE: f64 = 0.8;
/// A visit that ends this near closing time is at risk from any delay.
const CLOSING_MARGIN: Minutes = Minutes(30);

/// The parts of a tour's utility, each already weighted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Appraisal {
    /// The part that comes from the places visited.
    pub enjoyment: f64,
    /// The part that comes from spending little.
    pub cheapness: f64,
    /// The part that comes from short journeys and unhurried days.
    pub comfort: f64,
    /// The part that comes from knowing that each place is open, and leaving well before it closes.
    pub safety: f64,
    /// Whether a long day has no meal, which cost some of the enjoyment.
    pub lacks_meal: bool,
    /// The enjoyment that was lost by being apart from the others.
    pub lost_apart: f64,
}

impl Appraisal {
    /// The sum of the parts, from 0 to 1.
    #[inline]
    pub fn utility(self) -> f64 {
        self.enjoyment + self.cheapness + self.comfort + self.safety
    }
}

/// The sums over one person's visits from which their utility is worked out.
#[derive(Default)]
struct Totals {
    interest: f64,
    cost: f64,
    fatigue: f64,
    stops: u32,
    /// The stops whose place may be shut.
    risky_stops: u32,
    hungry_days: u32,
    minutes_at_stops: f64,
    /// The minutes at stops, each counted by the share of the others who were elsewhere.
    minutes_apart: f64,
    places_eaten_at: SmallVec<[usize; 16]>,
}

impl TourUtility {
    /// `mentions` says whether the stop with an index has a name in its words.
    pub(super) fn appraise_with(
        &self,
        visits: &[Visit],
        mentions: impl Fn(usize, &str) -> bool,
    ) -> Appraisal {
        let Profile { economy, comfort, risk_aversion, togetherness, .. } = self.profile;
        let weights = ENJOYMENT_WEIGHT + economy + comfort + risk_aversion;
        let mut totals = Totals::default();
        for day in by_day(visits) {
            self.add_day(day, &mentions, &mut totals);
        }
        if let Some(base) = CatalogueIndex::base_in(visits) {
            totals.interest += self.interests[base] - BASE_INTEREST;
        }
        let days = f64::from(self.days_present.max(1));
        // A plan with no stops has no days to count, and no meal either.
        let hungry_days =
            if visits.is_empty() { u32::from(self.needs_meal_on(1)) } else { totals.hungry_days };
        let fed = 1.0 - NO_MEAL_LOSS * f64::from(hungry_days) / days;
        let together = ENJOYMENT_WEIGHT * (self.enjoyment(totals.interest, visits) * fed) / weights;
        let apart = totals.minutes_apart / totals.minutes_at_stops.max(1.0);
        let lost_apart = together * LOSS_WHEN_ALONE * togetherness * apart;
        let risk = f64::from(totals.risky_stops) / f64::from(totals.stops.max(1));
        let ceiling = self.spending.budget.unwrap_or(self.index.cost_ceiling).max(0.01);
        Appraisal {
            enjoyment: together - lost_apart,
            cheapness: economy * (1.0 - totals.cost / ceiling).max(0.0) / weights,
            comfort: comfort * (1.0 - totals.fatigue / days).max(0.0) / weights,
            safety: risk_aversion * (1.0 - risk) / weights,
            lacks_meal: hungry_days > 0,
            lost_apart,
        }
    }

    #[inline]
    fn add_day(&self, day: &[Visit], mentions: impl Fn(usize, &str) -> bool, totals: &mut Totals) {
        let own = || day.iter().filter(|visit| visit.who & self.person != 0);
        let mut interests = SmallVec::<[KindAndInterest; 16]>::new();
        let eaten_before = totals.places_eaten_at.len();
        let mut eats = false;
        for visit in own() {
            totals.cost += self.spending.expected(visit);
            let VisitKind::Stop(number) = visit.kind else { continue };
            let (kind, interest) = match visit.place {
                Some(place) if self.index.facts[place].is_meal => {
                    eats = true;
                    let interest = self.interests[place];
                    let is_repeat = totals.places_eaten_at[..eaten_before].contains(&place);
                    totals.places_eaten_at.push(place);
                    let again = interest.min(interest * SAME_PLACE_FACTOR) - MONOTONY;
                    (self.index.facts[place].kind + 1, if is_repeat { again } else { interest })
                }
                Some(place) => (self.index.facts[place].kind + 1, self.interests[place]),
                None => {
                    eats |=
                        ["lunch", "dinner", "restaurant"].iter().any(|word| mentions(number, word));
                    (NO_KIND, interest(&self.profile, |name| mentions(number, name)))
                }
            };
            insert_in_order(&mut interests, (kind, interest * self.share_seen(visit)));
            totals.stops += 1;
            totals.risky_stops += u32::from(self.is_risky(visit));
            totals.minutes_at_stops += f64::from(visit.stay.0);
            totals.minutes_apart += f64::from(visit.stay.0) * self.index.share_elsewhere(visit);
        }
        totals.interest += diminished(&interests, 1).sum::<f64>();
        totals.fatigue += self.index.fatigue(own());
        totals.hungry_days += u32::from(!eats && self.needs_meal_on(day[0].day));
    }

    fn needs_meal_on(&self, day: u32) -> bool {
        let hours = self.traveller().hours_on(day, (self.index.start, self.index.end));
        self.has_meals && hours.is_some_and(|(from, to)| to.since(from) >= LONG_DAY)
    }

    /// Rushing through a place gives only part of its interest.
    #[inline]
    fn share_seen(&self, visit: &Visit) -> f64 {
        let usual = visit.place.map_or(Minutes(45), |place| self.index.facts[place].stay);
        if visit.stay < usual { f64::from(visit.stay.0) / f64::from(usual.0) } else { 1.0 }
    }

    fn enjoyment(&self, total_interest: f64, visits: &[Visit]) -> f64 {
        let interest = (total_interest / self.ideal).clamp(0.0, 1.0);
        if self.must_see.is_empty() {
            return interest;
        }
        let seen_of = |place: &usize| {
            let there = visits
                .iter()
                .filter(|visit| visit.place == Some(*place) && visit.who & self.person != 0);
            there.map(|visit| self.share_seen(visit)).fold(0.0, f64::max)
        };
        let must_see = self.must_see.iter().map(seen_of).sum::<f64>() / self.must_see.len() as f64;
        (1.0 - MUST_SEE_SHARE) * interest + MUST_SEE_SHARE * must_see
    }

    #[inline]
    fn is_risky(&self, visit: &Visit) -> bool {
        let safe_until = visit.end() + CLOSING_MARGIN;
        visit.place.is_some_and(|place| {
            let hours = &self.index.facts[place].hours[visit.day as usize - 1];
            let mut openings = hours.openings.iter();
            !hours.are_certain
                || !openings.any(|one| one.opens <= visit.start && safe_until <= one.closes)
        })
    }
}
