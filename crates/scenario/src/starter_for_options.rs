//! Writes a decision to start from, for the user's own spreadsheet of options.

use std::collections::BTreeMap;
use std::path::Path;

use tourmeet_core::names;
use tourmeet_decision::{AttributeKind, Column};
use tourmeet_document::{Problem, Problems, read_table};

use crate::option_sheet::OptionSheet;
use crate::starter::{PEOPLE, quoted};

/// Less is guessed to be better for an attribute with one of these in its name.
const BURDENS: [&str; 16] = [
    "rent", "price", "cost", "fee", "deposit", "tax", "bill", "commute", "distance", "walk",
    "time", "noise", "risk", "mileage", "fuel", "weight",
];
/// Nobody is guessed to care about an attribute with one of these names.
const IDENTIFIERS: [&str; 9] =
    ["id", "no", "nr", "number", "ref", "phone", "zip", "postcode", "floor"];
const TIME_AND_DISTANCE: [&str; 4] = ["min", "h", "km", "m"];
/// The weight of what a person is guessed to care about most, and of the rest.
const WEIGHTS: [f64; 2] = [1.0, 0.3];

/// The text of a decision among the options of the spreadsheet at `path`, and notices about the sheet.
/// `named_as` is the way to that file from the scenario's own folder, or else the sheet's CSV text.
pub fn starter_for_options(
    path: &Path,
    named_as: &str,
) -> Result<(String, Vec<Problem>), Problems> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(['_', '-'], " ");
    let sheet = OptionSheet::read(&read_table(path, None)?.0, &path.display().to_string(), &stem)?;
    let columns: Vec<Column> =
        sheet.columns.iter().map(|column| Column::read(&column.name, &column.cells)).collect();
    let heading = sheet.heading_of_names.to_lowercase();
    let is_telling = heading.contains(char::is_alphabetic)
        && !["name", "title", "option", "address"].contains(&&*heading);
    let issue = if is_telling { &heading } else { stem.strip_suffix('s').unwrap_or(&stem) };
    let weighable: Vec<&Column> = (columns.iter())
        .filter(|column| {
            column.attribute.kind != AttributeKind::Words
                && !IDENTIFIERS.contains(&&*names::squash(&column.attribute.name))
        })
        .collect();
    let mut text = format!(
        "title = {}\nissues = [{{ name = {}, options = {} }}]\n\n# The sheet has {}: {}.\n# These are their attributes:\n",
        quoted(&format!("Choosing among the {stem}")),
        quoted(&names::shorten(issue, 70)),
        toml::Value::from(named_as),
        names::count(sheet.names.len(), "option"),
        names::list(sheet.names.iter().map(|(_, name)| name)),
    );
    columns.iter().for_each(|column| text += &format!("#   {}\n", names::inert(&summary(column))));
    let example = |column: Option<&&Column>| {
        column.and_then(|column| requirement(column)).unwrap_or("{ }".into())
    };
    text += &format!(
        "\n[constraints]\n# No option that fails this can be chosen. You may also write at_least, is and not.\n\
         # require = {}\n\n[settings]\nimprove_agreement = true   # a mediator looks for a choice that is better for all\n\n\
         # Change these people to your own. In `cares`, a positive weight means that more is better, and a\n\
         # negative one that less is. These weights are only guesses. A person's own `require` is a veto.\n",
        example(weighable.iter().find(|column| column.attribute.kind == AttributeKind::Quantity))
    );
    let owners = owners(&weighable);
    let mut people: Vec<&str> = Vec::new();
    for name in weighable
        .iter()
        .filter_map(|column| owners.get(&*column.attribute.name))
        .map(String::as_str)
        .chain(PEOPLE)
    {
        if !people.contains(&name) && (people.len() < PEOPLE.len() || !PEOPLE.contains(&name)) {
            people.push(name);
        }
    }
    for (seat, person) in people.into_iter().enumerate() {
        let owner = |column: &Column| owners.get(&*column.attribute.name).map(String::as_str);
        let theirs: Vec<&Column> = weighable
            .iter()
            .copied()
            .filter(|column| owner(column).is_none_or(|owner| owner == person))
            .collect();
        let main = theirs
            .iter()
            .find(|column| owner(column).is_some())
            .or(theirs.get(seat % theirs.len().max(1)));
        let care = |column: &&Column| {
            let weight =
                WEIGHTS[usize::from(main.is_none_or(|main| main.attribute != column.attribute))];
            format!(
                "{} = {}",
                key(&column.attribute.name),
                if is_burden(column) { -weight } else { weight }
            )
        };
        let cares = theirs.iter().map(care).collect::<Vec<_>>().join(", ");
        text += &format!(
            "\n[[participants]]\nname = {}\nprofile.cares = {{ {cares} }}\n# profile.require = {}\n",
            quoted(person),
            example(main)
        );
    }
    Ok((text, sheet.notices))
}

fn key(name: &str) -> String {
    let joined = name.to_lowercase().replace([' ', '-'], "_");
    if joined.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        joined
    } else {
        quoted(name)
    }
}

fn is_burden(column: &Column) -> bool {
    let attribute = &column.attribute;
    let name = names::plain(&attribute.name);
    let mut words = name.split(|c: char| !c.is_alphabetic());
    let is_money = attribute
        .unit
        .split('/')
        .next()
        .is_some_and(|unit| unit.parse::<tourmeet_core::Currency>().is_ok());
    attribute.kind == AttributeKind::Quantity
        && (is_money
            || TIME_AND_DISTANCE.contains(&&*attribute.unit)
            || words.any(|word| BURDENS.contains(&word.trim_end_matches('s'))))
}

fn sorted_numbers(column: &Column) -> Vec<tourmeet_decision::AttributeValue> {
    let mut values: Vec<_> = column.values.iter().flatten().cloned().collect();
    values.sort_by_key(|value| value.number());
    values
}

/// What was read in a column, so that the user can see whether it was understood.
fn summary(column: &Column) -> String {
    let attribute = &column.attribute;
    let values = sorted_numbers(column);
    let shown = |at: usize| values.get(at).map(|value| attribute.show(value)).unwrap_or_default();
    let has_figures = values
        .iter()
        .filter(|value| attribute.show(value).starts_with(|c: char| !c.is_alphabetic()))
        .count();
    let what = match (attribute.kind, &column.why_not_numbers) {
        (AttributeKind::YesOrNo, _) => "yes or no".into(),
        (AttributeKind::Quantity, _) => {
            format!("from {} to {}", shown(0), shown(values.len().saturating_sub(1)))
        }
        (AttributeKind::Words, Some(why)) if 2 * has_figures > values.len() => {
            format!("words, because {why}")
        }
        (AttributeKind::Words, _) => format!(
            "words, which `cares` weighs as in {{ {} = {{ {} = 0.5 }} }}",
            key(&attribute.name),
            quoted(&names::shorten(&shown(0), 30))
        ),
    };
    let unknown = column.values.len() - values.len();
    let unknown =
        (unknown > 0).then(|| format!("; unknown for {}", names::count(unknown, "option")));
    format!("{}: {what}{}", key(&attribute.name), unknown.unwrap_or_default())
}

/// A requirement that about three quarters of the options meet.
fn requirement(column: &Column) -> Option<String> {
    let values = sorted_numbers(column);
    let (word, at) = if is_burden(column) {
        ("at_most", values.len() * 3 / 4)
    } else {
        ("at_least", values.len() / 4)
    };
    let limit = column.attribute.write(values.get(at)?);
    let condition = match column.attribute.kind {
        AttributeKind::YesOrNo => "true".into(),
        AttributeKind::Quantity | AttributeKind::Words => {
            format!("{{ {word} = {} }}", quoted(&limit))
        }
    };
    Some(format!("{{ {} = {condition} }}", key(&column.attribute.name)))
}

/// The person whom each attribute is about. Those are told by names such as `commute_mum` and
/// `commute_dad`.
fn owners<'a>(columns: &[&'a Column]) -> BTreeMap<&'a str, String> {
    let owner = |column: &&'a Column| {
        let name = column.attribute.name.as_str();
        let words: Vec<&str> =
            name.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 1).collect();
        let is_commute = |word: &str| word.eq_ignore_ascii_case("commute");
        let person = match words[..] {
            [first, person] | [person, first] if is_commute(first) => person,
            _ => return None,
        };
        let mut letters = person.chars();
        Some((name, letters.next()?.to_uppercase().chain(letters).collect()))
    };
    let owners: BTreeMap<&str, String> = columns.iter().filter_map(owner).collect();
    if owners.len() > 1 { owners } else { BTreeMap::new() }
}
