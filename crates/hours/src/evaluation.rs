//! Works out when a place is open on a day, and how sure that is.

use std::sync::OnceLock;

use chrono::{Days, NaiveDate};
use opening_hours::localization::{Coordinates, Country};
use opening_hours::{Context, OpeningHours, RuleKind};
use opening_hours_syntax::rules::day::{HolidayKind, WeekDayRange};
use opening_hours_syntax::rules::time::{self, TimeSelector};
use opening_hours_syntax::rules::{OpeningHoursExpression, RuleSequence};
use tourmeet_core::{Date, Time};

use crate::point::Point;
use crate::weekdays::Weekdays;
use crate::weekly::Span;

/// With no date, the weeks of one year stand for all. This is its first Monday.
const FIRST_MONDAY: NaiveDate = NaiveDate::from_ymd_opt(2027, 1, 4).expect("it is a date");
const MIDNIGHT: Time = Time::at(24, 0);

/// A period for which a place may be open. Its times are counted from the midnight that starts one
/// of `days`, and reach into the day after, since a night out does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Opening {
    /// The days of the week on which it holds.
    pub days: Weekdays,
    /// When it begins.
    pub opens: Time,
    /// When it ends.
    pub closes: Time,
}

#[derive(Debug)]
pub(crate) struct Rules {
    evaluator: OpeningHours,
    /// Whether a rule names a month, a year, a week, or a day such as the first Sunday.
    has_dates: bool,
    has_public_holidays: bool,
    has_school_holidays: bool,
    has_unknown_times: bool,
    /// The openings of a tour with no date.
    undated: OnceLock<Vec<Opening>>,
}

impl Rules {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut evaluator: OpeningHours = text.parse().ok()?;
        if let Some(rewritten) = with_doubts_marked(&evaluator.get_expression()) {
            evaluator = rewritten.parse().ok()?;
        }
        let rules = &evaluator.get_expression().rules;
        let weekdays = || rules.iter().flat_map(|rule| &rule.day_selector.weekday);
        let names_holiday = |wanted: HolidayKind| {
            weekdays()
                .any(|day| matches!(day, WeekDayRange::Holiday { kind, .. } if *kind == wanted))
        };
        let is_nth_day = |day: &WeekDayRange| {
            matches!(day, WeekDayRange::Fixed { nth_from_start, nth_from_end, .. }
                if nth_from_start.contains(&false) || nth_from_end.contains(&false))
        };
        let names_date = |rule: &RuleSequence| {
            let days = &rule.day_selector;
            !(days.year.is_empty() && days.monthday.is_empty() && days.week.is_empty())
        };
        Some(Self {
            has_dates: rules.iter().any(names_date) || weekdays().any(is_nth_day),
            has_public_holidays: names_holiday(HolidayKind::Public),
            has_school_holidays: names_holiday(HolidayKind::School),
            has_unknown_times: rules.iter().any(|rule| rule.kind == RuleKind::Unknown),
            undated: OnceLock::new(),
            evaluator,
        })
    }

    /// Whether every week is the same.
    pub(crate) fn is_weekly(&self) -> bool {
        !(self.has_dates || self.has_public_holidays || self.has_school_holidays)
    }

    pub(crate) fn say_nothing(&self) -> bool {
        let rules = &self.evaluator.get_expression().rules;
        let is_unknown = |rule: &RuleSequence| rule.kind == RuleKind::Unknown;
        let any_time = Opening { days: Weekdays::ALL, opens: Time(0), closes: Time::at(48, 0) };
        rules.iter().all(is_unknown) && !self.has_dates && self.openings(None, None) == [any_time]
    }

    pub(crate) fn openings(&self, date: Option<Date>, location: Option<Point>) -> Vec<Opening> {
        let days = Weekdays::of(date);
        let Some(date) = date.filter(|_| !self.is_weekly()) else {
            let all_week = self.undated.get_or_init(|| self.undated_openings());
            let on_days = |opening: &Opening| {
                Some(Opening { days: opening.days.shared_with(days)?, ..*opening })
            };
            return all_week.iter().filter_map(on_days).collect();
        };
        let spans = spans_from(&self.evaluator_at(location), naive(date));
        spans.into_iter().map(|(opens, closes)| Opening { days, opens, closes }).collect()
    }

    /// The openings of each weekday. If they vary through the year, those of every fourth week are
    /// included, so that a plan is refused only if it fits none of them.
    fn undated_openings(&self) -> Vec<Opening> {
        let mut openings: Vec<Opening> = Vec::new();
        for week in (0..if self.has_dates { 52 } else { 1 }).step_by(4) {
            for weekday in 0..7 {
                let days = Weekdays::only(weekday);
                let date = FIRST_MONDAY + Days::new(7 * week + weekday as u64);
                for (opens, closes) in spans_from(&self.evaluator, date) {
                    match openings.iter_mut().find(|old| (old.opens, old.closes) == (opens, closes))
                    {
                        Some(same) => same.days = same.days.with(days),
                        None => openings.push(Opening { days, opens, closes }),
                    }
                }
            }
        }
        openings.sort_by_key(|opening| (opening.opens, opening.closes));
        openings
    }

    pub(crate) fn are_certain(&self, date: Option<Date>, location: Option<Point>) -> bool {
        let Some(date) = date.map(naive) else {
            return !(self.has_dates || self.has_school_holidays || self.has_unknown_times);
        };
        // Holidays that only some regions keep, and school holidays, may or may not apply here.
        let may_be_holiday = self.has_public_holidays
            && country(location)
                .is_none_or(|country| country.holidays_regional().get_public().contains(date));
        let has_unknown_time = || {
            let schedule = self.evaluator_at(location).schedule_at(date);
            schedule.into_iter().any(|period| period.kind == RuleKind::Unknown)
        };
        !(may_be_holiday
            || self.has_school_holidays
            || (self.has_unknown_times && has_unknown_time()))
    }

    /// The spans that a sign on the door would give for a date. They leave out the end of the night
    /// before, and include the end of the coming night.
    pub(crate) fn spans_that_begin_on(&self, date: Date, location: Option<Point>) -> Vec<Span> {
        let evaluator = self.evaluator_at(location);
        let yesterday = spans_from(&evaluator, naive(date) - Days::new(1));
        let ran_late =
            yesterday.iter().any(|(opens, closes)| *opens < MIDNIGHT && *closes > MIDNIGHT);
        let own = |(opens, closes): Span| {
            let is_last_nights = ran_late && opens == Time(0) && closes < Time::at(12, 0);
            let closes = if closes.since(opens) >= Time::DAY { MIDNIGHT } else { closes };
            (opens < MIDNIGHT && !is_last_nights).then_some((opens, closes))
        };
        spans_from(&evaluator, naive(date)).into_iter().filter_map(own).collect()
    }

    /// The evaluator with the public holidays of the country at `location`. Loading them takes a
    /// moment, so it is done only for rules that name them.
    fn evaluator_at(&self, location: Option<Point>) -> OpeningHours {
        let country = country(location.filter(|_| self.has_public_holidays));
        let holidays = country.map(Country::holidays).unwrap_or_default();
        self.evaluator.clone().with_context(Context::default().with_holidays(holidays))
    }
}

/// The rules again, with `unknown` wherever the evaluator would otherwise assume something. It is
/// none if they need no change.
fn with_doubts_marked(expression: &OpeningHoursExpression) -> Option<String> {
    // "Mo off" says nothing of the other days, but the evaluator would take them to be closed.
    if expression.rules.iter().all(|rule| rule.kind == RuleKind::Closed) {
        return Some(format!("00:00-24:00 unknown; {expression}"));
    }
    let mut marked = expression.clone();
    for rule in marked.rules.iter_mut().filter(|rule| rule.kind != RuleKind::Closed) {
        let spans = &rule.time_selector.spans;
        let follows_the_sun = (spans.iter().flat_map(|span| [&span.range.start, &span.range.end]))
            .any(|time| matches!(time, time::Time::Variable(_)));
        if follows_the_sun || spans.iter().any(|span| span.open_end) || !rule.comment.is_empty() {
            rule.kind = RuleKind::Unknown;
        }
        if follows_the_sun {
            rule.time_selector = TimeSelector::default();
        }
    }
    (marked != *expression).then(|| marked.to_string())
}

/// The spans in which a place may be open on `date` and the day after, joined where they touch.
fn spans_from(evaluator: &OpeningHours, date: NaiveDate) -> Vec<Span> {
    let mut joined: Vec<Span> = Vec::new();
    for day in 0..2 {
        let periods = evaluator.schedule_at(date + Days::new(day.into())).into_iter();
        for period in periods.filter(|period| period.kind != RuleKind::Closed) {
            let [opens, closes] = [period.range.start, period.range.end]
                .map(|time| Time(day * Time::DAY.0 + u32::from(time.mins_from_midnight())));
            match joined.last_mut() {
                Some(last) if opens <= last.1 => last.1 = closes,
                _ => joined.push((opens, closes)),
            }
        }
    }
    joined
}

fn country(location: Option<Point>) -> Option<Country> {
    Country::try_from_coords(Coordinates::new(location?.latitude, location?.longitude)?)
}

fn naive(date: Date) -> NaiveDate {
    NaiveDate::from_ymd_opt(date.year().into(), date.month() as u32, date.day() as u32)
        .expect("both libraries have the same calendar")
}
