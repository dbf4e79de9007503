//! No text may cause a panic, and what is read must read the same once it is written out.
#![no_main]

use std::sync::LazyLock;

use tourmeet_agents::{Brief, Prompts, Writer};
use tourmeet_core::chat::{Completion, Finish};
use tourmeet_core::{
    Currency, Minutes, Money, Persona, Time, parse_date, parse_decimal, parse_seconds,
};
use tourmeet_itinerary::Hours;

static PARSER: LazyLock<fn(&str)> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("money") => money,
    Ok("time") => time,
    Ok("hours") => hours,
    _ => reply,
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(&String::from_utf8_lossy(bytes)));

fn money(text: &str) {
    drop((parse_decimal(text), Money::parse_fare(text, Currency::USD)));
    if let Ok(money) = Money::parse(text, Currency::USD) {
        assert!(!money.amount.is_sign_negative() || money.is_zero(), "{money}");
        assert_eq!(Money::parse(&money.exactly(), Currency::USD), Ok(money));
    }
}

fn time(text: &str) {
    drop((parse_seconds(text), Minutes::parse_travel(text)));
    if let Ok(time) = text.parse::<Time>() {
        assert_eq!(time.clock().to_string().parse(), Ok(time.clock()));
    }
    if let Ok(minutes) = text.parse::<Minutes>() {
        assert_eq!(minutes.to_string().parse(), Ok(minutes));
    }
    if let Ok(date) = parse_date(text) {
        assert_eq!(parse_date(&date.to_string()), Ok(date));
    }
}

fn hours(text: &str) {
    let Ok(hours) = text.parse::<Hours>() else { return };
    for date in [None, parse_date("2027-04-17").ok(), parse_date("2027-04-19").ok()] {
        assert!(hours.spans(date).iter().all(|(opens, closes)| opens < closes), "{hours:?}");
        assert!(!hours.describe(date).is_empty());
    }
}

/// Every task finds its JSON as the scenario writer does.
fn reply(text: &str) {
    static WRITER: LazyLock<Writer> = LazyLock::new(|| Writer {
        prompts: Prompts::new(&Default::default()).expect("the bundled templates"),
        settings: Default::default(),
        narrowed: true,
    });
    let completion = Completion::new(text.into(), String::new(), Finish::Complete);
    let brief =
        Brief::Profile { person: &Persona::default(), names: &["art".into(), "food".into()] };
    if let Ok(profile) = WRITER.read(&brief, &completion) {
        assert!(text.contains('{') && profile["economy"].as_f64().is_some_and(|n| n <= 1.0));
    }
}
