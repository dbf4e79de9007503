//! Makes a row from named values, which may be OpenStreetMap's tags or a table's cells.

use tourmeet_itinerary::{Column, Header, Headings, Hours, Place, Row};

use crate::osm_kinds::{KIND_KEYS, KINDS, Kind};

pub(crate) const OSM_CREDIT: &str =
    "© OpenStreetMap contributors, ODbL. Stays are those usual for each kind of place.";

/// The columns that are read by their headings, even beside OpenStreetMap's tags. In its data,
/// other headings such as `type` and `note` do not mean what they mean in a spreadsheet.
const PLAIN_COLUMNS: [Column; 11] = [
    Column::Latitude,
    Column::Longitude,
    Column::Coordinates,
    Column::Hours,
    Column::Opens,
    Column::Closes,
    Column::Price,
    Column::Currency,
    Column::Stay,
    Column::Fare,
    Column::Description,
];
const ALIAS_KEYS: [&str; 5] = ["name", "name:en", "int_name", "alt_name", "official_name"];
/// A tag that a place gets if the key's value is `yes`, `only` or `designated`.
const FEATURES: [(&str, &str); 6] = [
    ("diet:vegetarian", "vegetarian"),
    ("diet:vegan", "vegan"),
    ("diet:halal", "halal"),
    ("diet:kosher", "kosher"),
    ("diet:gluten_free", "gluten free"),
    ("wheelchair", "wheelchair"),
];

const SNACKS: [&str; 14] = [
    "juice",
    "smoothie",
    "coffee",
    "cafe",
    "ice_cream",
    "donut",
    "tea",
    "yogurt",
    "cake",
    "dessert",
    "pastry",
    "bakery",
    "chocolate",
    "breakfast",
];

/// Keys with their values.
pub(crate) struct Properties<'a>(pub Vec<(&'a str, &'a str)>);

impl Properties<'_> {
    fn get(&self, key: &str) -> &str {
        self.0.iter().find(|(known, _)| *known == key).map_or("", |(_, value)| value.trim())
    }

    fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        self.get(key).split(';').map(str::trim).filter(|value| !value.is_empty())
    }

    /// Whether these are OpenStreetMap's tags.
    pub(crate) fn are_osm_tags(&self) -> bool {
        let is_osm_key =
            |key: &str| KIND_KEYS.contains(&key) || matches!(key, "@id" | "@lat" | "osm_id");
        self.0.iter().any(|(key, _)| is_osm_key(key))
    }

    /// The first of the kinds of place that these tags name, with its value.
    pub(crate) fn kind(&self) -> Option<(&'static Kind, &str)> {
        let named: Vec<(&str, &str)> =
            KIND_KEYS.iter().flat_map(|key| self.values(key).map(|value| (*key, value))).collect();
        KINDS.iter().find_map(|kind| {
            Some((kind, named.iter().find(|(key, value)| kind.matches(key, value))?.1))
        })
    }

    /// Whether OpenStreetMap says that the public cannot visit it, or that it is a road or a border.
    pub(crate) fn is_no_destination(&self) -> bool {
        let is_line = ["highway", "railway", "waterway", "route", "boundary"]
            .iter()
            .any(|key| !self.get(key).is_empty());
        matches!(self.get("access"), "private" | "no")
            || matches!(self.get("leisure"), "garden") && self.get("garden:type") == "residential"
            || self.get("disused") == "yes"
            || is_line && self.kind().is_none()
    }

    /// Reads them as a table's row, under the headings that their keys are.
    pub(crate) fn plain_row(&self, chosen: &[(Column, String)]) -> Row {
        let keys: Vec<&str> = self.0.iter().map(|(key, _)| *key).collect();
        Header::new(&keys, Headings::All, chosen).row(self.0.iter().map(|(_, value)| *value))
    }

    /// Reads them as OpenStreetMap's tags.
    pub(crate) fn osm_row(&self, chosen: &[(Column, String)]) -> Row {
        let plain = self.plain_row(chosen);
        let mut row = Row::default();
        row.read_hours = Some(Hours::from_osm);
        for column in chosen.iter().map(|(column, _)| *column).chain(PLAIN_COLUMNS) {
            row.add(column, plain.cell(column));
        }
        // Prompts are in English, so a name in another script becomes an alias.
        let name = plain.cell(Column::Name);
        let is_in_latin_script = name.contains(|c: char| c.is_ascii_alphabetic());
        row.add(Column::Name, if is_in_latin_script { name } else { self.get("name:en") });
        row.add(Column::Name, name);
        ALIAS_KEYS
            .iter()
            .flat_map(|key| self.values(key))
            .for_each(|alias| row.add(Column::Aliases, alias));
        self.add_tags(&mut row);
        row.add(Column::Price, self.get("fee"));
        // No fee is charged at the door of a restaurant, but its meals are not free.
        let sells_something = self.kind().is_some_and(|(kind, value)| {
            value == "cafe" || ["meal", "lodging", "nightlife", "sweets"].contains(&kind.tags)
        });
        if row.cell(Column::Price) == "no"
            && (sells_something || !self.get("fee:conditional").is_empty())
        {
            row.remove(Column::Price);
        }
        row.add(Column::Description, self.get("description:en"));
        if !self.get("addr:street").is_empty() {
            row.add(
                Column::Address,
                &format!("{} {}", self.get("addr:street"), self.get("addr:housenumber")),
            );
        }
        row
    }

    /// Whether its cuisine is more than drinks and sweets, if it names one.
    fn serves_meals(&self) -> Option<bool> {
        let is_snack = |food: &str| {
            SNACKS.iter().any(|word| food.split('_').any(|part| part == *word) || food == *word)
        };
        self.values("cuisine").map(|food| !is_snack(food)).reduce(|any, next| any || next)
    }

    fn add_tags(&self, row: &mut Row) {
        let mut add = |tags: &str| row.add(Column::Tags, &tags.replace('_', " "));
        let kind = self.kind();
        match (kind, KIND_KEYS.iter().find(|key| !self.get(key).is_empty())) {
            (Some((_, "fast_food")), _) if self.serves_meals() == Some(false) => add("cafe"),
            (Some((_, "cafe")), _) if self.serves_meals() == Some(true) => add("cafe|meal"),
            (Some((kind, value)), _) => [value, kind.tags].into_iter().for_each(&mut add),
            (None, Some(key)) => {
                add(if self.get(key) == "yes" { key } else { self.get(key) });
                match *key {
                    "shop" => add("shopping"),
                    "historic" => add("history"),
                    "amenity" => add(Place::PRACTICAL),
                    _ if self.get(key) == "information" => add(Place::PRACTICAL),
                    _ => {}
                }
            }
            (None, None) => {}
        }
        ["museum", "cuisine", "tags"].iter().flat_map(|key| self.values(key)).for_each(&mut add);
        let has = |(key, _): &&(&str, &str)| matches!(self.get(key), "yes" | "only" | "designated");
        FEATURES.iter().filter(has).for_each(|(_, tag)| add(tag));
        // Most statues and plaques are in Wikidata, so for them that says little.
        let is_brief = kind.is_some_and(|(kind, _)| kind.stay.is_some_and(|stay| stay <= 10));
        let has_article = !self.get("wikipedia").is_empty() || !self.get("wikidata").is_empty();
        if self.get("tourism") == "attraction" {
            add("attraction");
        }
        if self.get("tourism") == "attraction" || has_article && !is_brief {
            add(Place::NOTABLE);
        }
        if let Some(stay) = kind.and_then(|(kind, _)| kind.stay) {
            row.add(Column::Stay, &format!("{stay} min"));
        }
    }
}
