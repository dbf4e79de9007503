//! Reads the listings of a Wikivoyage page.

use tourmeet_core::names;
use tourmeet_itinerary::{Column, Hours, Point, Row};

use super::Fault;
use super::wiki_markup::{Part, Template, parts, without_comments};
use crate::kind_words::singular;
use crate::source::Source;

const WIKIVOYAGE_CREDIT: &str = "From Wikivoyage, by its contributors, CC BY-SA 4.0.";

/// The tags for each type of listing, which is also the name of the section that it belongs in.
const TYPES: [(&str, &str); 7] = [
    ("see", "sight"),
    ("do", "activity"),
    ("buy", "shop|shopping"),
    ("eat", "restaurant|meal"),
    ("drink", "bar|nightlife"),
    ("sleep", "hotel|lodging"),
    ("go", "transport|practical"),
];
/// The sections in which every listing is for getting something done.
const PRACTICAL_SECTIONS: [&str; 10] = [
    "understand",
    "talk",
    "get in",
    "get around",
    "learn",
    "work",
    "connect",
    "stay safe",
    "stay healthy",
    "cope",
];
const COLUMNS: [(Column, &str); 8] = [
    (Column::Name, "name"),
    (Column::Aliases, "alt"),
    (Column::Address, "address"),
    (Column::Latitude, "lat"),
    (Column::Longitude, "long"),
    (Column::Hours, "hours"),
    (Column::Price, "price"),
    (Column::Description, "content"),
];

pub(crate) fn read(text: &str) -> Result<Source, Fault> {
    let text = without_comments(text);
    let mut source = Source::default();
    source.credit(WIKIVOYAGE_CREDIT);
    let mut section = String::new();
    let mut subsection = String::new();
    let mut unclosed = 0;
    for part in parts(&text)? {
        match part {
            Part::Heading { level: 2, title } => (section, subsection) = (title, String::new()),
            Part::Heading { level: 3, title } => subsection = title,
            Part::Heading { .. } => {}
            Part::Unclosed(name) => unclosed += usize::from(is_listing(&name)),
            Part::Template(template) if template.name() == "geo" => {
                source.centre = format!("{},{}", template.unnamed(1), template.unnamed(2))
                    .parse::<Point>()
                    .ok();
            }
            Part::Template(template) if is_listing(&template.name()) && section != "go next" => {
                if let Some(row) = listing(&template, &section, &subsection) {
                    source.add_row(row)?;
                }
            }
            Part::Template(_) => {}
        }
    }
    if unclosed > 0 {
        let count = names::count(unclosed, "listing");
        source.notices.push(format!("has {count} with no closing }}}}, which cannot be read"));
    }
    Ok(source)
}

/// Reads a page that comes without its districts' pages.
pub(super) fn read_alone(text: &str) -> Result<Source, Fault> {
    let mut source = read(text)?;
    if !districts(text).is_empty() {
        let notice = "has districts, whose own pages list most of its sights; import those too, or use `tourmeet places fetch`";
        source.notices.push(notice.into());
    }
    Ok(source)
}

fn is_listing(name: &str) -> bool {
    matches!(name, "listing" | "marker" | "vcard") || TYPES.iter().any(|(known, _)| *known == name)
}

fn listing(template: &Template, section: &str, subsection: &str) -> Option<Row> {
    let stated = template.text("type").to_lowercase();
    let tags_of =
        |name: &str| TYPES.iter().find(|(known, _)| *known == name).map(|(_, tags)| *tags);
    let own = tags_of(&template.name()).or(tags_of(&stated));
    let by_section = section.split(' ').next().and_then(tags_of);
    // Markers also pin districts and nearby towns to the map.
    if template.name() == "marker"
        && (own.or(by_section).is_none() || matches!(&*stated, "city" | "vicinity"))
    {
        return None;
    }
    let mut row = Row::default();
    row.read_hours = Some(Hours::from_guidebook);
    COLUMNS.iter().for_each(|(column, key)| row.add(*column, &template.text(key)));
    let is_practical = PRACTICAL_SECTIONS.contains(&section);
    match own.or(by_section) {
        Some("bar|nightlife")
            if ["coffee", "caf", "tea"].iter().any(|word| subsection.contains(word)) =>
        {
            row.add(Column::Tags, "cafe");
        }
        Some(tags) => row.add(Column::Tags, tags),
        None if is_practical => row.add(Column::Tags, "practical"),
        None => {}
    }
    if subsection.len() <= 30 && !is_practical {
        subsection.split(" and ").for_each(|topic| row.add(Column::Tags, singular(topic)));
    }
    row.add(Column::Tags, if is_practical { "" } else { "notable" });
    Some(row)
}

/// The titles of the pages that a city's list of districts links to.
pub(crate) fn districts(text: &str) -> Vec<String> {
    let text = without_comments(text);
    let mut titles = Vec::new();
    let mut is_city = false;
    for part in parts(&text).unwrap_or_default() {
        let Part::Template(template) = part else { continue };
        is_city |=
            ["outlinecity", "usablecity", "guidecity", "starcity"].contains(&&*template.name());
        let names = template
            .parameters()
            .filter(|(key, _)| key.starts_with("region") && key.ends_with("name"));
        let links =
            names.filter_map(|(_, name)| name.split_once("[[")?.1.split(['|', ']', '#']).next());
        titles.extend(
            links.map(|title| title.trim().replace('_', " ")).filter(|title| !title.is_empty()),
        );
    }
    // The same list on a country's page names its regions.
    if is_city { titles } else { Vec::new() }
}
