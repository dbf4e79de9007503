//! Reads the keys under `constraints` that make a tour a trip.

use tourmeet_core::{Minutes, Time, Unreadable, names};
use tourmeet_document::{Field, KeyReader};
use tourmeet_itinerary::{Base, Booking, Constraints, MOST_DAYS, Meal, Place};
use tourmeet_utility::{MOST_BOOKINGS_A_DAY, MOST_MEALS};

use super::profile::place;

pub(super) const NEEDS_A_CATALOGUE: &str =
    "needs a catalogue; name one in `places`, or remove this key";
const LONGEST_MEAL_NAME: usize = 40;
const HALF_A_DAY: Minutes = Minutes(12 * 60);

/// `names_catalogue` is true even if the catalogue could not be read, which has its own fault.
pub(super) fn read(table: &KeyReader, names_catalogue: bool, constraints: &mut Constraints) {
    let days = table.get("days").and_then(|field| field.whole(1..=MOST_DAYS));
    // A trip of one day is the same scenario as one that does not count its days.
    constraints.days = days.filter(|days| *days > 1);
    if let Some(field) = table
        .get("days")
        .filter(|_| constraints.days.is_some() && constraints.travel_date.is_none())
    {
        field.notice(
            "has no `travel_date` to count from, so a place may be shut on the day; add one",
        );
    }
    table.set("subgroups", &mut constraints.subgroups, Field::flag);
    let with_catalogue = |key| {
        let field = table.get(key)?;
        if !names_catalogue {
            field.fault(NEEDS_A_CATALOGUE);
        }
        Some(field)
    };
    constraints.base = with_catalogue("base").and_then(|field| base(&field, constraints));
    constraints.meals =
        with_catalogue("meals").map(|field| meals(&field, constraints)).unwrap_or_default();
    constraints.bookings =
        table.get("bookings").map(|field| bookings(&field, constraints)).unwrap_or_default();
}

fn base(field: &Field, constraints: &Constraints) -> Option<Base> {
    if names::squash(field.text()?) == "any" {
        return Some(Base::Any);
    }
    let name = place(field, constraints.places.as_deref())?;
    if constraints.place(&name).is_some_and(|base| {
        !base.has_tag(Place::LODGING) && base.price.is_some_and(|price| !price.is_zero())
    }) {
        field.notice("has no tag `lodging`, but its price is counted for each night");
    }
    Some(Base::At(name))
}

/// A time of day as the window counts it, which is past 24:00 in the small hours of a night out.
pub(super) fn within_window(time: Time, constraints: &Constraints) -> Time {
    let next_day = time + Time::DAY;
    let is_late = time < constraints.day_start()
        && constraints.window_end().is_some_and(|end| next_day <= end);
    if is_late { next_day } else { time }
}

fn meals(field: &Field, constraints: &Constraints) -> Vec<Meal> {
    let mut meals: Vec<Meal> = Vec::new();
    if !field.is_table() {
        field.fault("must say when each meal may begin, as in { lunch = \"12:00-14:30\" }");
        return meals;
    }
    for (typed, field) in field.pairs() {
        let name = names::one_line(&names::plain(typed));
        let Some((earliest, latest)) = field.read(meal_times) else { continue };
        let earliest = within_window(earliest, constraints);
        let latest = if latest < earliest { latest + Time::DAY } else { latest };
        let overlapping =
            meals.iter().find(|other| other.earliest <= latest && earliest <= other.latest);
        if let Some(other) = overlapping {
            field.fault(format!("overlaps {}; give each meal its own hours", other.name));
        } else if name.is_empty() || name.chars().count() > LONGEST_MEAL_NAME {
            field.fault(format!("needs a name of 1 to {LONGEST_MEAL_NAME} characters"));
        } else if meals.iter().any(|other| other.name == name) {
            field.fault("is given twice; keep one");
        } else if meals.len() == MOST_MEALS {
            field.fault(format!("is one too many; a day has at most {MOST_MEALS} meals"));
            break;
        } else {
            meals.push(Meal { name, earliest, latest });
        }
    }
    meals.sort_by_key(|meal| meal.earliest);
    meals
}

/// Reads "12:00-14:30" or "7-9 pm". A single time is both the earliest and the latest.
fn meal_times(typed: &str) -> Result<(Time, Time), Unreadable> {
    let text = names::plain(typed).replace(" to ", "-");
    let (first, last) = text.split_once('-').unwrap_or((&text, &text));
    let how = "is not when a meal may begin; write it like 12:00-14:30";
    let [earliest, latest] = [first, last].map(|time| time.trim().parse::<Time>().ok());
    let (mut earliest, latest) = earliest.zip(latest).ok_or_else(|| Unreadable::new(typed, how))?;
    if last.contains('p') && !first.contains('a') && earliest + HALF_A_DAY <= latest {
        earliest = earliest + HALF_A_DAY;
    }
    if latest < earliest && (latest + Time::DAY).since(earliest) >= HALF_A_DAY {
        return Err(Unreadable::new(
            typed,
            "ends before it begins; use the 24-hour clock, or add pm",
        ));
    }
    Ok((earliest, latest))
}

/// Reads a day of the trip from its number or its date.
pub(super) fn day_of_trip(typed: &str, constraints: &Constraints) -> Result<u32, Unreadable> {
    let days = constraints.day_count();
    let day = constraints.read_day(typed).ok();
    day.filter(|day| *day <= days).ok_or_else(|| {
        let fix = if days == 1 {
            "set `constraints.days`".into()
        } else {
            format!("give its number, from 1 to {days}")
        };
        Unreadable::new(typed, format!("is not a day of the trip; {fix}"))
    })
}

fn bookings(field: &Field, constraints: &Constraints) -> Vec<Booking> {
    let mut bookings: Vec<Booking> = Vec::new();
    for item in field.list().iter().take_while(|_| !field.diagnostics.is_full()) {
        let Some(booking) = booking(item, constraints) else { continue };
        if bookings.iter().filter(|other| other.day == booking.day).count() == MOST_BOOKINGS_A_DAY {
            item.fault(format!(
                "is one too many; a day has at most {MOST_BOOKINGS_A_DAY} bookings"
            ));
            break;
        }
        bookings.push(booking);
    }
    bookings.sort_by_key(|booking| (booking.day, booking.at));
    bookings
}

fn booking(item: &Field, constraints: &Constraints) -> Option<Booking> {
    let table = item.table("in a booking");
    let required = |keys: &[&'static str]| {
        let field = table.get_any(keys);
        if field.is_none() && item.is_table() {
            item.fault(format!(
                "has no `{}`; write it like {{ place = \"Da Enzo\", day = 2, at = \"19:30\" }}",
                keys[0]
            ));
        }
        field
    };
    let place =
        required(&["place", "name"]).and_then(|field| place(&field, constraints.places.as_deref()));
    let day = if constraints.days.is_some() {
        required(&["day", "date"])
    } else {
        table.get_any(&["day", "date"])
    };
    let day = day.map_or(Some(1), |field| field.read(|typed| day_of_trip(typed, constraints)));
    let at = required(&["at", "time"]).and_then(|field| field.parse());
    Some(Booking {
        place: names::one_line(&place?),
        day: day?,
        at: within_window(at?, constraints),
    })
}
