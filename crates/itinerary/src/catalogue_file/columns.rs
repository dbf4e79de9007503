//! The columns of a list of places, and the headings that people and programs give them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use tourmeet_core::{Currency, named_enum, names};

use super::row::Row;

named_enum! {
    /// What a column of a list of places holds.
    pub enum Column: "a column of a catalogue" {
        /// The place's name.
        Name = "name",
        /// Its other names.
        Aliases = "aliases",
        /// What kind of place it is. This goes before its other tags.
        Kind = "kind",
        /// Its tags.
        Tags = "tags",
        /// Its latitude.
        Latitude = "latitude",
        /// Its longitude.
        Longitude = "longitude",
        /// Both coordinates, as `LAT,LON` or as well-known text.
        Coordinates = "coordinates",
        /// A link to a map, which may have the coordinates in it.
        Link = "link",
        /// Its opening hours.
        Hours = "hours",
        /// The time at which it opens each day.
        Opens = "opens",
        /// The time at which it closes each day.
        Closes = "closes",
        /// The days on which it is closed.
        ClosedDays = "closed_days",
        /// The price of a visit.
        Price = "price",
        /// The currency of the row's bare amounts.
        Currency = "currency",
        /// The usual stay, in which a bare number is minutes.
        Stay = "stay",
        /// The usual stay or the shortest, in hours.
        StayHours = "stay_hours",
        /// The longest stay, in hours.
        MostStayHours = "most_stay_hours",
        /// The fare for getting there.
        Fare = "fare",
        /// Its description.
        Description = "description",
        /// Its address, which tells it from another place of the same name.
        Address = "address",
        /// A remark that has no bearing on a meeting.
        Note = "note",
    }
}

/// The headings that the first release read.
const ORIGINAL: &[(Column, &str)] = &[
    (Column::Name, "name place"),
    (Column::Aliases, "aliases alias"),
    (Column::Tags, "tags"),
    (Column::Latitude, "latitude lat"),
    (Column::Longitude, "longitude lon lng long"),
    (Column::Hours, "hours opening_hours opening_times"),
    (Column::Price, "price cost entry_fee admission"),
    (Column::Currency, "currency"),
    (Column::Stay, "stay stay_duration usual_stay duration"),
    (Column::Fare, "fare"),
    (Column::Description, "description"),
];

/// Further headings. If a file has two for one column, the one that comes first here is read.
const FURTHER: &[(Column, &str)] = &[
    (
        Column::Name,
        "title place_name poi_name attraction_name restaurant_name hotel_name venue_name site_name location_name business_name nom nombre nome naam 名称 名前",
    ),
    (Column::Aliases, "alt alt_name name_en english_name other_names"),
    (
        Column::Kind,
        "kind type category categories attraction_type poi_type place_type tourism amenity",
    ),
    (Column::Tags, "tag keywords labels popularity_tags cuisine"),
    (Column::Latitude, "y latitud breitengrad"),
    (Column::Longitude, "x longitud längengrad"),
    (Column::Coordinates, "coordinates coords wkt geometry lat_lon lat_lng lat_long gps"),
    (Column::Link, "google_maps_url map_link url link location"),
    (
        Column::Hours,
        "open_hours business_hours hours_of_operation visiting_hours timings horaires horario öffnungszeiten",
    ),
    (Column::Opens, "opens opening_time open_time opens_at open"),
    (Column::Closes, "closes closing_time close_time closes_at close"),
    (Column::ClosedDays, "closed_days closing_days closing_dates closed_on"),
    (
        Column::Price,
        "adult_price ticket_price price_per_person cost_per_person entrance_fee admission_fee admission_price entry_price prices ticket charge fee prix precio preis",
    ),
    (
        Column::Stay,
        "visit_duration time_needed stay_minutes visit_minutes duration_minutes duration_min",
    ),
    (Column::StayHours, "stay_hours visit_hours duration_hours min_visit_hours"),
    (Column::MostStayHours, "most_stay_hours max_visit_hours"),
    (Column::Description, "desc summary about details content"),
    (Column::Address, "address addr_street street street_address full_address formatted_address"),
    (Column::Note, "note notes comment comments"),
];

/// Words that head a column of names only if it is the first, since they are also kinds of place.
const FIRST_HEADINGS: [&str; 5] = ["attraction", "sight", "venue", "restaurant", "hotel"];

/// Headings that show what kind of place the whole list is of.
const TELLING_HEADINGS: &[(&str, &str)] = &[
    ("restaurant_name restaurant", "restaurant|meal"),
    ("hotel_name hotel hotel_star hotel_stars", "hotel|lodging"),
];

/// Which headings to read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Headings {
    /// Only those that the first release read. Meetings that it stored are found by this reading.
    Original,
    /// All that are known.
    All,
}

/// The column that a heading names, and its rank among that column's headings. All the original
/// headings have rank 0.
fn look_up(heading: &str, headings: Headings) -> Option<(Column, usize)> {
    static RANKED: LazyLock<BTreeMap<String, (Column, usize)>> = LazyLock::new(|| {
        let original =
            ORIGINAL.iter().flat_map(|(column, all)| all.split(' ').map(|one| (one, (*column, 0))));
        let further = FURTHER.iter().flat_map(|(column, all)| {
            all.split(' ').zip(1..).map(|(one, rank)| (one, (*column, rank)))
        });
        original.chain(further).map(|(heading, found)| (names::squash(heading), found)).collect()
    });
    let found = RANKED.get(&names::squash(heading)).copied();
    found.filter(|(_, rank)| headings == Headings::All || *rank == 0)
}

/// The currency in a heading such as "Price (EUR)".
fn currency_of_price(heading: &str) -> Option<Currency> {
    let (start, end) = heading.trim_end_matches([')', ']']).rsplit_once([' ', '_', '(', '['])?;
    let (column, _) = look_up(start.trim_end().trim_end_matches(" in"), Headings::All)?;
    end.parse().ok().filter(|_| column == Column::Price)
}

/// The class of people in a heading such as "child_price".
fn price_class(heading: &str) -> Option<String> {
    let class = names::squash(heading).strip_suffix("price")?.to_owned();
    // A heading with hardly more than "price" in it is a misspelling of that.
    (class.len() > 2).then_some(class)
}

/// What each cell of a file's rows is.
#[derive(Debug, Default)]
pub struct Header {
    /// For each cell, its column, or none if it is not read.
    columns: Vec<Option<Column>>,
    /// The positions of the headings that repeat an earlier one in its original spelling.
    pub(super) repeated: Vec<usize>,
    /// The positions of the headings that are not known.
    pub(super) unknown: Vec<usize>,
    /// Whether a heading that the first release ignored adds to what is known of a place.
    pub(super) reads_more_than_original: bool,
    /// The position and the class of each heading such as `child_price`.
    price_classes: Vec<(usize, String)>,
    currency: Option<Currency>,
    kind: Option<&'static str>,
}

impl Header {
    /// `chosen` names the heading of any column that the user has picked.
    pub fn new(cells: &[&str], headings: Headings, chosen: &[(Column, String)]) -> Self {
        let reads_all = headings == Headings::All;
        let mut header = Self { columns: vec![None; cells.len()], ..Self::default() };
        let mut ranked = Vec::new();
        for (position, cell) in cells.iter().enumerate() {
            let squashed = names::squash(cell);
            let picked = chosen.iter().find(|(_, heading)| names::squash(heading) == squashed);
            let currency =
                currency_of_price(cell).filter(|_| reads_all && look_up(cell, headings).is_none());
            let is_first_name = reads_all && position == 0 && FIRST_HEADINGS.contains(&&*squashed);
            let found = look_up(cell, headings)
                .or(currency.map(|_| (Column::Price, 1)))
                .or(is_first_name.then_some((Column::Name, 1)));
            match (picked, found) {
                (Some((column, _)), _) => ranked.push((0, position, *column)),
                (None, Some((column, rank))) => ranked.push((1 + rank, position, column)),
                (None, None) if cell.is_empty() => {}
                (None, None) => match price_class(cell).filter(|_| reads_all) {
                    Some(class) => header.price_classes.push((position, class)),
                    None => header.unknown.push(position),
                },
            }
            let tells =
                |(all, _): &&(&str, &str)| all.split(' ').any(|one| names::squash(one) == squashed);
            let telling = TELLING_HEADINGS
                .iter()
                .find(tells)
                .filter(|_| reads_all && (position == 0 || !FIRST_HEADINGS.contains(&&*squashed)));
            header.kind = header.kind.or(telling.map(|(_, tags)| *tags));
            header.currency = header.currency.or(currency);
        }
        // With no ordinary price, such a heading is more likely the user's own word for that.
        if !ranked.iter().any(|(_, _, column)| *column == Column::Price) {
            header.unknown.extend(header.price_classes.drain(..).map(|(position, _)| position));
            header.unknown.sort_unstable();
        }
        ranked.sort_unstable();
        for (rank, position, column) in ranked {
            let is_list =
                matches!(column, Column::Aliases | Column::Kind | Column::Tags | Column::Note);
            if !header.has(column) || (is_list && rank > 1) {
                header.columns[position] = Some(column);
                header.reads_more_than_original |=
                    rank > 1 && !matches!(column, Column::Note | Column::Address);
            } else if rank == 1 {
                header.repeated.push(position);
            }
        }
        header.reads_more_than_original |= header.kind.is_some();
        header
    }

    /// Whether some cell holds this column.
    pub fn has(&self, column: Column) -> bool {
        self.columns.contains(&Some(column))
    }

    /// How many of its headings are read.
    pub fn known_count(&self) -> usize {
        self.columns.iter().flatten().count()
    }

    /// Whether the cell at this position is read.
    pub fn reads(&self, position: usize) -> bool {
        self.columns.get(position).is_some_and(Option::is_some)
            || self.price_classes.iter().any(|(at, _)| *at == position)
    }

    /// Sorts a row's cells into their columns.
    pub fn row<'a>(&self, cells: impl IntoIterator<Item = &'a str>) -> Row {
        let mut row = Row::default();
        row.add(Column::Kind, self.kind.unwrap_or_default());
        for (position, (column, cell)) in self.columns.iter().zip(cells).enumerate() {
            let class = self.price_classes.iter().find(|(at, _)| *at == position);
            row.class_prices
                .extend(class.map(|(_, class)| (class.clone(), cell.trim().to_owned())));
            column.iter().for_each(|column| row.add(*column, cell));
        }
        row.add(Column::Currency, self.currency.map_or("", Currency::code));
        row
    }
}

/// The usual headings of the original columns, for suggesting one in place of a misspelling.
pub(super) fn usual_headings() -> impl Iterator<Item = Column> {
    ORIGINAL.iter().map(|(column, _)| *column)
}
