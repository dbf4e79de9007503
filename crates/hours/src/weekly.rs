//! Hours that are the same every week, as in `Tu-Su 10:00-18:00; Fr 10am-10pm`.
//!
//! The way in which [`write_week`] writes them is hashed into meeting ids, so it must not change.

use tourmeet_core::{Minutes, Time, WEEKDAYS};

/// An opening time and a closing time. The closing time may be after midnight.
pub(crate) type Span = (Time, Time);

/// The spans that begin on each day of the week, from Monday.
pub(crate) type Week = [Vec<Span>; 7];

pub(crate) fn write_spans(spans: &[Span]) -> String {
    let spans: Vec<String> = spans.iter().map(|(from, to)| format!("{from}-{to}")).collect();
    if spans.is_empty() { "off".into() } else { spans.join(",") }
}

/// A rule for each run of days that have the same spans, and whether those days are open.
fn rules(week: &Week) -> Vec<(String, bool)> {
    let short = |day: usize| WEEKDAYS[day][..1].to_uppercase() + &WEEKDAYS[day][1..2];
    let rule = |run: &[usize]| {
        let spans = &week[run[0]];
        let days = match run {
            [first, .., last] => format!("{}-{}", short(*first), short(*last)),
            _ => short(run[0]),
        };
        (format!("{days} {}", write_spans(spans)), !spans.is_empty())
    };
    [0, 1, 2, 3, 4, 5, 6].chunk_by(|a, b| week[*a] == week[*b]).map(rule).collect()
}

/// A week in the form in which it is stored and shown.
pub(crate) fn write_week(week: &Week) -> String {
    rules(week).into_iter().map(|(rule, _)| rule).collect::<Vec<_>>().join("; ")
}

/// A week as OpenStreetMap rules that add to each other, each after `prefix`. After a semicolon, a
/// day's rule would cancel the part of the night before that runs past midnight.
pub(crate) fn as_additional_rules(week: &Week, prefix: &str) -> String {
    let open = rules(week).into_iter().filter(|(_, is_open)| *is_open);
    open.map(|(rule, _)| format!("{prefix}{rule}")).collect::<Vec<_>>().join(", ")
}

/// Whether a span that seems to run past midnight, such as 9:00-5:00, is as likely to end in the
/// afternoon. One that opens at noon or later has its opening on the 24-hour clock already.
pub(crate) fn may_close_after_noon(opens: Time, closes: Time) -> bool {
    opens < Time::at(12, 0) && closes + Minutes(12 * 60) > opens && closes >= Time::at(1, 0)
}

/// Reads rules that semicolons separate. A later rule replaces an earlier one for its days, and
/// days that no rule names are closed.
pub(crate) fn read_week(text: &str, refuses_ambiguity: bool) -> Option<Week> {
    let mut week = Week::default();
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
    week.iter().any(|day| !day.is_empty()).then_some(week)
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
pub(crate) fn read_spans(text: &str, refuses_ambiguity: bool) -> Option<Vec<Span>> {
    let span = |text: &str| {
        let (from, to) = text.split_once('-')?;
        let opens = from.parse::<Time>().ok()?.clock();
        let closes = to.parse::<Time>().ok()?;
        if closes > opens {
            return Some((opens, closes));
        }
        let is_short = to.trim().bytes().take_while(u8::is_ascii_digit).count() == 1;
        let may_be_pm = is_short && !to.contains('m') && may_close_after_noon(opens, closes);
        let is_ambiguous = may_be_pm || to.trim().parse::<u8>().is_ok();
        (!(refuses_ambiguity && is_ambiguous)).then_some((opens, closes + Time::DAY))
    };
    let mut spans = text.split(',').map(span).collect::<Option<Vec<Span>>>()?;
    spans.sort();
    Some(spans)
}
