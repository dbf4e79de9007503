//! Turns stops, as a person or a model typed them, into an itinerary with arrival times.

mod typed_times;

use tourmeet_core::{Currency, Minutes, Money, Time, Unreadable, named_enum, names};

use crate::constraints::Constraints;
use crate::itinerary::Itinerary;
use crate::place::Place;
use crate::stop::Stop;

/// The most stops in one itinerary.
pub const MOST_STOPS: usize = 200;
/// The most characters in a stop's name. It is limited because every word of a name is compared
/// with every name in the catalogue.
const LONGEST_NAME: usize = 300;
/// What a stop gives as its `place` to say that it is not in the catalogue.
pub const OTHER_PLACE: &str = "other";
/// Unless the window crosses midnight, an arrival moves to the next day only if that puts it within
/// this time of when the group could be there.
const LONGEST_WAIT: Minutes = Minutes(6 * 60);

named_enum! {
    /// Who works out the time of each arrival.
    #[derive(Default)]
    pub enum Arrivals: "a way to set arrivals" {
        /// The program works them out from stays and travel times. A `start_time` is then the
        /// earliest arrival.
        #[default]
        Computed = "computed",
        /// The proposer states each one, and the checker refuses any that cannot be met.
        Stated = "stated",
        /// A model only names places, and the planner lays out the day. For any other proposer,
        /// this is the same as `Computed`.
        Planned = "planned",
    }
}

/// A stop as typed. A value that was left out is empty.
#[derive(Debug, Clone, Default)]
pub struct StopDraft {
    /// What the stop is called. It may include a time, as in "Dinner at 19:30".
    pub name: String,
    /// The name of a place in the catalogue, or [`OTHER_PLACE`].
    pub place: String,
    /// What the group does there.
    pub description: String,
    /// The arrival, such as "9am". [`Arrivals`] says how it is used.
    pub start_time: String,
    /// The length of the stay, such as "1h 30m".
    pub stay_duration: String,
    /// The cost for one person, such as "12,50 €".
    pub cost: String,
    /// How the group gets here.
    pub transport_mode: String,
    /// The fare for one person.
    pub transport_cost: String,
    /// The length of the journey from the stop before.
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
        Some(&constraints.places.as_ref()?.places()[self.catalogue_position(constraints)?])
    }

    fn catalogue_position(&self, constraints: &Constraints) -> Option<usize> {
        constraints.places.as_ref()?.position(self.claimed_place(constraints).unwrap_or(&self.name))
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
            let position = draft.catalogue_position(constraints);
            let from = previous.replace(position);
            let Some(place) = draft.catalogue_place(constraints) else { continue };
            fill(&mut draft.stay_duration, Some(place.usual_stay().0.to_string()));
            // An unknown price adds nothing to the total, and is shown as unknown.
            fill(&mut draft.cost, Some(place.price.map_or("0".into(), Money::exactly)));
            let openings = place.openings(constraints.travel_date).into_iter().flatten();
            let opens =
                openings.map(|opening| opening.opens).min().filter(|opens| opens.day() == 0);
            let opens = opens
                .filter(|opens| arrivals != Arrivals::Stated && *opens > constraints.day_start());
            fill(&mut draft.start_time, opens.map(|opens| opens.to_string()));
            let Some(leg) = from.map(|from| constraints.leg(from, position)) else { continue };
            fill(&mut draft.travel_time_from_previous, Some(leg.time.0.to_string()));
            if draft.transport_mode.trim().is_empty() {
                draft.transport_mode = leg.mode.name().into();
                let fare = place.fare.filter(|_| leg.has_fare());
                fill(&mut draft.transport_cost, fare.map(Money::exactly));
            }
        }
    }
}

/// A value of a draft that could not be read.
#[derive(Debug, Clone, PartialEq)]
pub struct DraftProblem {
    /// The index of the stop, counted from 0.
    pub stop: usize,
    /// The name of the field.
    pub key: &'static str,
    /// What is wrong and how to fix it.
    pub message: String,
}

impl Itinerary {
    /// Reads every value and works out the arrivals. It does not check the constraints.
    pub fn from_drafts(
        drafts: &[StopDraft],
        constraints: &Constraints,
        arrivals: Arrivals,
    ) -> Result<Self, Vec<DraftProblem>> {
        if drafts.len() > MOST_STOPS {
            let message = format!("is one stop too many; a plan has at most {MOST_STOPS}");
            return Err(vec![DraftProblem { stop: MOST_STOPS, key: "name", message }]);
        }
        let default_currency = home_currency(drafts, constraints);
        let mut stops: Vec<Stop> = Vec::new();
        let mut reader = DraftReader { stop: 0, problems: Vec::new() };
        for (index, draft) in drafts.iter().enumerate() {
            reader.stop = index;
            let mut draft = draft.clone();
            draft.take_times_from_name(constraints);
            let mut stop = reader.stop(&draft, default_currency, constraints);
            let typed = reader.start_time(&draft.start_time, arrivals);
            stop.start_time = arrival(typed, &stop, stops.last(), constraints, arrivals);
            reader.record_fault("name", draft.check_named_arrival(stop.start_time));
            stops.push(stop);
        }
        if reader.problems.is_empty() { Ok(Self { stops }) } else { Err(reader.problems) }
    }
}

/// The currency of a bare number. With no budget, it is the currency that the plan names elsewhere.
fn home_currency(drafts: &[StopDraft], constraints: &Constraints) -> Currency {
    let default_currency = constraints.home_currency();
    let costs = drafts.iter().flat_map(|draft| [&draft.cost, &draft.transport_cost]);
    let mut named = costs.filter_map(|typed| Money::parse(typed, default_currency).ok());
    let other =
        named.find(|cost| constraints.budget.is_none() && cost.currency != default_currency);
    other.map_or(default_currency, |cost| cost.currency)
}

struct DraftReader {
    stop: usize,
    problems: Vec<DraftProblem>,
}

impl DraftReader {
    fn stop(
        &mut self,
        draft: &StopDraft,
        default_currency: Currency,
        constraints: &Constraints,
    ) -> Stop {
        let claimed = draft.claimed_place(constraints);
        let claimed = claimed.and_then(|typed| self.record_fault("place", short_name(typed)));
        let name = match claimed {
            Some(place) if draft.name.trim().is_empty() => Some(place),
            _ => self.required("name", &draft.name, short_name),
        };
        let listed = claimed.or(name).and_then(|typed| constraints.place(typed));
        // A place that the catalogue lacks is kept as typed, for the checker to refuse.
        let unlisted = claimed.filter(|_| constraints.places.is_some());
        let place = listed.map(|place| place.name.as_str()).or(unlisted);
        let stay = self.required("stay_duration", &draft.stay_duration, str::parse);
        let cost =
            self.required("cost", &draft.cost, |typed| Money::parse(typed, default_currency));
        let fare = self.record_fault(
            "transport_cost",
            Money::parse_fare(&draft.transport_cost, default_currency),
        );
        let travel = Minutes::parse_travel(&draft.travel_time_from_previous);
        let travel = self.record_fault("travel_time_from_previous", travel);
        Stop {
            name: name.unwrap_or_default().to_owned(),
            place: place.map(String::from),
            description: draft.description.trim().to_owned(),
            start_time: Time(0),
            stay_duration: stay.unwrap_or_default(),
            cost: cost.unwrap_or(Money::zero(default_currency)),
            transport_mode: draft.transport_mode.trim().to_owned(),
            transport_cost: fare.unwrap_or(Money::zero(default_currency)),
            travel_time_from_previous: travel.unwrap_or_default(),
        }
    }

    fn start_time(&mut self, typed: &str, arrivals: Arrivals) -> Option<Time> {
        let left_out = matches!(names::squash(typed).as_str(), "" | "na" | "none" | "null" | "any");
        if left_out && arrivals != Arrivals::Stated {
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
        self.record_fault(key, if typed.trim().is_empty() { missing() } else { read(typed) })
    }

    fn record_fault<T>(&mut self, key: &'static str, value: Result<T, Unreadable>) -> Option<T> {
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
    let typed = typed.map(|clock| with_day(clock, ready, constraints));
    match (typed, arrivals) {
        (Some(stated), Arrivals::Stated) => stated,
        _ => ready.unwrap_or(constraints.day_start()).max(typed.unwrap_or(Time(0))),
    }
}

/// Decides which day a time of day falls on. It picks the day that puts the time nearest to when
/// the group could be there or, for a first stop, to the middle of the window. See also
/// [`LONGEST_WAIT`].
fn with_day(clock: Time, ready: Option<Time>, constraints: &Constraints) -> Time {
    let overnight_end = constraints.window_end().filter(|end| end.0 > Time::DAY.0);
    let middle = overnight_end.map(|end| (constraints.day_start().0 + end.0) / 2);
    let Some(near) = ready.map(|ready| ready.0).or(middle) else { return clock };
    let day = Time::DAY.0;
    let moved = clock + Minutes((near.saturating_sub(clock.0) + day / 2 - 1) / day * day);
    if overnight_end.is_some() || moved.0.abs_diff(near) < LONGEST_WAIT.0 { moved } else { clock }
}
