//! One small file in each format.

use std::io::{Cursor, Write};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tourmeet_places::{Column, ImportOptions};

use crate::{import, import_with, names, shown, strictly};

const KML: &str = r#"<?xml version="1.0"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>Trip</name>
<Folder><name>Restaurants</name><Placemark><name>Salt &amp; Oar</name>
  <description><![CDATA[Fish.<br>Book <b>ahead</b>]]></description>
  <ExtendedData><Data name="Price"><value>25</value></Data></ExtendedData>
  <Point><coordinates> 24.95,60.16,0 </coordinates></Point></Placemark></Folder>
<Folder><name>Untitled layer</name><Placemark><name>Green</name><Polygon><outerBoundaryIs><LinearRing>
  <coordinates>24,60 24.2,60 24.2,60.2 24,60</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark></Folder>
</Document></kml>"#;

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).expect("a name");
        archive.write_all(text.as_bytes()).expect("memory");
    }
    archive.finish().expect("memory").into_inner()
}

fn import_bytes(name: &str, bytes: &[u8]) -> Result<tourmeet_places::Imported, String> {
    import_with(ImportOptions::default(), &[(name, bytes)])
}

#[test]
fn an_extract_gives_nodes_ways_and_relations_their_positions() {
    insta::assert_snapshot!(shown(
        &import_bytes("town.osm.pbf", include_bytes!("town.osm.pbf")).unwrap()
    ));
}

#[test]
fn a_workbook_gives_each_sheet_of_places() {
    insta::assert_snapshot!(shown(
        &import_bytes("trip.xlsx", include_bytes!("trip.xlsx")).unwrap()
    ));
}

#[test]
fn overpass_json_and_csv_and_geojson_give_the_same_places() {
    let tags = r#"{"name": "Kiln", "tourism": "museum", "opening_hours": "Tu-Su 10:00-18:00; PH off", "fee": "no"}"#;
    let json = import(
        "a.json",
        &format!(
            r#"{{"elements": [{{"type": "way", "id": 1, "nodes": [2, 3], "tags": {tags}}},
        {{"type": "node", "id": 2, "lat": 60.0, "lon": 24.0}}, {{"type": "node", "id": 3, "lat": 60.2, "lon": 24.2}}]}}"#
        ),
    );
    let geojson = import(
        "a.geojson",
        &format!(
            r#"{{"features": [{{"properties": {tags}, "geometry": {{"type": "Point", "coordinates": [24.1, 60.1]}}}}]}}"#
        ),
    );
    let csv = import(
        "a.csv",
        "@lat\t@lon\tname\ttourism\topening_hours\tfee\n60.1\t24.1\tKiln\tmuseum\tTu-Su 10:00-18:00; PH off\tno",
    );
    assert_eq!([&geojson.csv, &csv.csv], [&json.csv; 2]);
    insta::assert_snapshot!(shown(&json));
}

#[test]
fn kml_gives_layers_as_kinds_and_kmz_is_the_same() {
    let kml = import("map.kml", KML);
    let kmz = import_bytes("map.kmz", &zipped(&[("doc.kml", KML)])).unwrap();
    assert_eq!(strictly(&kmz.csv).places(), strictly(&kml.csv).places());
    insta::assert_snapshot!(shown(&kml));
}

#[test]
fn takeout_gives_a_position_only_where_it_has_one() {
    let list = "Title,Note,URL,Tags,Comment\n,,,,\nOld Mill,Go early,https://maps.example/place/Old+Mill/data=!4m2,,\n\
                Pin,,\"https://maps.example/search/48.85,2.35\",,";
    let saved = r#"{"features": [{"geometry": {"type": "Point", "coordinates": [0, 0]},
        "properties": {"location": {"name": "Pier", "address": "1 Quay"}}}]}"#;
    let files = [("Want to go.csv", list.as_bytes()), ("Saved Places.json", saved.as_bytes())];
    insta::assert_snapshot!(shown(&import_with(ImportOptions::default(), &files).unwrap()));
}

#[test]
fn wikitext_gives_its_listings_without_their_markup() {
    let page = "{{geo|35.68|139.76}}\n==Get in==\n{{listing|name=Ferry Pier}}\n==See==\n===Museums===\n\
        * {{see\n| name=''Clay'' [[Pottery|Hall]] | alt=Kiln | lat=35.7 | long=139.7\n| hours=W–M 10:00–18:00 | price={{JPY|600}}\n\
        | content=Pots<ref>A book</ref> &amp; [https://example.org tiles]. {{dead link}}<!-- | price=1 -->\n}}\n\
        ==Eat==\n{{eat|name=Noodle Bar|hours=whenever the cook wakes|price=c. ¥900}}\n{{eat|name=Never Closed\n\
        ==Go next==\n{{listing|name=Next Town}}";
    insta::assert_snapshot!(shown(&import("town.wiki", page)));
}

#[test]
fn a_cell_that_cannot_be_read_is_unknown_noted_and_counted() {
    let imported =
        import("a.csv", "name,lat,lon,hours,price\nMill,95,10,most days,a fortune\nPier,,,,");
    let catalogue = strictly(&imported.csv);
    assert_eq!(catalogue.places()[0].facts(None), "hours unknown; price unknown");
    assert!(
        imported
            .csv
            .contains("unread latitude: 95 | unread hours: most days | unread price: a fortune"),
        "{}",
        imported.csv
    );
    assert_eq!((imported.summary.unreadable, imported.summary.with_location), (3, 0));
}

#[test]
fn a_heading_that_cannot_be_guessed_can_be_named() {
    let sheet = [("a.csv", &b"Wo,Eintritt\nMill,4 EUR"[..])];
    assert!(
        import_with(ImportOptions::default(), &sheet)
            .unwrap_err()
            .contains("--column name=HEADING")
    );
    let with = |columns: &[(Column, &str)]| {
        let columns =
            columns.iter().map(|(column, heading)| (*column, heading.to_string())).collect();
        import_with(ImportOptions { columns, ..ImportOptions::default() }, &sheet)
    };
    assert_eq!(
        with(&[(Column::Name, "wo"), (Column::Price, "Eintritt")]).unwrap().summary.with_price,
        1
    );
    assert!(
        with(&[(Column::Name, "wo"), (Column::Price, "Entry")]).unwrap_err().contains("\"Entry\"")
    );
}

#[test]
fn no_cell_of_the_catalogue_is_a_formula() {
    let imported =
        import("a.csv", "# Ours,=1+1\nname,description\n=HYPERLINK(1),@home\n#1 Diner,-cheap");
    let mut cells = imported.csv.lines().flat_map(|line| line.split(','));
    assert!(!cells.any(|cell| cell.starts_with(['=', '@', '-', '+'])), "{}", imported.csv);
    assert_eq!(names(&imported), ["=HYPERLINK(1)", "#1 Diner"]);
}

#[test]
fn a_bad_file_is_refused_with_its_place_and_a_fix() {
    let deep = "{{".repeat(40);
    let large = zipped(&[("xl/workbook.xml", &" ".repeat(65 << 20))]);
    let refusals = [
        ("a.geojson", &b"{\"features\": [\n{"[..]),
        ("a.json", b"{\"durations\": []}"),
        ("a.kml", b"<kml>\n<Placemark></kml>"),
        ("a.kmz", b"no archive"),
        ("a.osm.pbf", &include_bytes!("town.osm.pbf")[..200]),
        ("a.osm", b"<osm/>"),
        ("a.wiki", deep.as_bytes()),
        ("a.wiki", b"No listings."),
        ("a.xlsx", &large),
        ("a.csv", b"name\ncaf\xe9"),
    ];
    insta::assert_snapshot!(
        refusals.map(|(name, bytes)| import_bytes(name, bytes).unwrap_err()).join("\n")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// `import_with` itself asserts that the strict reader takes whatever is written.
    #[test]
    fn whatever_a_page_holds_the_catalogue_loads(
        cells in prop::collection::vec(prop::array::uniform5("(name|place|Mo|10-12|off|free|é|[ab#=',;|\"$1 <>\\[\\]{}-]){0,5}"), 1..8),
    ) {
        let listing = |[name, alt, hours, price, address]: &[String; 5]| {
            format!("{{{{see|name={name}|alt={alt}|hours={hours}|price={price}|address={address}}}}}\n")
        };
        let page = format!("{{{{see|name=Mill}}}}\n{}", cells.iter().map(listing).collect::<String>());
        prop_assert_eq!(&names(&import("a.wiki", &page))[0], "Mill");
    }
}

#[test]
fn what_only_looks_like_a_place_or_a_value_is_not_taken_for_one() {
    let list = "WKT,name,type,duration\n\"LINESTRING (1 1, 2 2)\",Directions,,\n,Inn,Where to eat,2\n,Total,,2";
    let map = "name,amenity,fee\nDiner,restaurant,no";
    let saved = r#"{"features": [{"properties": {"google_maps_url": "http://maps.example/?q=Casa+Batll%C3%B3,+Barcelona"}}]}"#;
    let files = [("a.csv", list), ("b.csv", map), ("c.json", saved)]
        .map(|(name, text)| (name, text.as_bytes()));
    insta::assert_snapshot!(shown(&import_with(ImportOptions::default(), &files).unwrap()));
}
