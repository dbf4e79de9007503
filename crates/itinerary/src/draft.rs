//! From stops as they are typed to an itinerary with a clock.

mod typed_times;

use tourmeet_core::{Currency, Minutes, Money, Time, Unreadable, named_enum, names};

use crate::{Constraints, Itinerary, Leg, Place, Stop};

/// The most stops in one itinerary.
pub const MOST_STOPS: usize = 200;
/// In characters. Every word of a name is compared with every name in the catalogue.
const LONGEST_NAME: usize = 300;
/// What a stop gives as its `place` to say that it is not in the catalogue.
pub const OTHER_PLACE: &str = "other";
const LONGEST_WAIT: Minutes = Minutes(6 * 60);

named_enum! {
    /// Who works out the time of each arrival.
    #[derive(Default)]
    pub enum Arrivals: "a way to set arrivals" {
        /// We do, from stays and travel times; a `start_time` is then the earliest arrival.
        #[default]
        Computed = "computed",
        /// The proposer does.
        Stated = "stated",
    }
}

/// A stop as typed. A value that was left out is empty.
#[derive(Debug, Clone, Default)]
pub struct StopDraft {
    pub name: String,
    pub place: String,
    pub description: String,
    pub start_time: String,
    pub stay_duration: String,
    pub cost: String,
    pub transport_mode: String,
    pub transport_cost: String,
    pub travel_time_from_previous: String,
    /// The arrival that the name asked for, as "Dinner at 19:30" does.
    named_arrival: Option<Time>,
}

impl StopDraft {
    /// Takes each value from `field`, by its key.
    pub fn from_fields(mut field: impl FnMut(&'static str) -> String) -> Self {
        Self {
            name: field("name"),
            place: field("place"),
            description: field("description"),
            start_time: field("start_time"),
            stay_duration: field("stay_duration"),
            cost: field("cost"),
            transport_mode: field("transport_mode"),
            transport_cost: field("transport_cost"),
            travel_time_from_previous: field("travel_time_from_previous"),
            named_arrival: None,
        }
    }

    /// The place in the catalogue that this stop is at.
    pub fn catalogue_place<'a>(&self, constraints: &'a Constraints) -> Option<&'a Place> {
        constraints.place(self.claimed_place(constraints).unwrap_or(&self.name))
    }

    /// What its `place` says, unless that is a way of saying that it has none.
    fn claimed_place(&self, constraints: &Constraints) -> Option<&str> {
        let says_none = ["", OTHER_PLACE, "none", "null", "na", "unknown"]
            .contains(&names::squash(&self.place).as_str());
        (!says_none || constraints.place(&self.place).is_some()).then(|| self.place.trim())
    }

    /// Gives known places their usual stay, price and journey, wherever those are left out. With
    /// computed arrivals, the group also waits for them to open.
    pub fn fill_in(drafts: &mut [Self], constraints: &Constraints, arrivals: Arrivals) {
        let fill = |typed: &mut String, usual: Option<String>| {
            if typed.trim().is_empty() {
                *typed = usual.unwrap_or_default();
            }
        };
        let mut previous = None;
        for draft in drafts {
            draft.take_times_from_name(constraints);
            let place = draft.catalogue_place(constraints);
            let from = previous.replace(place.and_then(|place| place.location));
            let Some(place) = place else { continue };
            fill(&mut draft.stay_duration, Some(place.usual_stay().0.to_string()));
            // An unknown price adds nothing to the total, and is shown as unknown.
            fill(&mut draft.cost, Some(place.price.map_or("0".into(), Money::exactly)));
            let spans = place.hours.iter().flat_map(|hours| hours.spans(constraints.travel_date));
            let opens = spans.map(|(opens, _)| opens).min().filter(|opens| opens.day() == 0);
            let opens = opens
                .filter(|opens| arrivals == Arrivals::Computed && *opens > constraints.day_start());
            fill(&mut draft.start_time, opens.map(|opens| opens.to_string()));
            let Some(leg) = from.map(|from| Leg::between(from, place.location)) else { continue };
            fill(&mut draft.travel_time_from_previous, Some(leg.time.0.to_string()));
            if draft.transport_mode.trim().is_empty() {
                draft.transport_mode = leg.mode().into();
                let fare = place.fare.filter(|_| !leg.on_foot);
                fill(&mut draft.transport_cost, fare.map(Money::exactly));
            }
        }
    }
}

/// A value of a draft that could not be read.
#[derive(Debug, Clone, PartialEq)]
pub struct DraftProblem {
    /// Counted from 0.
    pub stop: usize,
    pub key: &'static str,
    pub message: String,
}

impl Itinerary {
    /// Reads every value and sets the clock. It does not check the constraints.
    pub fn from_drafts(
        drafts: &[StopDraft],
        constraints: &Constraints,
        arrivals: Arrivals,
    ) -> Result<Self, Vec<DraftProblem>> {
        if drafts.len() > MOST_STOPS {
            let message = format!("is one stop too many; a plan has at most {MOST_STOPS}");
            return Err(vec![DraftProblem { stop: MOST_STOPS, key: "name", message }]);
        }
        let home = home_currency(drafts, constraints);
        let mut stops: Vec<Stop> = Vec::new();
        let mut reader = Reader { stop: 0, problems: Vec::new() };
        for (index, draft) in drafts.iter().enumerate() {
            reader.stop = index;
            let mut draft = draft.clone();
            draft.take_times_from_name(constraints);
            let mut stop = reader.stop(&draft, home, constraints);
            let typed = reader.start_time(&draft.start_time, arrivals);
            stop.start_time = arrival(typed, &stop, stops.last(), constraints, arrivals);
            reader.keep("name", draft.check_named_arrival(stop.start_time));
            stops.push(stop);
        }
        if reader.problems.is_empty() { Ok(Self { stops }) } else { Err(reader.problems) }
    }
}

/// With no budget, a bare number is in the currency that the plan names elsewhere.
fn home_currency(drafts: &[StopDraft], constraints: &Constraints) -> Currency {
    let home = constraints.home_currency();
    let costs = drafts.iter().flat_map(|draft| [&draft.cost, &draft.transport_cost]);
    let mut named = costs.filter_map(|typed| Money::parse(typed, home).ok());
    let other = named.find(|cost| constraints.budget.is_none() && cost.currency != home);
    other.map_or(home, |cost| cost.currency)
}

struct Reader {
    stop: usize,
    problems: Vec<DraftProblem>,
}

impl Reader {
    fn stop(&mut self, draft: &StopDraft, home: Currency, constraints: &Constraints) -> Stop {
        let claimed = draft.claimed_place(constraints);
        let claimed = claimed.and_then(|typed| self.keep("place", short_name(typed)));
        let name = match claimed {
            Some(place) if draft.name.trim().is_empty() => Some(place),
            _ => self.required("name", &draft.name, short_name),
        };
        let listed = claimed.or(name).and_then(|typed| constraints.place(typed));
        // A place that the catalogue lacks is kept as typed, for the checker to refuse.
        let unlisted = claimed.filter(|_| constraints.places.is_some());
        let place = listed.map(|place| place.name.as_str()).or(unlisted);
        let stay = self.required("stay_duration", &draft.stay_duration, str::parse);
        let cost = self.required("cost", &draft.cost, |typed| Money::parse(typed, home));
        let fare = self.keep("transport_cost", Money::parse_fare(&draft.transport_cost, home));
        let travel = Minutes::parse_travel(&draft.travel_time_from_previous);
        let travel = self.keep("travel_time_from_previous", travel);
        Stop {
            name: name.unwrap_or_default().to_owned(),
            place: place.map(String::from),
            description: draft.description.trim().to_owned(),
            start_time: Time(0),
            stay_duration: stay.unwrap_or_default(),
            cost: cost.unwrap_or(Money::zero(home)),
            transport_mode: draft.transport_mode.trim().to_owned(),
            transport_cost: fare.unwrap_or(Money::zero(home)),
            travel_time_from_previous: travel.unwrap_or_default(),
        }
    }

    fn start_time(&mut self, typed: &str, arrivals: Arrivals) -> Option<Time> {
        let left_out = matches!(names::squash(typed).as_str(), "" | "na" | "none" | "null" | "any");
        if left_out && arrivals == Arrivals::Computed {
            return None;
        }
        self.required("start_time", typed, str::parse)
    }

    fn required<'a, T>(
        &mut self,
        key: &'static str,
        typed: &'a str,
        read: impl FnOnce(&'a str) -> Result<T, Unreadable>,
    ) -> Option<T> {
        let missing = || Err(Unreadable("is missing; every stop needs one".into()));
        self.keep(key, if typed.trim().is_empty() { missing() } else { read(typed) })
    }

    fn keep<T>(&mut self, key: &'static str, value: Result<T, Unreadable>) -> Option<T> {
        let stop = self.stop;
        value.map_err(|error| self.problems.push(DraftProblem { stop, key, message: error.0 })).ok()
    }
}

fn short_name(typed: &str) -> Result<&str, Unreadable> {
    let why = format!("is over {LONGEST_NAME} characters; put the rest in `description`");
    let name = typed.trim();
    if name.chars().count() > LONGEST_NAME { Err(Unreadable::new(name, why)) } else { Ok(name) }
}

fn arrival(
    typed: Option<Time>,
    stop: &Stop,
    previous: Option<&Stop>,
    constraints: &Constraints,
    arrivals: Arrivals,
) -> Time {
    let ready = previous.map(|previous| previous.end_time() + stop.travel_time_from_previous);
    let typed = typed.map(|clock| on_its_day(clock, ready, constraints));
    match (typed, arrivals) {
        (Some(stated), Arrivals::Stated) => stated,
        _ => ready.unwrap_or(constraints.day_start()).max(typed.unwrap_or(Time(0))),
    }
}

/// Settles which day a reading of the clock is on: the one that puts it nearest to when the group
/// could be there or, for a first stop, to the window. Unless the window crosses midnight, only a
/// short wait is taken to do so.
fn on_its_day(clock: Time, ready: Option<Time>, constraints: &Constraints) -> Time {
    let night = constraints.window_end().filter(|end| end.0 > Time::DAY.0);
    let middle = night.map(|end| (constraints.day_start().0 + end.0) / 2);
    let Some(near) = ready.map(|ready| ready.0).or(middle) else { return clock };
    let day = Time::DAY.0;
    let moved = clock + Minutes((near.saturating_sub(clock.0) + day / 2 - 1) / day * day);
    if night.is_some() || moved.0.abs_diff(near) < LONGEST_WAIT.0 { moved } else { clock }
}
