//! Opening hours. They are read in any of three notations, and are then evaluated as OpenStreetMap
//! specifies by the `opening-hours` crate.

use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tourmeet_core::{Date, Time, Unreadable, names};

use crate::evaluation::{Opening, Rules};
use crate::point::Point;
use crate::weekdays::Weekdays;
use crate::{osm, prose, weekly};

/// The most characters in hours that are not simply weekly. OpenStreetMap itself allows 255.
const LONGEST_RULES: usize = 1_000;
const HOW: &str = "is not opening hours; write them like Tu-Su 10:00-18:00, or 24/7";
const WHICH: &str = "is ambiguous: it may close in the afternoon or at night; add am or pm";

/// When a place is open.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Hours {
    /// The hours in OpenStreetMap's notation. Reading this text gives the same hours again.
    text: Arc<str>,
    rules: Arc<Rules>,
}

impl PartialEq for Hours {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Hours {
    /// Reads a value from OpenStreetMap, where every time is on the 24-hour clock.
    #[doc(hidden)]
    pub fn from_osm(typed: &str) -> Result<Self, Unreadable> {
        typed.parse().or_else(|error| osm::with_two_digit_hours(typed).parse().map_err(|_| error))
    }

    /// Reads hours as a guidebook writes them. It differs from `parse` only in that "5:30-10PM"
    /// opens in the afternoon. Catalogues have always read that as 05:30, and their meetings' ids
    /// depend on it.
    #[doc(hidden)]
    pub fn from_guidebook(typed: &str) -> Result<Self, Unreadable> {
        let text = names::plain(typed);
        let translated = text.replace('.', "").contains("pm").then(|| prose::translate(&text));
        translated.flatten().map_or_else(|| Self::from_list(typed), |rules| rules.parse())
    }

    /// Reads hours from someone's own list. It differs from `parse` only in refusing "9:00-12:00,
    /// 2:00-6:00", whose second span catalogues have always read as at night.
    #[doc(hidden)]
    pub fn from_list(typed: &str) -> Result<Self, Unreadable> {
        let text = names::plain(typed);
        let opens_early = |span: &str| {
            let mut characters = span.trim_start().chars();
            matches!(
                (characters.next(), characters.next()),
                (Some('1'..='6'), Some(':' | '.' | '-'))
            )
        };
        let follows_a_span = |pair: &[&str]| {
            pair[0].trim_end().ends_with(|c: char| c.is_ascii_digit()) && opens_early(pair[1])
        };
        if !text.contains("am")
            && text.split([',', '&']).collect::<Vec<_>>().windows(2).any(follows_a_span)
        {
            return Err(Unreadable::new(typed, WHICH));
        }
        typed.parse()
    }

    fn from_rules(text: &str) -> Option<Self> {
        let weekly = weekly::read_week(&text.to_lowercase(), true);
        weekly.map_or_else(|| Self::new(text, text), |week| Self::from_week(&week))
    }

    fn from_week(week: &weekly::Week) -> Option<Self> {
        Self::new(&weekly::write_week(week), &weekly::as_additional_rules(week, ""))
    }

    fn new(text: &str, rules: &str) -> Option<Self> {
        Some(Self { text: text.into(), rules: Rules::parse(rules)?.into() })
    }

    /// Whether the hours rule out no time at all, and promise none, as "by appointment" does.
    #[doc(hidden)]
    pub fn say_nothing(&self) -> bool {
        self.rules.say_nothing()
    }

    /// The periods for which it may be open on `date`, or on each weekday if there is no date. Public
    /// holidays are those of the country at `location`.
    #[doc(hidden)]
    pub fn openings(&self, date: Option<Date>, location: Option<Point>) -> Vec<Opening> {
        self.rules.openings(date, location)
    }

    /// Whether the place is sure to be open whenever [`Self::openings`] says so.
    #[doc(hidden)]
    pub fn are_certain(&self, date: Option<Date>, location: Option<Point>) -> bool {
        self.rules.are_certain(date, location)
    }

    /// The periods for which it may be open, in order, counted from the start of `date`. With no
    /// date, those of every weekday are included. Public holidays count as ordinary days.
    pub fn spans(&self, date: Option<Date>) -> Vec<(Time, Time)> {
        self.openings(date, None).iter().map(|opening| (opening.opens, opening.closes)).collect()
    }

    /// The hours on `date` as a phrase, such as "open 10:00-18:00", "always open" or "closed on
    /// Mondays".
    pub fn describe(&self, date: Option<Date>) -> String {
        self.describe_at(date, None)
    }

    /// Like [`Self::describe`], with the public holidays of the country that has `location`.
    #[doc(hidden)]
    pub fn describe_at(&self, date: Option<Date>, location: Option<Point>) -> String {
        if !self.are_certain(date, location) {
            return format!("hours uncertain: {}", self.text);
        }
        let all_week = self.rules.is_weekly().then(|| self.openings(None, None));
        match (all_week.as_deref(), date) {
            (Some([]), _) => "never open".into(),
            (Some([Opening { days: Weekdays::ALL, opens: Time(0), closes }]), _)
                if closes.day() > 1 =>
            {
                "always open".into()
            }
            (_, None) => format!("open {}", self.text),
            (_, Some(date)) => match &self.rules.spans_that_begin_on(date, location)[..] {
                [] if all_week.is_some() => format!("closed on {}s", date.strftime("%A")),
                [] => format!("closed on {}", date.strftime("%A %-d %B")),
                spans => format!("open {}", weekly::write_spans(spans)),
            },
        }
    }
}

impl From<Hours> for String {
    fn from(hours: Hours) -> Self {
        hours.text.to_string()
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
        if let Some(hours) = weekly::read_week(&text, true).as_ref().and_then(Self::from_week) {
            return Ok(hours);
        }
        if typed.chars().count() > LONGEST_RULES {
            let why = format!("is over {LONGEST_RULES} characters; keep only the rules that apply");
            return Err(Unreadable::new(typed, why));
        }
        let rules = osm::tidy(typed);
        if weekly::read_week(&text, false).is_some() || osm::has_ambiguous_span(&rules) {
            return Err(Unreadable::new(typed, WHICH));
        }
        let from_prose = || Self::from_rules(&prose::translate(&text)?);
        Self::from_rules(&rules).or_else(from_prose).ok_or_else(|| Unreadable::new(typed, HOW))
    }
}
