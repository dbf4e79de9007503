//! A number with its unit, as people type one in a cell.

use rust_decimal::Decimal;
use tourmeet_core::{BadAmount, Currency, Minutes, names, parse_grouped};

/// Each has the spellings of a unit, of which the first is the standard one. Then come what it measures,
/// and its size beside the other units of that.
const UNITS: [(&str, &str, u32); 16] = [
    ("min|mins|minute|minutes|minuten|'|分", "time", 1),
    ("h|hr|hrs|hour|hours|std|時間", "time", 60),
    ("days|day", "time", 1_440),
    ("weeks|week", "time", 10_080),
    ("m|metres|meters", "distance", 1_000),
    ("km|kilometres|kilometers", "distance", 1_000_000),
    ("miles|mile|mi", "distance", 1_609_344),
    ("months|month", "time by the calendar", 1),
    ("years|year|yrs|yr", "time by the calendar", 12),
    ("g|grams", "mass", 1),
    ("kg|kilos", "mass", 1_000),
    ("GB|gb", "data", 1),
    ("TB|tb", "data", 1_000),
    ("m²|m2|sqm|sq m|qm|m^2|square metres|square meters", "area", 1),
    ("sq ft|sqft|ft2|square feet", "area in feet", 1),
    ("%|percent", "share", 1),
];
/// The spellings of what a price is for. The first of each is the standard one.
const PERIODS: [&str; 5] = [
    "/month|/mo|/mth|/m|per month|a month|monthly|pcm|p.m|pm|/monat|/mois|/mes",
    "/week|/wk|per week|a week|weekly|pw",
    "/year|/yr|per year|a year|yearly|p.a",
    "/night|per night|a night",
    "/day|per day|a day",
];
const ROUGHLY: [&str; 7] = ["approx.", "approx", "about", "around", "ca.", "~", "≈"];
const LONGEST_UNIT: usize = 16;

/// What is known of the marks in a number such as `1.250` or `1,250`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DecimalMark {
    /// A point marks decimals, as it does in a scenario file.
    Point,
    /// The sheet has decimal commas, so a point groups thousands.
    Comma,
    /// Nothing shows which it is.
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Unit {
    /// Its standard spelling, or the typed one if it is not known here. It is empty for a bare number.
    pub name: String,
    /// What a price is for, such as "/month".
    pub period: &'static str,
}

#[derive(Debug, Clone)]
pub(crate) struct Quantity {
    pub amount: Decimal,
    pub unit: Unit,
}

fn first_spelling(spellings: &'static str) -> &'static str {
    spellings.split('|').next().unwrap_or_default()
}

impl Unit {
    /// Reads the text beside a number, or returns none if that is no unit.
    pub(crate) fn read(typed: &str) -> Option<Self> {
        let plain = names::one_line(&names::plain(typed)).replace("/ ", "/").replace(" /", "/");
        let plain = plain.trim_end_matches('.');
        let with_period = |spellings: &'static str| {
            let rest = spellings.split('|').find_map(|spelling| plain.strip_suffix(spelling))?;
            let rest = rest.trim();
            (rest.is_empty() || rest.parse::<Currency>().is_ok())
                .then(|| (rest, first_spelling(spellings)))
        };
        let (plain, period) = PERIODS.into_iter().find_map(with_period).unwrap_or((plain, ""));
        let listed =
            UNITS.iter().find(|(spellings, ..)| spellings.split('|').any(|one| one == plain));
        let is_word = plain.starts_with(|c: char| c.is_alphabetic() || "°★/".contains(c))
            && plain.chars().count() <= LONGEST_UNIT
            && (plain.contains('/') || !plain.contains(|c: char| c.is_ascii_digit()));
        let name = match (listed, plain.parse::<Currency>()) {
            _ if plain.is_empty() => String::new(),
            (Some((spellings, ..)), _) => first_spelling(spellings).into(),
            (None, Ok(currency)) => currency.to_string(),
            (None, Err(_)) => is_word.then(|| names::one_line(typed))?,
        };
        Some(Self { name, period })
    }

    pub(crate) fn is_money(&self) -> bool {
        self.name.parse::<Currency>().is_ok() && self.measure().is_none()
    }

    /// Whether this is a currency or one of the units that are listed here.
    pub(crate) fn is_known(&self) -> bool {
        self.is_money() || self.measure().is_some()
    }

    /// Whether a smaller unit of the same measure is listed.
    pub(crate) fn has_smaller(&self) -> bool {
        let is_smaller = |(ours, own_size)| {
            UNITS.iter().any(|(_, measure, size)| *measure == ours && *size < own_size)
        };
        self.measure().is_some_and(is_smaller)
    }

    /// What it measures, and its size beside the other units of that.
    pub(crate) fn measure(&self) -> Option<(&'static str, u32)> {
        let listed = UNITS.iter().find(|(spellings, ..)| first_spelling(spellings) == self.name);
        listed.map(|(_, measure, size)| (*measure, *size))
    }
}

impl Quantity {
    /// The error says why `typed` is no quantity, in words that follow it.
    pub(crate) fn read(typed: &str, mark: DecimalMark) -> Result<Self, String> {
        let text = without_asides(typed);
        let not_a_number = || "is not a number".to_owned();
        let start = text.find(|c: char| c.is_ascii_digit()).ok_or_else(not_a_number)?;
        let start = start - usize::from(text[..start] == *"." || text[..start] == *"-.");
        let end = start + digits_length(&text[start..]);
        let sign = text[..start].replace(['-', '−', '+'], "");
        let after = text[end..].trim_start_matches(",-").trim_start_matches(".-").trim();
        let without = |letters: [char; 2]| {
            after.strip_prefix(letters).filter(|rest| !rest.starts_with(char::is_alphabetic))
        };
        let (after, factor) = match (without(['k', 'K']), without(['m', 'M'])) {
            (Some(rest), _) => (rest, 1_000),
            // Without a currency before it, "2m" is metres or minutes.
            (_, Some(rest)) if !sign.trim().is_empty() => (rest, 1_000_000),
            _ => (after, 1),
        };
        // In "$35 CAD", the later name says which dollar is meant.
        let unit = Unit::read(after).and_then(|unit| match Unit::read(&sign)? {
            before if before.name.is_empty() || (before.is_money() && unit.is_money()) => {
                Some(unit)
            }
            before => (before.is_money() && unit.name.is_empty())
                .then_some(Unit { name: before.name, ..unit }),
        });
        let Some(unit) = unit else {
            return Self::read_hours_and_minutes(text).ok_or_else(not_a_number);
        };
        let mut amount = read_digits(&text[start..end], mark, unit.is_money())?;
        amount *= Decimal::from(factor);
        amount.set_sign_negative(text[..start].contains(['-', '−']) && !amount.is_zero());
        Ok(Self { amount: amount.normalize(), unit })
    }

    /// Reads "1 h 15 min", "1:15" or "1:15:30". A range has no one value, so it is not read.
    fn read_hours_and_minutes(text: &str) -> Option<Self> {
        let is_range = names::plain(text).contains(['-', '~']) || text.contains(" to ");
        let with_seconds = text.rsplit_once(':').filter(|(rest, _)| rest.contains(':'));
        let (text, seconds) = with_seconds.unwrap_or((text, "0"));
        let Minutes(minutes) = text.parse().ok().filter(|_| !is_range)?;
        let part = Decimal::from(seconds.parse::<u8>().ok()?) / Decimal::from(60);
        Some(Self { amount: Decimal::from(minutes) + part.round_dp(2), unit: Unit::read("min")? })
    }
}

/// A cell without a word for "roughly", and without a closing remark that has no figure in it.
fn without_asides(typed: &str) -> &str {
    let text = typed.trim().trim_end_matches('*');
    let text = match text.strip_suffix(')').and_then(|text| text.rsplit_once('(')) {
        Some((value, remark)) if !remark.contains(|c: char| c.is_ascii_digit()) => value,
        Some(_) | None => text,
    };
    let without = |word: &&str| {
        let has_it = text.get(..word.len())?.eq_ignore_ascii_case(word);
        has_it.then(|| &text[word.len()..])
    };
    ROUGHLY.iter().find_map(without).unwrap_or(text).trim()
}

/// The length of the digits at the start of `text`, with the marks between them.
fn digits_length(text: &str) -> usize {
    let digits_at = |at: usize| text.bytes().skip(at).take_while(u8::is_ascii_digit).count();
    let mut length = digits_at(0);
    loop {
        let mark = text[length..].chars().next().unwrap_or('x');
        let following = digits_at(length + mark.len_utf8());
        let continues = (".,".contains(mark) && following > 0) || (is_gap(mark) && following == 3);
        if !continues {
            return length;
        }
        length += mark.len_utf8() + following;
    }
}

/// Whether a character can only group thousands.
fn is_gap(mark: char) -> bool {
    mark.is_whitespace() || "'’".contains(mark)
}

fn read_digits(digits: &str, mark: DecimalMark, is_money: bool) -> Result<Decimal, String> {
    let digits = &digits.replace(is_gap, " ");
    let ambiguous = |mark: &str, name: &str| {
        let whole = digits.replace(mark, "");
        format!(
            "is ambiguous, since the {name} may mark thousands or decimals (write {whole} or {digits}0)"
        )
    };
    let is_ambiguous = |digits: &str| parse_grouped(digits) == Err(BadAmount::Ambiguous);
    match (parse_grouped(digits), mark) {
        (Ok(_), DecimalMark::Comma) if is_ambiguous(&digits.replace(',', ".")) => {
            Err(ambiguous(",", "comma"))
        }
        (Ok(number), _) => Ok(number),
        (Err(BadAmount::Ambiguous), DecimalMark::Comma) => {
            read_digits(&digits.replace('.', ""), mark, is_money)
        }
        (Err(BadAmount::Ambiguous), DecimalMark::Point) if !is_money => {
            read_digits(&format!("{digits}0"), mark, is_money)
        }
        (Err(BadAmount::Ambiguous), _) => Err(ambiguous(".", "point")),
        (Err(BadAmount::TooLarge), _) => Err("has over 12 digits".into()),
        (Err(BadAmount::Malformed), _) => Err("is not a number".into()),
    }
}

/// The mark that `typed` plainly uses for decimals, if it is a number that has one.
pub fn decimal_mark_in(typed: &str) -> Option<DecimalMark> {
    let amount = Quantity::read(typed, DecimalMark::Unknown).ok()?.amount;
    let start = typed.find(|c: char| c.is_ascii_digit())?;
    let digits = &typed[start..start + digits_length(&typed[start..])];
    let at = digits.rfind(['.', ','])?;
    let is_decimal = digits.len() - at != 4 || !amount.is_integer();
    is_decimal.then(|| {
        if digits[at..].starts_with(',') { DecimalMark::Comma } else { DecimalMark::Point }
    })
}

/// Splits a heading such as "Rent (EUR)" or "size m²" into a name and a unit, which may be empty.
pub fn split_heading(heading: &str) -> (&str, &str) {
    let heading = heading.trim().trim_end_matches([':', '?']).trim();
    let is_known = |unit: &str| {
        Unit::read(split_factor(unit).0)
            .is_some_and(|unit| unit.is_known() || !unit.period.is_empty())
    };
    let in_brackets =
        heading.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
    // Other words in brackets, as in "commute (Mum)", are a part of the name.
    let in_brackets = in_brackets.filter(|(_, unit)| is_known(unit.trim_start_matches("in ")));
    let is_sign = |unit: &str| !unit.is_ascii() || unit.starts_with(['$', '%']);
    let after_a_space =
        heading.rsplit_once(' ').filter(|(_, unit)| is_sign(unit) && is_known(unit));
    let split = in_brackets.or(after_a_space).filter(|(name, _)| !name.trim().is_empty());
    split.map_or((heading, ""), |(name, unit)| (name.trim(), unit.trim_start_matches("in ").trim()))
}

/// Splits a heading's unit such as "£k" or "€ 000" into the currency and the factor.
pub(crate) fn split_factor(unit: &str) -> (&str, u32) {
    let factors = [
        ("k", 1_000),
        ("K", 1_000),
        ("000s", 1_000),
        ("000", 1_000),
        ("m", 1_000_000),
        ("M", 1_000_000),
    ];
    let split = |(mark, factor): (&str, u32)| {
        let rest = unit.strip_suffix(mark).or_else(|| unit.strip_prefix(mark))?;
        let rest = rest.trim_matches([' ', '\'']);
        (!Unit::read(unit).is_some_and(|whole| whole.is_known()) && Unit::read(rest)?.is_money())
            .then_some((rest, factor))
    };
    factors.into_iter().find_map(split).unwrap_or((unit, 1))
}

/// The unit that ends a name such as `rent_eur` or "commute in minutes". It stays a part of that name.
pub(crate) fn unit_in_name(name: &str) -> Option<Unit> {
    Unit::read(name.rsplit_once([' ', '_'])?.1).filter(|unit| {
        unit.measure().is_some() || ["EUR", "USD", "GBP", "CHF", "JPY"].contains(&&*unit.name)
    })
}
