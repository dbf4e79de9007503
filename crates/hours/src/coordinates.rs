//! Reads both coordinates of a place from one piece of text.

use std::str::FromStr;

use tourmeet_core::Unreadable;

use crate::Point;

/// Reads `LAT,LON`, or well-known text such as `POINT (LON LAT)`. A line or an area gives its centre.
impl FromStr for Point {
    type Err = Unreadable;

    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        let is_well_known_text =
            typed.starts_with(|c: char| c.is_ascii_alphabetic()) && typed.contains('(');
        let point = if is_well_known_text { centre_of_shape(typed) } else { latitude_first(typed) };
        point.ok_or_else(|| {
            Unreadable::new(typed, "is not a position; write the latitude first, like 60.17,24.94")
        })
    }
}

fn latitude_first(text: &str) -> Option<Point> {
    let numbers = text.split([',', ';', ' ', '(', ')', '[', ']']).filter(|word| !word.is_empty());
    let &[latitude, longitude] = &numbers.take(3).collect::<Vec<_>>()[..] else { return None };
    Point::new(latitude.parse().ok()?, longitude.parse().ok()?)
}

fn centre_of_shape(text: &str) -> Option<Point> {
    let corner = |text: &str| {
        let mut numbers = text.split_whitespace().map(str::parse);
        let longitude = numbers.next()?.ok()?;
        Point::new(numbers.next()?.ok()?, longitude)
    };
    let corners =
        text.split(['(', ')', ',']).filter(|part| part.contains(|c: char| c.is_ascii_digit()));
    Point::centre(corners.map(corner).collect::<Option<Vec<_>>>()?)
}

/// The position that a link to Google Maps points at. The numbers after an `@` are left alone,
/// because they are the middle of the map and not the place.
pub fn point_in_link(link: &str) -> Option<Point> {
    let number_after = |mark: &str| {
        let (_, rest) = link.rsplit_once(mark)?;
        rest.split(['!', '?', '&']).next()?.parse().ok()
    };
    let pair_after = |mark: &&str| {
        let (_, rest) = link.split_once(mark)?;
        latitude_first(&rest.split(['/', '?', '&']).next()?.replace("%2C", ",").replace('+', ""))
    };
    let of_pin = || Point::new(number_after("!3d")?, number_after("!4d")?);
    let of_search = || ["/search/", "/place/", "?q=", "query="].iter().find_map(pair_after);
    let as_pair = || latitude_first(link).filter(|_| link.matches('.').count() == 2);
    of_pin().or_else(of_search).or_else(as_pair)
}
