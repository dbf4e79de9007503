//! Calendar dates as they are typed.

use jiff::civil::Date;

use crate::{Unreadable, names};

/// The English names of the months in lower case.
pub const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// The English names of the weekdays in lower case, from Monday.
pub const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// Reads a date in any order that leaves no doubt about which part is the month.
pub fn parse_date(typed: &str) -> Result<Date, Unreadable> {
    let plain = names::plain(typed);
    // Spreadsheets and YAML writers append a time to a date.
    let text = match plain.find(':').and_then(|colon| plain[..colon].rfind(['t', ' '])) {
        Some(end) => &plain[..end],
        None => &plain,
    };
    let malformed = || Unreadable::new(typed, "is not a date; write one like 2027-04-17");
    let mut numbers = Vec::new();
    let mut month = None;
    let mut weekday = None;
    let words = text.split(|c: char| !c.is_alphanumeric() || "年月日".contains(c));
    for word in words.filter(|word| !matches!(*word, "" | "of" | "the")) {
        let among = |all: &[&str]| all.iter().position(|n| word.len() >= 3 && n.starts_with(word));
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
        match (among(&MONTHS), among(&WEEKDAYS)) {
            (Some(index), _) if month.is_none() => month = Some(index as i16 + 1),
            (_, Some(index)) => weekday = Some(index as i8),
            _ => numbers.push(digits.unwrap_or(word).parse::<i16>().map_err(|_| malformed())?),
        }
    }
    let (year, month, day) = match (numbers.as_slice(), month) {
        (&[year @ 1000..=9999, day] | &[day, year @ 1000..=9999], Some(month)) => {
            (year, month, day)
        }
        (&[year @ 1000..=9999, month, day], None) => (year, month, day),
        (&[day, month, year @ 1000..=9999], None)
            if text.contains('.') || day > 12 || day == month =>
        {
            (year, month, day)
        }
        (&[month, day @ 13..=31, year @ 1000..=9999], None) => (year, month, day),
        (&[first, second, year @ 1000..=9999], None) => {
            let fix = format!("{year}-{first:02}-{second:02} or {year}-{second:02}-{first:02}");
            return Err(Unreadable::new(typed, format!("is ambiguous; write {fix}")));
        }
        _ => return Err(malformed()),
    };
    let date = (i8::try_from(month).ok().zip(i8::try_from(day).ok()))
        .and_then(|(month, day)| Date::new(year, month, day).ok())
        .ok_or_else(|| Unreadable::new(typed, "is not in the calendar; check its day and month"))?;
    if weekday.is_some_and(|named| named != date.weekday().to_monday_zero_offset()) {
        let why = format!("names the wrong weekday: {date} is a {}", date.strftime("%A"));
        return Err(Unreadable::new(typed, why));
    }
    Ok(date)
}
