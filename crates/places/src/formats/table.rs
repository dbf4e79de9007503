//! Reads CSV files and workbooks: a user's own, Google Takeout's, My Maps' and Overpass's.

use csv::StringRecord;
use tourmeet_core::names;
use tourmeet_document::Sheet;
use tourmeet_itinerary::{Column, CsvTable, Header, Headings, Row};

use super::Fault;
use crate::osm_tags::{OSM_CREDIT, Properties};
use crate::source::Source;

pub(super) fn read(text: &str, chosen: &[(Column, String)]) -> Result<Source, Fault> {
    let table = CsvTable::of_places(text, Headings::All, chosen).map_err(|problem| {
        let fix =
            if problem.message.contains("`name`") { ", or give --column name=HEADING" } else { "" };
        Fault(Some(problem.line), format!("{}{fix}", problem.message))
    })?;
    let mut source = Source { credits: table.notes.clone(), ..Source::default() };
    let mut records = table.rows();
    let first = records.next().map(|(_, record)| record).unwrap_or_default();
    let mut headings = TableHeadings::new(first.clone(), chosen, &mut source);
    let mut overlong = Vec::new();
    for (line, record) in records.filter(|(_, record)| !CsvTable::is_blank_or_note(record)) {
        if CsvTable::is_header(&record, &first) {
            headings = TableHeadings::new(record, chosen, &mut source);
            continue;
        }
        let mut row = headings.row(&record, chosen);
        if record.iter().skip(headings.cells.len()).any(|cell| !cell.is_empty()) {
            // Its cells may have slipped into the wrong columns, so only its name is trusted.
            let name = row.cell(Column::Name).to_owned();
            row = Row::default();
            row.add(Column::Name, &name);
            row.add(Column::Note, &record.iter().collect::<Vec<_>>().join(", "));
            overlong.push(line);
        }
        row.has_decimal_commas = table.has_decimal_commas();
        source.add_row(row)?;
    }
    if let Some(line) = overlong.first() {
        source.notices.push(format!(
            "has {} with more cells than the header, the first on line {line}, and only their names \
             are read; put quotes round a cell that has commas",
            names::count(overlong.len(), "row")
        ));
    }
    Ok(source)
}

/// Reads every sheet that has a list of places. If there are several, their names are their kinds.
pub(super) fn read_workbook(
    sheets: &[Sheet],
    chosen: &[(Column, String)],
) -> Result<Source, Fault> {
    let mut whole = Source::default();
    let mut faults = Vec::new();
    let mut lists = Vec::new();
    for sheet in sheets {
        match read(&sheet.csv, chosen) {
            Ok(source) => lists.push((&sheet.name, source)),
            Err(Fault(line, why)) => {
                faults.push(Fault(line, format!("sheet \"{}\" {why}", sheet.name)))
            }
        }
    }
    if lists.is_empty() && !faults.is_empty() {
        return Err(faults.remove(0));
    }
    whole.notices.extend(
        faults.into_iter().map(|Fault(_, why)| format!("is read without one sheet: {why}")),
    );
    let has_several = lists.len() > 1;
    for (name, source) in lists {
        source.credits.iter().for_each(|credit| whole.credit(credit));
        whole
            .notices
            .extend(source.notices.iter().map(|notice| format!("sheet \"{name}\" {notice}")));
        whole.not_places += source.not_places;
        whole.headings.extend(source.headings);
        for mut row in source.rows {
            row.add(
                Column::Kind,
                if has_several && !name.starts_with("Sheet") { name } else { "" },
            );
            whole.add_row(row)?;
        }
    }
    Ok(whole)
}

struct TableHeadings {
    cells: StringRecord,
    header: Header,
    are_osm_tags: bool,
}

impl TableHeadings {
    fn new(cells: StringRecord, chosen: &[(Column, String)], source: &mut Source) -> Self {
        let texts: Vec<&str> = cells.iter().collect();
        source.note_headings(cells.iter(), chosen);
        let header = Header::new(&texts, Headings::All, chosen);
        let are_osm_tags =
            Properties(texts.iter().map(|heading| (*heading, "")).collect()).are_osm_tags();
        let is_ignored =
            |(position, heading): &(usize, &&str)| !header.reads(*position) && !heading.is_empty();
        let ignored: Vec<String> = texts
            .iter()
            .enumerate()
            .filter(is_ignored)
            .map(|(_, heading)| format!("\"{}\"", names::shorten(heading, 30)))
            .collect();
        if are_osm_tags {
            source.credit(OSM_CREDIT);
        } else if !ignored.is_empty() {
            let shown = names::list(ignored.iter().take(12));
            let notice = format!(
                "has columns that are not read: {shown}; to read one, give --column, as in --column price=HEADING"
            );
            source.notices.push(notice);
        }
        Self { cells, header, are_osm_tags }
    }

    fn row(&self, record: &StringRecord, chosen: &[(Column, String)]) -> Row {
        if self.are_osm_tags {
            Properties(self.cells.iter().zip(record).collect()).osm_row(chosen)
        } else {
            self.header.row(record)
        }
    }
}
