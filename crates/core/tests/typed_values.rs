//! Money, times, durations and dates as people and models type them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tourmeet_core::{Minutes, Money, Time, Unreadable, names, parse_date, parse_seconds};

fn read(kind: &str, typed: &str, home: &str) -> Result<String, Unreadable> {
    let home = home.parse()?;
    let rules = ["round_robin", "majority", "least_misery"];
    Ok(match kind {
        "money" => Money::parse(typed, home)?.to_string(),
        "fare" => Money::parse_fare(typed, home)?.to_string(),
        "time" => typed.parse::<Time>()?.to_string(),
        "duration" => typed.parse::<Minutes>()?.0.to_string(),
        "travel" => Minutes::parse_travel(typed)?.0.to_string(),
        "seconds" => parse_seconds(typed)?.to_string(),
        "date" => parse_date(typed)?.to_string(),
        _ => rules[names::choose(typed, &rules, "a rule")?].to_owned(),
    })
}

#[track_caller]
fn check(kind: &str, typed: &str, home: &str, expected: &str) {
    match (read(kind, typed, home), expected.strip_prefix("error")) {
        (Ok(value), None) => assert_eq!(value, expected, "{kind} {typed:?}"),
        (Err(error), Some(words)) => assert!(error.0.contains(words.trim()), "{typed:?}: {error}"),
        (other, _) => panic!("{kind} {typed:?} should be {expected}, not {other:?}"),
    }
}

#[test]
fn every_row_of_the_table() {
    let table = include_str!("../../../fixtures/typed-values.tsv");
    for row in table.lines().skip(1) {
        let [kind, typed, means, note] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row:?} does not have four columns")
        };
        match (means, note) {
            (_, "a fare only") => check("fare", typed, "USD", "0 USD"),
            (_, "travel only") => check("travel", typed, "USD", means),
            (_, "where the budget is in SGD") => check(kind, typed, "SGD", means),
            (_, "ambiguous: say so") => check(kind, typed, "USD", "error ambiguous"),
            (_, "suggest majority") => check(kind, typed, "USD", "error did you mean `majority`"),
            ("35 in the budget currency", _) => check(kind, typed, "PLN", "35 PLN"),
            ("end of the day", _) => check(kind, typed, "USD", "24:00"),
            ("0", _) if kind == "money" => check(kind, typed, "USD", "0 USD"),
            _ => check(kind, typed, "USD", means),
        }
    }
}

#[test]
fn money_of_the_same_kinds() {
    for (typed, home, expected) in [
        ("¥1,500", "CNY", "1500 CNY"),
        ("$35", "EUR", "35 USD"),
        ("$35 SGD", "USD", "35 SGD"),
        ("USD $20", "SGD", "20 USD"),
        ("1.234,56 €", "USD", "1234.56 EUR"),
        ("1\u{a0}250,50 €", "USD", "1250.50 EUR"),
        ("1.234.567 IDR", "USD", "1234567 IDR"),
        ("CHF 1'250.50", "USD", "1250.50 CHF"),
        ("₹1,50,000", "USD", "150000 INR"),
        ("Rs.500", "USD", "500 INR"),
        ("$.50", "USD", "0.50 USD"),
        ("0.500 EUR", "USD", "0.50 EUR"),
        ("1万円", "USD", "10000 JPY"),
        ("1.5k yen", "USD", "1500 JPY"),
        ("€10 to €15", "USD", "15 EUR"),
        ("~€12 (lunch)", "USD", "12 EUR"),
        ("¥1,500 (~$10)", "USD", "1500 JPY"),
        ("approx. 40 zł each", "USD", "40 PLN"),
        ("90 kr", "NOK", "90 NOK"),
        ("90 kr", "USD", "error ambiguous"),
        ("$10 (plus $5 tip)", "USD", "error"),
        ("$10 + $5", "USD", "error two numbers"),
        ("$10-€15", "USD", "error two currencies"),
        ("$10 EUR", "USD", "error two currencies"),
        ("$-5", "USD", "error negative"),
        ("1,2,3", "USD", "error"),
        ("N/A", "USD", "error"),
        ("", "USD", "error"),
        ("99999999999999999999999999999999", "USD", "error too large"),
    ] {
        check("money", typed, home, expected);
    }
}

#[test]
fn seven_currencies_have_three_decimals() {
    for code in ["BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"] {
        for (typed, shown) in [("1.250", "1.250"), ("0.125", "0.125"), ("1.5", "1.500"), ("5", "5")]
        {
            let shown = format!("{shown} {code}");
            check("money", &format!("{typed} {code}"), "USD", &shown);
            let bare = Money::parse(typed, code.parse().unwrap()).unwrap();
            assert_eq!((bare.exactly(), bare.approximate()), (shown, typed.parse().unwrap()));
        }
    }
    for (typed, home, expected) in [
        ("KD 1.250", "USD", "1.250 KWD"),
        ("1.250-2.500 BHD", "USD", "2.500 BHD"),
        ("1,250.500 OMR", "USD", "1250.500 OMR"),
        ("1,250 IQD", "USD", "1250 IQD"),
        ("1.250.000 IQD", "USD", "1250000 IQD"),
        ("2.750 dinars", "JOD", "2.750 JOD"),
        ("2 dinars", "USD", "error ambiguous"),
        ("1.250 EUR", "KWD", "error ambiguous"),
    ] {
        check("money", typed, home, expected);
    }
}

#[test]
fn no_way_of_showing_text_lets_a_control_through() {
    let typed = "a\0\u{1b}\u{9b}\u{202e}\u{2067}\u{ffff}b\u{200f}\u{2028}c 👩\u{200d}🚀";
    let shown = format!("a{}b c 👩\u{200d}🚀", "\u{fffd}".repeat(6));
    for show in [names::inert, names::without_controls, names::markdown_text] {
        assert_eq!(show(typed), shown);
    }
}

#[test]
fn times_durations_and_dates_of_the_same_kinds() {
    for (kind, typed, expected) in [
        ("time", "12 pm", "12:00"),
        ("time", "9:15 p.m.", "21:15"),
        ("time", "０９：３０", "09:30"),
        ("time", "9h30", "09:30"),
        ("time", "0930", "09:30"),
        ("time", "noon", "12:00"),
        ("time", "9.3", "error"),
        ("time", "24:01", "error"),
        ("time", "13 am", "error"),
        ("time", "10:60", "error"),
        ("duration", "1h30", "90"),
        ("duration", "1 hour and 30 minutes", "90"),
        ("duration", "1,5 h", "90"),
        ("duration", "1-2 hours", "120"),
        ("duration", "45 min - 1 hour", "60"),
        ("duration", "01:30:00", "90"),
        ("duration", "PT1H30M", "90"),
        ("duration", "90分", "90"),
        ("duration", "10 min (walk)", "10"),
        ("duration", "N/A", "error"),
        ("duration", "1.5", "error hours or minutes"),
        ("duration", "90.0", "90"),
        ("duration", "-5", "error"),
        ("duration", "09:00-10:30", "error"),
        ("duration", "10 min 20", "error"),
        ("duration", "999999999 h", "error longer"),
        ("seconds", "90", "90"),
        ("seconds", "2m 30s", "150"),
        ("date", "April 17th, 2027", "2027-04-17"),
        ("date", "Sat 17 Apr 2027", "2027-04-17"),
        ("date", "17 August 2027", "2027-08-17"),
        ("date", "17/04/2027", "2027-04-17"),
        ("date", "4/17/2027", "2027-04-17"),
        ("date", "2027年4月17日", "2027-04-17"),
        ("date", "2027-04-17T00:00:00Z", "2027-04-17"),
        ("date", "Monday 17 April 2027", "error is a Saturday"),
        ("date", "2027-02-30", "error calendar"),
        ("date", "17/04/27", "error"),
    ] {
        check(kind, typed, "USD", expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_read_reads_back_the_same(typed in "[0-9.,:' $€¥万kKhmap~()–/-]{0,14}|\\PC{0,8}") {
        for kind in ["money", "time", "duration", "date"] {
            if let Ok(shown) = read(kind, &typed, "USD") {
                prop_assert_eq!(read(kind, &shown, "USD"), Ok(shown));
            }
        }
    }
}

#[test]
fn what_fuzzing_has_found() {
    check("money", "1003333317.000K", "USD", "error too large");
    check("money", "100000000万円", "USD", "error too large");
    check("money", "999999999k", "USD", "999999999000 USD");
}
