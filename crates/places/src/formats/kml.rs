//! Reads KML, as Google My Maps and Google Earth write it.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use tourmeet_itinerary::{Column, Point};

use super::Fault;
use super::wiki_markup::without_html;
use crate::osm_tags::Properties;
use crate::source::{Source, coordinates};

const DEEPEST: usize = 64;

/// An element whose end has not been reached.
#[derive(Default)]
struct OpenElement {
    tag: String,
    /// Its `name` attribute or, for a folder, the text of its `name` element.
    name: String,
    text: String,
}

#[derive(Default)]
struct Placemark {
    /// The text of its elements and of its extended data, by their names.
    cells: Vec<(String, String)>,
    coordinates: String,
    /// Whether it is a line, as the directions between two places are.
    is_route: bool,
}

pub(super) fn read(text: &str, chosen: &[(Column, String)]) -> Result<Source, Fault> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    let mut source = Source::default();
    let mut open: Vec<OpenElement> = Vec::new();
    let mut placemark = Placemark::default();
    let broken = |offset: u64, why: String| {
        Fault::at(text, offset as usize, format!("is not KML ({why}); export it again"))
    };
    loop {
        let event = reader
            .read_event()
            .map_err(|error| broken(reader.error_position(), error.to_string()))?;
        let mut add_text =
            |text: &str| open.last_mut().into_iter().for_each(|element| element.text += text);
        match event {
            Event::Text(text) => add_text(&text.xml10_content()),
            Event::CData(text) => add_text(&text.xml10_content()),
            Event::GeneralRef(name) => {
                add_text(&html_escape::decode_html_entities(&format!("&{};", name.xml10_content())));
            }
            Event::Start(_) if open.len() == DEEPEST => {
                return Err(broken(reader.buffer_position(), format!("it nests over {DEEPEST} deep")));
            }
            Event::Start(start) => open.push(OpenElement::new(&start)),
            Event::End(_) => match open.pop().unwrap_or_default() {
                ended if ended.tag == "Placemark" => {
                    std::mem::take(&mut placemark).add_to(&mut source, &open, chosen)?;
                }
                ended if ended.tag == "NetworkLink" => source.notices.push(
                    "links to a map on the web, which is not fetched; export it without \"keep data up to date\"".into(),
                ),
                ended => placemark.take(ended, &mut open),
            },
            Event::Eof if open.is_empty() => return Ok(source),
            Event::Eof => return Err(broken(reader.buffer_position(), "it is cut short".into())),
            Event::Empty(_) | Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
        }
    }
}

impl OpenElement {
    fn new(start: &BytesStart) -> Self {
        let name = start.try_get_attribute("name").ok().flatten();
        let name = name.map(|name| html_escape::decode_html_entities(&name.value).into_owned());
        Self {
            tag: start.local_name().as_ref().into(),
            name: name.unwrap_or_default(),
            text: String::new(),
        }
    }
}

impl Placemark {
    /// Keeps the text of an element that has ended, if it belongs to a placemark or names a folder.
    fn take(&mut self, ended: OpenElement, open: &mut [OpenElement]) {
        let Some(parent) = open.last_mut() else { return };
        match (parent.tag.as_str(), ended.tag.as_str()) {
            ("Folder", "name") => parent.name = ended.text,
            ("Placemark", "description") => self.cells.push((ended.tag, without_html(&ended.text))),
            ("Placemark", "name" | "address") => self.cells.push((ended.tag, ended.text)),
            ("Data", "value") => self.cells.push((parent.name.clone(), ended.text)),
            ("SchemaData", "SimpleData") => self.cells.push((ended.name, ended.text)),
            ("LineString", "coordinates") => self.is_route = true,
            ("Point" | "LinearRing", "coordinates") => self.coordinates.extend([" ", &ended.text]),
            _ => {}
        }
    }

    fn add_to(
        self,
        source: &mut Source,
        open: &[OpenElement],
        chosen: &[(Column, String)],
    ) -> Result<(), String> {
        if self.is_route && self.coordinates.is_empty() {
            source.not_places += 1;
            return Ok(());
        }
        source.note_headings(self.cells.iter().map(|(key, _)| &**key), chosen);
        let properties =
            Properties(self.cells.iter().map(|(key, text)| (&**key, &**text)).collect());
        let mut row = if properties.are_osm_tags() {
            properties.osm_row(chosen)
        } else {
            properties.plain_row(chosen)
        };
        let folder =
            open.iter().rfind(|element| element.tag == "Folder").map(|folder| folder.name.trim());
        row.add(
            Column::Kind,
            folder.filter(|name| !name.starts_with("Untitled")).unwrap_or_default(),
        );
        let corner = |text: &str| {
            let mut numbers = text.split(',').map(str::parse);
            let longitude = numbers.next()?.ok()?;
            Point::new(numbers.next()?.ok()?, longitude)
        };
        let corners: Option<Vec<Point>> =
            self.coordinates.replace(", ", ",").split_whitespace().map(corner).collect();
        match corners.map(Point::centre) {
            Some(centre) => {
                row.add(Column::Coordinates, &centre.map(coordinates).unwrap_or_default())
            }
            // The label keeps these from being read with the latitude first.
            None => row
                .add(Column::Coordinates, &format!("longitude first: {}", self.coordinates.trim())),
        }
        source.add_row(row)
    }
}
