//! Times of day.

use std::fmt;
use std::ops::Add;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Minutes, Unreadable, names};

/// Minutes from the midnight that starts the day of the tour. A night out runs past 24:00.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(pub u32);

impl Time {
    /// The length of a day.
    pub const DAY: Minutes = Minutes(24 * 60);

    /// The time `hour:minute`. An hour of 24 or more is on a later day.
    pub const fn at(hour: u32, minute: u32) -> Self {
        Self(hour * 60 + minute)
    }

    /// How long after `earlier` this is; zero if it is not.
    #[inline]
    pub fn since(self, earlier: Self) -> Minutes {
        Minutes(self.0.saturating_sub(earlier.0))
    }

    /// How many midnights have passed.
    pub fn day(self) -> u32 {
        self.0 / Self::DAY.0
    }

    /// The reading of a clock, whatever the day.
    pub fn clock(self) -> Self {
        Self(self.0 % Self::DAY.0)
    }
}

impl Add<Minutes> for Time {
    type Output = Self;

    #[inline]
    fn add(self, minutes: Minutes) -> Self {
        Self(self.0.saturating_add(minutes.0))
    }
}

impl FromStr for Time {
    type Err = Unreadable;

    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        read(&names::plain(typed)).ok_or_else(|| {
            Unreadable::new(typed, "is not a time of day; write one like 09:30 or 6 pm")
        })
    }
}

fn read(text: &str) -> Option<Time> {
    match text {
        "noon" | "midday" => return Some(Time::at(12, 0)),
        "midnight" => return Some(Time::at(0, 0)),
        _ => {}
    }
    let (clock, suffix) = text.split_at(text.find(['a', 'p']).unwrap_or(text.len()));
    let (hour, minute) = hour_and_minute(clock.trim_end_matches([' ', 'h', '時', '分']))?;
    let hour = match suffix.replace(['.', ' '], "").as_str() {
        "" if hour < 24 || (hour, minute) == (24, 0) => hour,
        "am" if hour <= 12 => hour % 12,
        "pm" if (1..24).contains(&hour) => hour % 12 + 12,
        _ => return None,
    };
    Some(Time::at(hour, minute))
}

fn hour_and_minute(clock: &str) -> Option<(u32, u32)> {
    let parts: Vec<&str> = clock.split([':', '.', 'h', '時']).map(str::trim).collect();
    if !parts.iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit())) {
        return None;
    }
    let (hour, minute) = match parts.as_slice() {
        [digits] if digits.len() == 4 => digits.split_at(2),
        [hour] => (*hour, "00"),
        [hour, minute] | [hour, minute, "00"] => (*hour, *minute),
        _ => return None,
    };
    // "9.3" could be 09:03, 09:18 or 09:30.
    (minute.len() == 2 && minute < "60").then_some((hour.parse().ok()?, minute.parse().ok()?))
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = if self.0 == Self::DAY.0 { *self } else { self.clock() };
        write!(f, "{:02}:{:02}", shown.0 / 60, shown.0 % 60)
    }
}
