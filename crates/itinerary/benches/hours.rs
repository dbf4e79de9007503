//! Evaluates opening hours for `cargo xtask hours`. Each line of input is a JSON list that begins
//! with the hours, a latitude and a longitude. For each, it prints null if the hours are not kept,
//! or else the open minutes of each day of 2027, with null for a day that is uncertain.
#![allow(clippy::print_stdout)]

use serde_json::{Value, json};
use tourmeet_core::{Currency, Date};
use tourmeet_itinerary::{Column, Hours, Place, Row};

const MINUTES_A_DAY: u32 = 1440;

fn open_minutes(place: &Place, date: Date) -> Option<Vec<[u32; 2]>> {
    let openings = place.openings(Some(date)).filter(|_| place.has_certain_hours(Some(date)))?;
    let that_day = openings.iter().filter(|opening| opening.opens.0 < MINUTES_A_DAY);
    Some(that_day.map(|opening| [opening.opens.0, opening.closes.0.min(MINUTES_A_DAY)]).collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // `cargo test --all-targets` runs this too, without this flag and with no input.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    for line in std::io::stdin().lines() {
        let case: Value = serde_json::from_str(&line?)?;
        let mut row = Row::default();
        row.read_hours = Some(Hours::from_osm);
        row.add(Column::Hours, case[0].as_str().unwrap_or_default());
        row.add(Column::Coordinates, &format!("{},{}", case[1], case[2]));
        let (place, _) = row.place(Currency::USD);
        let dates = std::iter::successors(Date::new(2027, 1, 1).ok(), |date| date.tomorrow().ok());
        let days: Vec<_> = dates.take(365).map(|date| open_minutes(&place, date)).collect();
        println!("{}", json!(place.hours.is_some().then_some(days)));
    }
    Ok(())
}
