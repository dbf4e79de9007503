//! Turns stops, as a person or a model typed them, into an itinerary with arrival times.

mod arrival;
mod attendance;
mod filling;
mod typed_times;

use tourmeet_core::{Currency, Minutes, Money, Time, Unreadable, named_enum, names};

use crate::constraints::Constraints;
use crate::itinerary::Itinerary;
use crate::place::Place;
use crate::stop::Stop;
use crate::trip::Base;
use arrival::arrival;
pub use attendance::parse_day;

/// The most stops in one itinerary, unless its days allow more.
const MOST_STOPS: usize = 200;
const MOST_STOPS_A_DAY: usize = 20;
/// The most characters in a stop's name. It is limited because every word of a name is compared
/// with every name in the catalogue.
const LONGEST_NAME: usize = 300;
/// What a stop gives as its `place` to say that it is not in the catalogue.
pub const OTHER_PLACE: &str = "other";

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
    /// The day of the trip. If it is left out, the stop is on the same day as the one before it.
    pub day: String,
    /// The names of those who go. An item may have several, as in "Ana and Ben".
    pub who: Vec<String>,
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
    /// Whether nothing is filled in or worked out for this stop, so that it needs every value.
    #[doc(hidden)]
    pub as_written: bool,
    /// The arrival that the name asked for, as "Dinner at 19:30" does.
    named_arrival: Option<Time>,
}

impl StopDraft {
    /// Takes each value from `field`, by its key. The caller adds any `day` and `who`.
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
            ..Self::default()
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
}

/// A plan as typed.
#[derive(Debug, Clone, Default)]
pub struct PlanDraft {
    /// Its stops.
    pub stops: Vec<StopDraft>,
    /// The name of its base, or nothing.
    pub base: String,
    /// Whether the catalogue supplies the stays, prices and journeys that are left out.
    pub fills_in: bool,
    /// A plan, and the days of it that these stops replace. Its other days stay, and so does its base
    /// unless this names another.
    pub amends: Option<(Itinerary, Vec<u32>)>,
}

impl Constraints {
    /// The most stops in a plan.
    #[doc(hidden)]
    pub fn most_stops_in_a_plan(&self) -> usize {
        MOST_STOPS.max(MOST_STOPS_A_DAY * self.day_count() as usize)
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
    /// Like [`PlanDraft::read`], for stops that name no base and leave nothing to be filled in.
    #[doc(hidden)]
    pub fn from_drafts(
        drafts: &[StopDraft],
        constraints: &Constraints,
        arrivals: Arrivals,
    ) -> Result<Self, Vec<DraftProblem>> {
        PlanDraft { stops: drafts.into(), ..PlanDraft::default() }.read(constraints, arrivals)
    }
}

impl PlanDraft {
    /// Reads every value and works out the arrivals. It does not check the constraints.
    pub fn read(
        &self,
        constraints: &Constraints,
        arrivals: Arrivals,
    ) -> Result<Itinerary, Vec<DraftProblem>> {
        let most = constraints.most_stops_in_a_plan();
        if self.stops.len() > most {
            let message = format!("is one stop too many; a plan has at most {most}");
            return Err(vec![DraftProblem { stop: most, key: "name", message }]);
        }
        let default_currency = home_currency(&self.stops, constraints);
        let mut plan = Itinerary { stops: Vec::new(), base: self.base_name(constraints) };
        let mut reader = DraftReader { stop: 0, problems: Vec::new() };
        let replaced = self.amends.as_ref().map(|(_, days)| days);
        let mut day = replaced.and_then(|days| days.first().copied()).unwrap_or(1);
        for (index, draft) in self.stops.iter().enumerate() {
            reader.stop = index;
            day = reader.record_fault("day", draft.read_day(day, constraints)).unwrap_or(day);
            if replaced.is_some_and(|days| !days.contains(&day)) {
                let why = format!(
                    "is {day}, which is not in `replace_days`; add it there, or drop the stop"
                );
                reader.record_fault::<()>("day", Err(Unreadable(why)));
            }
            let who = reader.record_fault("who", draft.read_who(constraints)).unwrap_or_default();
            let before = plan.last_stop_of(&who, day);
            let mut draft = draft.clone();
            let arrivals = if draft.as_written { Arrivals::Stated } else { arrivals };
            if !draft.as_written {
                draft.take_times_from_name(constraints);
            }
            if self.fills_in && !draft.as_written {
                draft.fill_in_visit(day, constraints, arrivals);
            }
            match before.map(|before| constraints.position_of(before)) {
                _ if draft.as_written => {}
                Some(from) if self.fills_in => draft.fill_in_journey(from, constraints),
                Some(_) => {}
                None => draft.fill_in_journey_from_base(&plan, constraints),
            }
            let mut stop = reader.stop(&draft, default_currency, constraints);
            stop.day = Some(day).filter(|day| *day > 1 || constraints.days.is_some());
            stop.who = who;
            let typed = reader.start_time(&draft.start_time, arrivals);
            stop.start_time = arrival(typed, &stop, &plan, constraints, arrivals);
            reader.record_fault("name", draft.check_named_arrival(stop.start_time));
            stop.settle_who(constraints);
            plan.stops.push(stop);
        }
        if let Some((amended, days)) = &self.amends {
            let kept = amended.stops.iter().filter(|stop| !days.contains(&stop.trip_day()));
            plan.stops.extend(kept.cloned());
            plan.stops.sort_by_key(Stop::trip_day);
        }
        if reader.problems.is_empty() { Ok(plan) } else { Err(reader.problems) }
    }

    /// The base that the plan names, or else the scenario's, or else a lodging among its stops.
    fn base_name(&self, constraints: &Constraints) -> Option<String> {
        let typed = self.base.trim();
        if constraints.is_trip() && !typed.is_empty() {
            let typed = names::shorten(typed, LONGEST_NAME);
            return Some(
                constraints.place(&typed).map_or(typed.into(), |place| place.name.clone()),
            );
        }
        match constraints.base.as_ref()? {
            Base::At(name) => Some(name.clone()),
            Base::Any => {
                let short = self
                    .stops
                    .iter()
                    .filter(|stop| stop.name.len() + stop.place.len() <= 4 * LONGEST_NAME);
                let mut places = short.filter_map(|stop| stop.catalogue_place(constraints));
                let among_stops =
                    || Some(places.find(|place| place.has_tag(Place::LODGING))?.name.clone());
                self.amends
                    .as_ref()
                    .and_then(|(amended, _)| amended.base.clone())
                    .or_else(among_stops)
            }
        }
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
            day: None,
            who: Vec::new(),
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
