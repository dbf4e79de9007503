//! Why a plan falls short, worked out from the profile.

use tourmeet_itinerary::Itinerary;

use super::stance::Stance;

pub(super) enum Objection {
    Veto {
        stop: String,
        veto: String,
    },
    LacksMustSee(String),
    Dislikes(String),
    /// A place from the favourite day.
    Lacks(String),
    NoMeal,
    TooDear,
    TooTiring,
    TooTight,
    /// Even the favourite day would not reach the reservation.
    BelowFloor,
}

impl Stance<'_> {
    /// The places of a plan that are in the catalogue, from the most wanted to the least.
    pub(super) fn ranked(&self, plan: &Itinerary) -> Vec<usize> {
        let catalogue = &self.taste.ground.catalogue;
        let mut places: Vec<usize> =
            plan.stops.iter().filter_map(|stop| catalogue.position_of(stop)).collect();
        let rank = |place: &usize| {
            self.taste.interest(*place) + f64::from(self.taste.must_see().contains(place))
        };
        places.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        places
    }

    pub(super) fn name_of(&self, place: usize) -> String {
        self.taste.ground.place(place).name.clone()
    }

    /// A veto alone; otherwise up to two of the ways in which the plan loses most to the favourite.
    pub(super) fn objections(&self, plan: &Itinerary) -> Vec<Objection> {
        if let Some((stop, veto)) = self.taste.veto_in(plan) {
            return vec![Objection::Veto { stop: stop.name.clone(), veto: veto.to_owned() }];
        }
        let (this, best) = (self.taste.appraise(plan), self.taste.appraise(self.favourite));
        let places = self.ranked(plan);
        let joy = best.enjoyment - this.enjoyment;
        let lacking = self.ranked(self.favourite).into_iter().find(|p| !places.contains(p));
        let lacking = lacking.map(|place| match self.taste.must_see().contains(&place) {
            true => Objection::LacksMustSee(self.name_of(place)),
            false => Objection::Lacks(self.name_of(place)),
        });
        let disliked = places.last().filter(|place| self.taste.interest(**place) < 0.0);
        // The shares of lost enjoyment only order these three; each is a true loss.
        let mut losses = vec![
            (joy, lacking),
            (joy * 0.6, disliked.map(|place| Objection::Dislikes(self.name_of(*place)))),
            (joy * 0.5, (this.hungry && !best.hungry).then_some(Objection::NoMeal)),
            (best.cheapness - this.cheapness, Some(Objection::TooDear)),
            (best.comfort - this.comfort, Some(Objection::TooTiring)),
            (best.safety - this.safety, Some(Objection::TooTight)),
        ];
        losses.retain(|(loss, objection)| *loss > 0.0 && objection.is_some());
        losses.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some(greatest) = losses.first().map(|(loss, _)| *loss) else {
            return vec![Objection::BelowFloor];
        };
        let weighty = losses.into_iter().take(2).filter(|(loss, _)| *loss >= greatest / 8.0);
        weighty.filter_map(|(_, objection)| objection).collect()
    }
}
