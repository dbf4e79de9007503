//! Reads each participant's `limits`, and checks that a trip's constraints can all hold.

use std::collections::BTreeSet;

use tourmeet_core::{Money, Persona, Time, Unreadable, names};
use tourmeet_document::{Field, KeyReader};
use tourmeet_itinerary::{Booking, Constraints, Limits, Moment, Place, Traveller, is_diet};

use super::participants::Group;
use super::trip::{NEEDS_A_CATALOGUE, day_of_trip, within_window};

const MOST_NEEDS: usize = 20;
/// A moment is a day and a time, so anything much longer is refused before its words are tried.
const LONGEST_MOMENT: usize = 60;

/// Sets the travellers of `constraints`, if anyone has limits or the group may split.
pub(super) fn read(top: &KeyReader, group: &Group, constraints: &mut Constraints) {
    let names_catalogue = top.get("places").is_some() || constraints.places.is_some();
    let tables: Vec<KeyReader> = group
        .tables
        .iter()
        .map(|person| person.table("limits", "in a participant's `limits`"))
        .collect();
    let traveller = |(persona, table): (&Persona, &KeyReader)| Traveller {
        name: persona.name.clone(),
        limits: limits(table, names_catalogue, constraints),
    };
    let mut travellers: Vec<Traveller> =
        group.personas.iter().zip(&tables).map(traveller).collect();
    let budgets: Vec<Option<Money>> = travellers.iter().map(|who| who.limits.budget).collect();
    if constraints.subgroups || travellers.iter().any(|who| who.limits != Limits::NONE) {
        travellers.sort_by(|a, b| a.name.cmp(&b.name));
        constraints.travellers = travellers;
    }
    let home = constraints.home_currency();
    for (field, budget) in
        tables.iter().zip(budgets).filter_map(|(table, budget)| table.get("budget").zip(budget))
    {
        if constraints.convert(budget, home).is_none() {
            field.fault(format!(
                "is in {}, but plans are totalled in {home}; give it in {home}, or give `constraints` a \
                 `budget` and `exchange_rates`",
                budget.currency
            ));
        }
    }
    // After another fault, some constraints are missing, and the rest might only seem to clash.
    if constraints.is_trip() && !top.field.diagnostics.has_faults() {
        let field = top.get("constraints").unwrap_or(top.field.clone());
        for clash in constraints.clashes() {
            field.fault(format!("cannot all hold: {clash}; loosen one of those"));
        }
        doubts(constraints).into_iter().for_each(|doubt| field.notice(doubt));
    }
}

/// Sentences on what a trip allows, but its author is unlikely to want.
fn doubts(trip: &Constraints) -> Vec<String> {
    let lacking_in_base = trip.suitable_bases().first().and_then(|base| {
        let base = &trip.places.as_ref()?.places()[*base];
        let (who, need) = trip.need_unmet_by(base)?;
        Some(format!("the base, {}, lacks the tag `{need}`, which {} needs", base.name, who.name))
    });
    let extra_meals = trip.bookings.iter().filter(|booking| {
        trip.place(&booking.place).is_some_and(Place::is_meal)
            && !trip.meals.is_empty()
            && !trip.meals.iter().any(|meal| meal.may_begin_at(booking.at))
    });
    let extra_meals = extra_meals.map(|Booking { place, at, .. }| {
        format!(
            "{place} is booked for {at}, when none of the `meals` may begin, so it will be an extra \
             meal; widen that meal's hours if you do not mean this"
        )
    });
    lacking_in_base.into_iter().chain(extra_meals).collect()
}

fn limits(table: &KeyReader, names_catalogue: bool, constraints: &Constraints) -> Limits {
    let (start, end) = constraints.longest_window();
    let moment =
        |key, otherwise| table.get(key)?.read(|typed| moment(typed, otherwise, constraints));
    let with_catalogue = |key| {
        let field = table.get(key)?;
        if !names_catalogue {
            field.fault(NEEDS_A_CATALOGUE);
        }
        constraints.places.as_ref().map(|catalogue| (field, catalogue.places()))
    };
    let limits = Limits {
        budget: table
            .get("budget")
            .and_then(|field| field.read(|typed| Money::parse(typed, constraints.home_currency()))),
        arrives: moment("arrives", Moment { day: 1, time: start }),
        leaves: moment("leaves", Moment { day: constraints.day_count(), time: end }),
        price_class: with_catalogue("price_class")
            .and_then(|(field, places)| price_class(&field, places)),
        needs: with_catalogue("needs")
            .map(|(field, places)| needs(&field, places))
            .unwrap_or_default(),
        most_stops: table.get("most_stops").and_then(|field| field.whole(1..=200)),
    };
    let traveller = Traveller { name: String::new(), limits };
    let is_ever_present =
        (1..=constraints.day_count()).any(|day| traveller.hours_on(day, (start, end)).is_some());
    if let Some(field) =
        table.get("leaves").or_else(|| table.get("arrives")).filter(|_| !is_ever_present)
    {
        field.fault("leaves this person no time on the trip; check their `arrives` and `leaves`");
    }
    traveller.limits
}

/// Reads "day 1 12:00", or a date and a time. A part that is left out is that of `otherwise`.
fn moment(typed: &str, otherwise: Moment, constraints: &Constraints) -> Result<Moment, Unreadable> {
    let days = constraints.day_count();
    let how = || {
        let why = format!(
            "is not a time on the trip; write it like \"day 1 12:00\", with a day from 1 to {days}"
        );
        Unreadable::new(typed, why)
    };
    let text =
        Some(names::plain(typed)).filter(|text| text.len() <= LONGEST_MOMENT).ok_or_else(how)?;
    let text = text.replace(" at ", " ").replace(',', " ");
    let day = |text: &str| day_of_trip(text.trim(), constraints).ok();
    let time =
        |text: &str| text.trim().parse::<Time>().ok().map(|time| within_window(time, constraints));
    let mut splits = text.match_indices([' ', 't']).map(|(at, _)| (&text[..at], &text[at + 1..]));
    // A bare number could be a day or an hour.
    let alone = Some(&text).filter(|text| text.trim().parse::<u32>().is_err());
    let only_time = alone.and_then(|text| Some(Moment { time: time(text)?, ..otherwise }));
    let only_day = || alone.and_then(|text| Some(Moment { day: day(text)?, ..otherwise }));
    let both = || {
        splits.find_map(|(first, second)| {
            let (day, time) =
                day(first).zip(time(second)).or_else(|| day(second).zip(time(first)))?;
            Some(Moment { day, time })
        })
    };
    only_time.or_else(both).or_else(only_day).ok_or_else(how)
}

fn price_class(field: &Field, places: &[Place]) -> Option<String> {
    let class = names::squash(&names::shorten(field.text()?, 40));
    let known: BTreeSet<&str> =
        places.iter().flat_map(|place| place.class_prices.keys()).map(|class| &**class).collect();
    if !(known.contains(&*class) || class == "adult") {
        let hint = names::nearest(&class, known).map(|meant| format!("; did you mean `{meant}`?"));
        field.notice(format!(
            "has no effect, since the catalogue has no column `{class}_price`{}",
            hint.unwrap_or_default()
        ));
    }
    Some(class)
}

fn needs(field: &Field, places: &[Place]) -> Vec<String> {
    let items = field.list();
    if items.len() > MOST_NEEDS {
        field.fault(format!("has over {MOST_NEEDS} needs; keep fewer"));
        return Vec::new();
    }
    let tags: BTreeSet<&str> =
        places.iter().flat_map(|place| &place.tags).map(|tag| &**tag).collect();
    let mut needs = BTreeSet::new();
    for (item, text) in items.iter().filter_map(|item| Some((item, item.text()?))) {
        for typed in
            text.split(',').map(str::trim).filter(|typed| !typed.is_empty()).take(MOST_NEEDS)
        {
            let wanted = names::squash(typed);
            let tag = tags.iter().copied().find(|tag| names::squash(tag) == wanted);
            let missing = format!("\"{}\" is no tag in the catalogue", names::shorten(typed, 60));
            match tag {
                Some(tag) => drop(needs.insert(tag.to_owned())),
                None if is_diet(typed) => {
                    item.notice(format!(
                        "{missing}, so no place to eat will do; tag those that would"
                    ));
                    needs.insert(names::plain(typed));
                }
                None => {
                    let fix = names::nearest(typed, tags.iter().copied())
                        .map(|meant| format!("did you mean `{meant}`?"));
                    item.fault(format!(
                        "{missing}; {}",
                        fix.unwrap_or("tag the places that meet this need".into())
                    ));
                }
            }
        }
    }
    needs.into_iter().collect()
}
