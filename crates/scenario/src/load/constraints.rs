//! Reads a tour's `constraints`, `places` and `travel_times`.

use rust_decimal::Decimal;
use tourmeet_core::{
    Currency, Minutes, Money, Time, Unreadable, names, parse_date, parse_decimal,
    refuse_ambiguous_comma,
};
use tourmeet_document::{Field, KeyReader};
use tourmeet_itinerary::Constraints;

use super::Context;
use super::place_files::{catalogue, travel_times};
use super::trip::{self, NEEDS_A_CATALOGUE};
use super::unchecked::split_constraints;

const LARGEST_RATE: u32 = 10_000_000;
/// A longer window across midnight is more likely "6:00" typed for 6 pm.
const LONGEST_NIGHT: Minutes = Minutes(16 * 60);

pub(super) fn read(top: &KeyReader, context: &Context) -> Constraints {
    let (table, unchecked) = split_constraints(top);
    let mut constraints = Constraints::default();
    constraints.unchecked = unchecked;
    constraints.travel_date = table.get("travel_date").and_then(|date| date.read(parse_date));
    read_window(&table, &mut constraints);
    let budget = table.get("budget");
    let places = top.get("places");
    let budget_in = |home| budget.as_ref()?.read(|typed| Money::parse(typed, home));
    // This is only a guess, so it reports no fault: a bare "1.250" may yet prove to be in dinars.
    let guess = budget.as_ref().and_then(|budget| Money::parse(budget.text()?, Currency::USD).ok());
    let home = guess.map_or(Currency::USD, |budget| budget.currency);
    let catalogue_in = |home| match &places {
        Some(field) => catalogue(field, home, context),
        None => context.stored()?.constraints.places.clone(),
    };
    constraints.places = catalogue_in(home);
    // "100" or "$100" is in the catalogue's currency, unless rates show that it is in another.
    let rates = table.get("exchange_rates");
    constraints.budget =
        budget_in(if rates.is_some() { home } else { constraints.home_currency() });
    // The catalogue's own bare prices follow the currency that is now settled.
    let settled = constraints.home_currency();
    if settled != home && constraints.places.is_some() {
        constraints.places = catalogue_in(settled);
    }
    constraints.travel_times = match top.get("travel_times") {
        Some(field) if places.is_none() && constraints.places.is_none() => {
            field.fault(NEEDS_A_CATALOGUE);
            None
        }
        Some(field) => travel_times(&field, &constraints, context),
        // Stored times name the places of the stored catalogue, and mean nothing for another.
        None => context
            .stored()
            .filter(|_| places.is_none())
            .and_then(|stored| stored.constraints.travel_times.clone()),
    };
    if let Some(field) = table.get("catalogue_only") {
        constraints.catalogue_only = field.flag().unwrap_or_default();
        if constraints.catalogue_only && places.is_none() && constraints.places.is_none() {
            field.fault(NEEDS_A_CATALOGUE);
        }
    }
    trip::read(&table, places.is_some() || constraints.places.is_some(), &mut constraints);
    // A budget or a rate that could not be read has its fault already, and must not be reported as
    // missing too.
    let mut is_read = budget.is_some() == constraints.budget.is_some();
    match rates {
        Some(rates) if budget.is_none() => rates.notice("has no effect without a `budget`"),
        Some(rates) => is_read &= read_rates(&rates, &mut constraints),
        None => {}
    }
    if let Some(places) = places.filter(|_| is_read) {
        check_rates_cover(&places, &constraints);
    }
    constraints
}

/// Checks that every currency in the catalogue has a rate. Without one, no plan with a priced place
/// in it could be valid. If some prices do have one, the others only rule out their own places.
fn check_rates_cover(places: &Field, constraints: &Constraints) {
    let home = constraints.home_currency();
    let listed = constraints.places.iter().flat_map(|catalogue| catalogue.currencies());
    let unrated =
        listed.filter(|from| constraints.convert(Money::new(Decimal::ONE, *from), home).is_none());
    let unrated = names::list(unrated.map(Currency::code));
    let all = constraints.places.as_ref().map_or(&[][..], |catalogue| catalogue.places());
    let amounts = all.iter().flat_map(|place| [place.price, place.fare]).flatten();
    let paid = amounts.filter(|amount| !amount.is_zero());
    let (usable, affected): (Vec<Money>, Vec<Money>) =
        paid.partition(|amount| constraints.convert(*amount, home).is_some());
    let affected = affected.len();
    if affected > 0 && !usable.is_empty() {
        places.notice(format!(
            "has {} in {unrated}, so no plan can use those places; to allow them, give the rate \
             under `constraints.exchange_rates`",
            names::count(affected, "price")
        ));
    } else if affected > 0 {
        places.fault(format!(
            "has prices in {unrated}, but plans are totalled in {home}; give the rate under \
             `constraints.exchange_rates`, or the `budget` in the catalogue's currency"
        ));
    }
}

fn read_window(table: &KeyReader, constraints: &mut Constraints) {
    let start = table.get_any(&["time_window_start", "start"]);
    let end = table.get_any(&["time_window_end", "end"]);
    constraints.time_window_start = start.and_then(|start| start.parse()).map(Time::clock);
    constraints.time_window_end = end.as_ref().and_then(Field::parse);
    let (Some(field), Some(start), Some(end)) =
        (end, constraints.time_window_start, constraints.window_end())
    else {
        return;
    };
    if end.0 > Time::DAY.0 && end.since(start) > LONGEST_NIGHT {
        field.notice(format!("is read as {end} on the next day; for the afternoon, add pm"));
    }
}

/// Reads the exchange rates, and returns whether all of them could be read.
fn read_rates(rates: &Field, constraints: &mut Constraints) -> bool {
    let mut is_read = true;
    for (code, field) in rates.pairs() {
        let currency = code.parse::<Currency>().map_err(|error| field.fault(error)).ok();
        let rate = field.read(|typed| {
            let rate = parse_decimal(refuse_ambiguous_comma(typed)?)?;
            let why = format!("is not above 0 and at most {LARGEST_RATE}");
            let usable = rate > Decimal::ZERO && rate <= LARGEST_RATE.into();
            usable.then_some(rate).ok_or_else(|| Unreadable::new(typed, why))
        });
        let Some((currency, rate)) = currency.zip(rate) else {
            is_read = false;
            continue;
        };
        if constraints.budget.is_some_and(|budget| budget.currency == currency) {
            if rate != Decimal::ONE {
                field.fault("is the budget's own currency; give rates for the other ones");
            }
        } else if constraints.exchange_rates.insert(currency, rate).is_some() {
            field.fault("is given twice; keep one");
        }
    }
    is_read
}
