//! Finds the constraints of a trip that cannot all hold, before anyone is asked for a plan.
//!
//! Each test assumes the most favourable plan, with the shortest stays and no fares, so a clash that
//! it names is certain. A trip with no such clash may still be too tight for the planner.

use tourmeet_core::{Minutes, Money, Time, names};

use crate::constraints::Constraints;
use crate::place::{Place, SHORTEST_STAY};
use crate::travel::quickest;
use crate::traveller::Traveller;
use crate::trip::{Base, Booking, Meal};

impl Constraints {
    /// A sentence for each set of constraints that no plan can meet together.
    #[doc(hidden)]
    pub fn clashes(&self) -> Vec<String> {
        let mut clashes: Vec<String> = self.clash_of_base().into_iter().collect();
        clashes.extend(self.bookings.iter().filter_map(|booking| self.clash_of_booking(booking)));
        // One day stands for all that have the same clash.
        let days = || 1..=self.day_count();
        clashes.extend(days().find_map(|day| self.clash_of_day(day)));
        for meal in &self.meals {
            clashes.extend(days().find_map(|day| self.clash_of_meal(meal, day)));
        }
        if clashes.is_empty() {
            for traveller in self.party() {
                clashes.extend(days().find_map(|day| self.clash_of_most_stops(traveller, day)));
            }
            clashes.extend(self.party().iter().find_map(|who| self.clash_of_budget(who)));
        }
        clashes
    }

    fn all_places(&self) -> impl Iterator<Item = &Place> {
        self.places.iter().flat_map(|catalogue| catalogue.places())
    }

    fn may_be_open(&self, place: &Place, day: u32, (from, to): (Time, Time)) -> bool {
        let openings = place.openings(self.date_of(day));
        openings.is_none_or(|all| all.iter().any(|one| one.opens <= to && from < one.closes))
    }

    /// The least time in which anyone could get from one place to another.
    fn least_journey(&self, from: &str, to: &str) -> Minutes {
        let least = || {
            let catalogue = self.places.as_ref()?;
            let (from, to) = catalogue.position(from).zip(catalogue.position(to))?;
            let location = |at: usize| catalogue.places()[at].location;
            let by_distance = || Some(quickest("", location(from)?.km_to(location(to)?)));
            self.travel_times
                .as_ref()
                .and_then(|times| times.between(from, to))
                .or_else(by_distance)
        };
        least().unwrap_or_default()
    }

    fn clash_of_base(&self) -> Option<String> {
        (self.base == Some(Base::Any) && self.possible_bases().is_empty()).then(|| {
            "`base` is \"any\", but no place in the catalogue has the tag `lodging`".into()
        })
    }

    fn clash_of_day(&self, day: u32) -> Option<String> {
        let window = self.longest_window();
        let is_there = |who: &Traveller| {
            who.is_present(day, Time(0), Time(0))
                || who.limits.arrives.is_some_and(|arrives| arrives.day == day)
        };
        if !self.party().iter().any(is_there) {
            return Some(format!(
                "nobody is there{}, by their `arrives` and `leaves`",
                self.on_day(day)
            ));
        }
        let all_day = self.party().iter().filter(|who| who.is_present(day, window.0, window.1));
        let needing: Vec<&Traveller> = all_day.filter(|who| !who.limits.needs.is_empty()).collect();
        let unserved = self.unserved_needs(&needing, !self.subgroups, |place| {
            self.may_be_open(place, day, window)
        })?;
        Some(format!("no place that is open{} has the tags for {unserved}", self.on_day(day)))
    }

    /// Words for the needs that no place meets, among those that `is_candidate` accepts. It is none if
    /// one place serves them all or, unless they go `together`, if each has a place.
    fn unserved_needs(
        &self,
        travellers: &[&Traveller],
        together: bool,
        is_candidate: impl Fn(&Place) -> bool,
    ) -> Option<String> {
        let is_served = |people: &[&Traveller]| {
            self.all_places().any(|place| {
                people.iter().all(|who| who.unmet_need(Some(place)).is_none())
                    && is_candidate(place)
            })
        };
        let at_fault = match travellers.iter().find(|who| !is_served(&[who])) {
            Some(who) => std::slice::from_ref(who),
            None if together && !travellers.is_empty() && !is_served(travellers) => travellers,
            None => return None,
        };
        let needs =
            |who: &&Traveller| format!("{}'s `needs` ({})", who.name, who.limits.needs.join(", "));
        Some(names::list(at_fault.iter().map(needs)))
    }

    fn booking_for(&self, meal: &Meal, day: u32) -> Option<&Booking> {
        self.bookings.iter().find(|booking| {
            let is_meal = self.place(&booking.place).is_some_and(Place::is_meal);
            is_meal && booking.day == day && meal.may_begin_at(booking.at)
        })
    }

    fn may_serve(&self, place: &Place, meal: &Meal, day: u32) -> bool {
        let (start, end) = self.longest_window();
        place.is_meal()
            && self.may_be_open(place, day, (meal.earliest.max(start), meal.latest.min(end)))
    }

    fn clash_of_meal(&self, meal: &Meal, day: u32) -> Option<String> {
        let Meal { name, earliest, latest } = meal;
        let mut eaters: Vec<&Traveller> =
            self.party().iter().filter(|who| who.must_have(meal, day)).collect();
        if eaters.is_empty() {
            return None;
        }
        let (start, end) = self.longest_window();
        if *latest < start || *earliest >= end {
            return Some(format!(
                "{name} may begin from {earliest} to {latest}, but the day runs from {start} to {end}"
            ));
        }
        let when = self.on_day(day);
        if !self.all_places().any(|place| self.may_serve(place, meal, day)) {
            return Some(format!("no place with the tag `meal` is open for {name}{when}"));
        }
        eaters.retain(|who| !who.limits.needs.is_empty());
        let together = !self.subgroups || meal.is_dinner();
        let unserved =
            self.unserved_needs(&eaters, together, |place| self.may_serve(place, meal, day))?;
        Some(format!("no place that is open for {name}{when} has the tags for {unserved}"))
    }

    /// Those who cannot stay away from a booking.
    fn bound_to(&self, booking: &Booking) -> impl Iterator<Item = &Traveller> {
        let is_dinner = self
            .meals_or_usual()
            .iter()
            .any(|meal| meal.is_dinner() && self.booking_for(meal, booking.day) == Some(booking));
        let is_for_all = !self.subgroups || is_dinner;
        let (day, from, to) = (booking.day, booking.at, self.longest_window().1);
        self.party().iter().filter(move |who| is_for_all && who.is_present(day, from, to))
    }

    fn clash_of_booking(&self, booking: &Booking) -> Option<String> {
        let why = self.why_booking_fails(booking)?;
        let Booking { place, day, at } = booking;
        Some(format!("{place} is booked for {at}{}, but {why}", self.on_day(*day)))
    }

    fn why_booking_fails(&self, booking: &Booking) -> Option<String> {
        let Booking { place: name, day, at } = booking;
        let (start, end) = self.longest_window();
        let place = self.place(name);
        let leaving = *at + SHORTEST_STAY;
        if *at < start || leaving > end {
            return Some(format!("the day runs from {start} to {end}"));
        }
        if let Some(place) = place.filter(|place| !self.may_be_open(place, *day, (*at, *at))) {
            return Some(format!(
                "it is not open then ({})",
                place.describe_hours(self.date_of(*day))
            ));
        }
        if !self.party().iter().any(|who| who.is_present(*day, *at, leaving)) {
            return Some("nobody is there then, by their `arrives` and `leaves`".into());
        }
        let may_be_base = place.is_some_and(|place| self.may_be_base(place));
        let unmet = self.bound_to(booking).find_map(|who| Some((who, who.unmet_need(place)?)));
        if let Some((traveller, need)) = unmet.filter(|_| !may_be_base) {
            return Some(format!(
                "it lacks the tag `{need}`, which is in {}'s `needs`",
                traveller.name
            ));
        }
        if let Some(Base::At(base)) = &self.base {
            let mut bound = self.bound_to(booking);
            let is_too_early = *at < start + self.least_journey(base, name)
                && self.bound_to(booking).any(|who| who.is_present(*day, start, end));
            let is_too_late =
                leaving + self.least_journey(name, base) > end && bound.next().is_some();
            if is_too_early || is_too_late {
                return Some(format!(
                    "the day runs from {start} to {end} at {base}, which is too far from it"
                ));
            }
        }
        let binds_anyone = |booking: &Booking| self.bound_to(booking).next().is_some();
        let earlier = self.bookings.iter().take_while(|other| !std::ptr::eq(*other, booking));
        earlier.filter(|other| binds_anyone(booking) && binds_anyone(other)).find_map(|other| {
            let is_repeat = !may_be_base
                && other.place == *name
                && (other.day == *day || !place.is_some_and(Place::is_meal));
            let is_too_soon = other.day == *day
                && *at < other.at + SHORTEST_STAY + self.least_journey(&other.place, name);
            let when = format!("{}{}", other.at, self.on_day(other.day));
            if is_repeat {
                Some(format!("it is also booked for {when}, and nobody goes there twice"))
            } else {
                is_too_soon.then(|| format!("{} is booked for {when}", other.place))
            }
        })
    }

    /// The bookings that someone must attend on a day, and the meals that they need besides. Those
    /// that may be at the base are left out, since they cost nothing and count as no stop.
    fn duties(&self, traveller: &Traveller, day: u32) -> (Vec<&Booking>, Vec<&Meal>) {
        let is_theirs = |booking: &&Booking| {
            booking.day == day && self.bound_to(booking).any(|who| who == traveller)
        };
        let is_unbooked = |meal: &&Meal| {
            let booked = self.booking_for(meal, day);
            let mut bases = self.all_places().filter(|place| self.may_be_base(place));
            traveller.must_have(meal, day)
                && !booked.is_some_and(|booking| is_theirs(&booking))
                && !bases.any(|base| self.may_serve(base, meal, day))
        };
        let is_away = |booking: &&Booking| {
            !self.place(&booking.place).is_some_and(|place| self.may_be_base(place))
        };
        (
            self.bookings.iter().filter(is_theirs).filter(is_away).collect(),
            self.meals.iter().filter(is_unbooked).collect(),
        )
    }

    fn clash_of_most_stops(&self, traveller: &Traveller, day: u32) -> Option<String> {
        let most = traveller.limits.most_stops?;
        let (bookings, meals) = self.duties(traveller, day);
        let needed = bookings.len() + meals.len();
        (needed > most as usize).then(|| {
            format!(
                "{}'s `most_stops` is {most}, but the `meals` and `bookings`{} take {needed} stops",
                traveller.name,
                self.on_day(day)
            )
        })
    }

    fn clash_of_budget(&self, traveller: &Traveller) -> Option<String> {
        let home = self.home_currency();
        let own = traveller.limits.budget.and_then(|budget| self.convert(budget, home));
        let budget = own.into_iter().chain(self.budget).min_by_key(|budget| budget.amount)?;
        let price = |place: &Place| self.sum(traveller.price(place), home);
        let least =
            |prices: &mut dyn Iterator<Item = Money>| prices.min_by_key(|price| price.amount);
        let places = self.places.as_ref()?.places();
        let night = least(&mut self.possible_bases().into_iter().map(|at| price(&places[at])));
        let (mut nights, mut booked, mut eaten) = (Vec::new(), Vec::new(), Vec::new());
        for day in 1..=self.day_count() {
            let (bookings, meals) = self.duties(traveller, day);
            let cheapest = |meal| {
                let serves = |place: &&Place| {
                    traveller.unmet_need(Some(place)).is_none() && self.may_serve(place, meal, day)
                };
                least(&mut places.iter().filter(serves).map(price))
            };
            nights.extend(night.filter(|_| traveller.stays_after(day, self)));
            booked.extend(bookings.iter().filter_map(|one| self.place(&one.place)).map(price));
            eaten.extend(meals.into_iter().filter_map(cheapest));
        }
        let costs = [("nights", nights), ("bookings", booked), ("meals", eaten)];
        let costs = costs.map(|(what, amounts)| (what, self.sum(amounts, home)));
        let total = self.sum(costs.map(|(_, cost)| cost), home);
        let parts = costs.iter().filter(|(_, cost)| !cost.is_zero());
        let whose =
            if own == Some(budget) { format!("{}'s", traveller.name) } else { "the".into() };
        (total.amount > budget.amount).then(|| {
            let parts = names::list(parts.map(|(what, cost)| format!("{cost} for the {what}")));
            format!("{whose} `budget` is {budget}, but the cheapest plan costs at least {total}: {parts}")
        })
    }
}
