//! Mends the common slips in OpenStreetMap's notation, which the `opening-hours` crate would refuse
//! or read in another sense.

use tourmeet_core::{Time, WEEKDAYS, names};

use crate::weekly::may_close_after_noon;

/// Gives rules the usual dashes, spaces and names of days. Comments, which are in quotes, stay as
/// they are.
pub(crate) fn tidy(typed: &str) -> String {
    let text = names::one_line(typed);
    let parts = text.trim_matches([';', ',', ' ']).split('"').enumerate();
    let tidy_part =
        |(at, part): (usize, &str)| if at % 2 == 0 { tidy_rules(part) } else { part.into() };
    parts.map(tidy_part).collect::<Vec<_>>().join("\"")
}

fn tidy_rules(text: &str) -> String {
    let text = text.replace(['–', '—', '−', '~', '～', '〜'], "-").replace(" - ", "-");
    let characters: Vec<char> = text.chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic());
    let mut runs: Vec<String> = runs.map(|run| short_day(String::from_iter(run))).collect();
    for at in 1..runs.len().saturating_sub(1) {
        if !is_day(&runs[at + 1]) {
            continue;
        }
        if is_day(&runs[at - 1]) && matches!(runs[at].trim(), "," | "-") {
            // With a space, "Sa, Su 09:00-19:00" would be two rules, and open all Saturday.
            runs[at] = runs[at].trim().to_owned();
        } else if runs[at].ends_with(',') && runs[at].contains(':') {
            runs[at].push(' ');
        }
    }
    for at in 1..runs.len() {
        // A colon after the days, or no space, as in "Mo-Fr: 09:00" and "Mo-Fr09:00".
        let times = runs[at].trim_start_matches([':', ' ']);
        if is_day(&runs[at - 1]) && times.starts_with(|c: char| c.is_ascii_digit()) {
            runs[at] = format!(" {times}");
        }
    }
    runs.concat()
}

/// The two-letter name of a day, or else the word as it is.
fn short_day(word: String) -> String {
    let lower = word.to_lowercase();
    match WEEKDAYS.iter().find(|day| lower.len() >= 2 && day.starts_with(&lower)) {
        Some(day) => day[..1].to_uppercase() + &day[1..2],
        None if lower == "ph" || lower == "sh" => lower.to_uppercase(),
        None => word,
    }
}

fn is_day(word: &str) -> bool {
    ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su", "PH", "SH"].contains(&word)
}

/// Whether the rules have a span such as 9:00-5:00, which would be read as open all night.
pub(crate) fn has_ambiguous_span(rules: &str) -> bool {
    let is_ambiguous = |word: &str| {
        let (from, to) = word.split_once('-').filter(|(from, _)| from.contains(':'))?;
        let opens: Time = from.parse().ok()?;
        let closes: Time = to.parse().ok()?;
        Some(to.len() == 4 && closes <= opens && may_close_after_noon(opens, closes))
    };
    let has_am_or_pm = rules.to_lowercase().replace('.', "").contains("pm");
    !has_am_or_pm && rules.split([' ', ',', ';']).any(|word| is_ambiguous(word) == Some(true))
}

/// Writes 2:00 as 02:00, which marks it as a time on the 24-hour clock.
pub(crate) fn with_two_digit_hours(typed: &str) -> String {
    let mut padded = String::new();
    for (at, character) in typed.char_indices() {
        let is_hour = character.is_ascii_digit() && typed[at + 1..].starts_with(':');
        if is_hour && !padded.ends_with(|c: char| c.is_ascii_digit()) {
            padded.push('0');
        }
        padded.push(character);
    }
    padded
}
