//! From stops as they are typed to an itinerary with a clock.

use tourmeet_core::{Currency, Minutes, Money, Time, Unreadable, named_enum, names};

use crate::{Constraints, Itinerary, Leg, Stop};

/// The most stops in one itinerary.
pub const MOST_STOPS: usize = 200;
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
    pub description: String,
    pub start_time: String,
    pub stay_duration: String,
    pub cost: String,
    pub transport_mode: String,
    pub transport_cost: String,
    pub travel_time_from_previous: String,
}

impl StopDraft {
    /// Takes each value from `field`, by its key.
    pub fn from_fields(mut field: impl FnMut(&'static str) -> String) -> Self {
        Self {
            name: field("name"),
            description: field("description"),
            start_time: field("start_time"),
            stay_duration: field("stay_duration"),
            cost: field("cost"),
            transport_mode: field("transport_mode"),
            transport_cost: field("transport_cost"),
            travel_time_from_previous: field("travel_time_from_previous"),
        }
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
            let place = constraints.place(&draft.name);
            let from = previous.replace(place.and_then(|place| place.location));
            let Some(place) = place else { continue };
            fill(&mut draft.stay_duration, Some(place.usual_stay().0.to_string()));
            fill(&mut draft.cost, place.price.map(Money::exactly));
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
            let mut stop = reader.stop(draft, home);
            let typed = reader.start_time(&draft.start_time, arrivals);
            stop.start_time = arrival(typed, &stop, stops.last(), constraints, arrivals);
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
    fn stop(&mut self, draft: &StopDraft, home: Currency) -> Stop {
        let name = self.required("name", &draft.name, |name| Ok(name.trim().to_owned()));
        let stay = self.required("stay_duration", &draft.stay_duration, str::parse);
        let cost = self.required("cost", &draft.cost, |typed| Money::parse(typed, home));
        let fare = self.keep("transport_cost", Money::parse_fare(&draft.transport_cost, home));
        let travel = Minutes::parse_travel(&draft.travel_time_from_previous);
        let travel = self.keep("travel_time_from_previous", travel);
        Stop {
            name: name.unwrap_or_default(),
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

    fn required<T>(
        &mut self,
        key: &'static str,
        typed: &str,
        read: impl FnOnce(&str) -> Result<T, Unreadable>,
    ) -> Option<T> {
        let missing = || Err(Unreadable("is missing; every stop needs one".into()));
        self.keep(key, if typed.trim().is_empty() { missing() } else { read(typed) })
    }

    fn keep<T>(&mut self, key: &'static str, value: Result<T, Unreadable>) -> Option<T> {
        let stop = self.stop;
        value.map_err(|error| self.problems.push(DraftProblem { stop, key, message: error.0 })).ok()
    }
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
