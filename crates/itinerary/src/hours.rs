//! Opening hours, in a subset of OpenStreetMap's notation.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tourmeet_core::{Date, Minutes, Time, Unreadable, WEEKDAYS, names};

use crate::weekdays::{Weekdays, weekday};

/// An opening time and a closing time. The closing time may be after midnight.
type Span = (Time, Time);

/// When a place is open on each day of the week, from Monday.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Hours([Vec<Span>; 7]);

impl Hours {
    /// The days of the week on which the place is open for the whole of a visit.
    pub(crate) fn days_open(&self, from: Time, to: Time) -> Weekdays {
        Weekdays::open_throughout(&self.spans_by_weekday(), from, to)
    }

    /// Each period for which it is open, with the weekday from whose midnight the times are
    /// counted.
    #[doc(hidden)]
    pub fn spans_by_weekday(&self) -> Vec<(Weekdays, Time, Time)> {
        let of_day = |day: usize| {
            let spans = self.spans_around(day).into_iter();
            spans.map(move |(opens, closes)| (Weekdays::only(day), opens, closes))
        };
        (0..7).flat_map(of_day).collect()
    }

    /// The periods for which it is open, in order, counted from the start of `date`. With no date,
    /// those of every weekday are included.
    pub fn spans(&self, date: Option<Date>) -> Vec<(Time, Time)> {
        let weekdays = date.map_or(0..=6, |date| weekday(date)..=weekday(date));
        let mut spans: Vec<Span> = weekdays.flat_map(|day| self.spans_around(day)).collect();
        spans.sort();
        spans.dedup();
        spans
    }

    /// The open periods of a weekday, joined with those of the days before and after. A night out
    /// can begin in yesterday's late opening and end in tomorrow's early one.
    fn spans_around(&self, weekday: usize) -> Vec<Span> {
        let mut joined: Vec<Span> = Vec::new();
        for offset in 0..3 {
            let shift =
                |time: Time| Time((time.0 + offset * Time::DAY.0).saturating_sub(Time::DAY.0));
            for (opens, closes) in &self.0[(weekday + 6 + offset as usize) % 7] {
                let opens = shift(*opens);
                let closes = shift(*closes);
                match joined.last_mut() {
                    Some(last) if opens <= last.1 => last.1 = last.1.max(closes),
                    _ if opens < closes => joined.push((opens, closes)),
                    _ => {}
                }
            }
        }
        joined
    }

    /// The hours on `date` as a phrase, such as "open 10:00-18:00", "always open" or "closed on
    /// Mondays".
    pub fn describe(&self, date: Option<Date>) -> String {
        match date.map(|date| (date, &self.0[weekday(date)])) {
            _ if self.0.iter().all(|day| *day == [(Time(0), Time::at(24, 0))]) => {
                "always open".into()
            }
            Some((date, spans)) if spans.is_empty() => {
                format!("closed on {}s", date.strftime("%A"))
            }
            Some((_, spans)) => format!("open {}", write_spans(spans)),
            None => format!("open {}", String::from(self.clone())),
        }
    }
}

fn write_spans(spans: &[Span]) -> String {
    let spans: Vec<String> = spans.iter().map(|(from, to)| format!("{from}-{to}")).collect();
    if spans.is_empty() { "off".into() } else { spans.join(",") }
}

impl From<Hours> for String {
    fn from(hours: Hours) -> Self {
        let short = |day: usize| WEEKDAYS[day][..1].to_uppercase() + &WEEKDAYS[day][1..2];
        let days: Vec<usize> = (0..7).collect();
        let rule = |run: &[usize]| {
            let spans = write_spans(&hours.0[run[0]]);
            match run {
                [first, .., last] => format!("{}-{} {spans}", short(*first), short(*last)),
                _ => format!("{} {spans}", short(run[0])),
            }
        };
        days.chunk_by(|a, b| hours.0[*a] == hours.0[*b]).map(rule).collect::<Vec<_>>().join("; ")
    }
}

impl TryFrom<String> for Hours {
    type Error = Unreadable;

    fn try_from(text: String) -> Result<Self, Unreadable> {
        text.parse()
    }
}

impl FromStr for Hours {
    type Err = Unreadable;

    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        let text = names::plain(typed);
        let how = "is not opening hours; write them like Tu-Su 10:00-18:00, or 24/7";
        let which = "is ambiguous: it may close in the afternoon or at night; add am or pm";
        read_week(&text, true).ok_or_else(|| {
            Unreadable::new(typed, if read_week(&text, false).is_some() { which } else { how })
        })
    }
}

/// Reads rules that semicolons separate. A later rule replaces an earlier one for its days, and
/// days that no rule names are closed.
fn read_week(text: &str, refuses_ambiguity: bool) -> Option<Hours> {
    let mut week: [Vec<Span>; 7] = Default::default();
    for rule in text.split(';').map(str::trim).filter(|rule| !rule.is_empty()) {
        let closed_days = ["off", "closed"].iter().find_map(|word| rule.strip_suffix(word));
        let (days, spans) = match (rule, closed_days) {
            ("24/7" | "always" | "always open", _) => {
                ("", read_spans("00:00-24:00", refuses_ambiguity)?)
            }
            (_, Some(days)) => (days, Vec::new()),
            _ => {
                let (days, times) = rule.split_at(rule.find(|c: char| c.is_ascii_digit())?);
                (days, read_spans(times, refuses_ambiguity)?)
            }
        };
        for day in read_days(days.trim_end_matches([' ', ':']))? {
            week[day] = spans.clone();
        }
    }
    week.iter().any(|day| !day.is_empty()).then_some(Hours(week))
}

fn read_days(text: &str) -> Option<Vec<usize>> {
    if matches!(text, "" | "daily" | "every day") {
        return Some((0..7).collect());
    }
    let day = |word: &str| {
        let word = word.trim().trim_end_matches('.');
        WEEKDAYS.iter().position(|name| word.len() >= 2 && name.starts_with(word))
    };
    let mut days = Vec::new();
    for range in text.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let first = day(first)?;
        let last = day(last)?;
        days.extend((0..=(last + 7 - first) % 7).map(|step| (first + step) % 7));
    }
    Some(days)
}

/// Reads periods that commas separate. With `refuses_ambiguity` it fails on "9:00-5:00", whose
/// writer probably means 17:00 but which would be read as open all night. A closing time such as
/// "02:00" is on the 24-hour clock, whereas a bare "02" is ambiguous.
fn read_spans(text: &str, refuses_ambiguity: bool) -> Option<Vec<Span>> {
    let span = |text: &str| {
        let (from, to) = text.split_once('-')?;
        let opens = from.parse::<Time>().ok()?.clock();
        let closes = to.parse::<Time>().ok()?;
        if closes > opens {
            return Some((opens, closes));
        }
        let is_short = to.trim().bytes().take_while(u8::is_ascii_digit).count() == 1;
        let may_be_pm = is_short && !to.contains('m') && closes + Minutes(12 * 60) > opens;
        let is_ambiguous = may_be_pm || to.trim().parse::<u8>().is_ok();
        (!(refuses_ambiguity && is_ambiguous)).then_some((opens, closes + Time::DAY))
    };
    let mut spans = text.split(',').map(span).collect::<Option<Vec<Span>>>()?;
    spans.sort();
    Some(spans)
}
