//! Sets of days of the week.

use std::fmt;

use tourmeet_core::{Date, Time, WEEKDAYS, names};

use crate::Opening;

/// A set of days of the week. It has one bit for each day, from Monday.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Weekdays(u8);

impl Weekdays {
    /// Every day of the week.
    pub const ALL: Self = Self(0b111_1111);

    pub(crate) fn only(day: usize) -> Self {
        Self(1 << day)
    }

    /// The day of a tour or, if it has no date, any day.
    pub fn of(date: Option<Date>) -> Self {
        date.map_or(Self::ALL, |date| Self::only(weekday(date)))
    }

    /// The days on which one of a place's `openings` lasts for the whole of a visit.
    pub fn open_throughout(openings: &[Opening], from: Time, to: Time) -> Self {
        let covering =
            openings.iter().filter(|opening| opening.opens <= from && to <= opening.closes);
        covering.fold(Self(0), |days, opening| days.with(opening.days))
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The days that come so many days before these.
    pub fn earlier_by(self, days: u32) -> Self {
        let twice = u16::from(self.0) << 7 | u16::from(self.0);
        Self((twice >> (days % 7)) as u8 & Self::ALL.0)
    }

    /// One bit for each day, from Monday.
    pub fn bits(self) -> u32 {
        self.0.into()
    }

    /// The days that are in both sets, or `None` if they have no day in common.
    pub fn shared_with(self, other: Self) -> Option<Self> {
        Some(Self(self.0 & other.0)).filter(|shared| shared.0 != 0)
    }
}

/// The day of the week, counted from 0 for Monday.
fn weekday(date: Date) -> usize {
    date.weekday().to_monday_zero_offset() as usize
}

/// Writes the days as in "Mondays and Fridays".
impl fmt::Display for Weekdays {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let days = (0..7).filter(|day| self.shared_with(Self::only(*day)).is_some());
        let plural = |name: &str| format!("{}{}s", name[..1].to_uppercase(), &name[1..]);
        f.write_str(&names::list(days.map(|day| plural(WEEKDAYS[day]))))
    }
}
