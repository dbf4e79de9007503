//! Reads the sheets of an xlsx workbook as CSV text, so that one reader of tables serves both.

use std::collections::BTreeMap;
use std::path::Path;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use tourmeet_core::names;

use crate::archive::{self, damaged};
use crate::problem::Problem;
use crate::read::{LARGEST_DATA_MB, read_text, tidy};

const MOST_COLUMNS: u32 = 200;
const MOST_ROWS: u32 = 200_000;
const MINUTES_A_DAY: f64 = 1440.0;

/// One visible sheet of a workbook.
pub struct Sheet {
    /// The name on its tab.
    pub name: String,
    /// Its cells, with a line for each of its rows.
    pub csv: String,
}

/// The text of each cell that has any, by its row and column.
type Cells = BTreeMap<u32, BTreeMap<u32, String>>;

/// Reads one table as CSV text: a CSV file, or the sheet of a workbook that `wanted` names. Without
/// that, the first sheet is read. The names of any others are returned too.
pub fn read_table(path: &Path, wanted: Option<&str>) -> Result<(String, Vec<String>), Problem> {
    let refuse = |why: String| Problem::of(path.display(), why);
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "xlsx" | "xlsm" => {}
        "xls" | "ods" | "numbers" => {
            return Err(refuse("is in a format that is not read; save it as .xlsx or CSV".into()));
        }
        _ => return Ok((read_text(path)?, Vec::new())),
    }
    let mut sheets = read_sheets(path)?;
    let known: Vec<&str> = sheets.iter().map(|sheet| &*sheet.name).collect();
    let at = match wanted {
        _ if known.is_empty() => return Err(refuse("has no sheet with anything in it".into())),
        Some(typed) => {
            names::choose(typed, &known, "one of its sheets").map_err(|error| refuse(error.0))?
        }
        None => 0,
    };
    let csv = sheets.remove(at).csv;
    Ok((csv, sheets.into_iter().map(|sheet| sheet.name).collect()))
}

/// Reads each visible sheet that has a cell in it. A formula gives the value that was saved with it.
pub fn read_sheets(path: &Path) -> Result<Vec<Sheet>, Problem> {
    let file = archive::open(path, |name| !name.starts_with("xl/media/"))?.into_inner();
    let mut workbook =
        Xlsx::new(std::io::BufReader::new(file)).map_err(|error| damaged(path, error))?;
    let shown = workbook.sheets_metadata().iter().filter(|sheet| {
        sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
    });
    let names: Vec<String> = shown.map(|sheet| sheet.name.clone()).collect();
    let mut sheets = Vec::new();
    // Cells may share their text, so a small archive can hold far more than it unpacks to.
    let mut bytes = 0;
    for name in names {
        let mut reader =
            workbook.worksheet_cells_reader(&name).map_err(|error| damaged(path, error))?;
        let mut cells = Cells::new();
        while let Some((cell, style)) =
            reader.next_cell_with_style_id().map_err(|error| damaged(path, error))?
        {
            let (row, column) = cell.get_position();
            let mut text = text_of(cell.get_value());
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            if let (DataRef::Int(_) | DataRef::Float(_), Some(format)) = (cell.get_value(), format)
            {
                if let (true, Ok(share)) = (format.format_code.ends_with('%'), text.parse::<f64>())
                {
                    text = number_text(100.0 * share) + "%";
                }
                text.extend(
                    currency_sign(&format.format_code).into_iter().flat_map(|sign| [" ", sign]),
                );
            }
            if text.trim().is_empty() {
                continue;
            }
            bytes += text.len() as u64 + u64::from(column);
            if row >= MOST_ROWS || column >= MOST_COLUMNS || bytes > LARGEST_DATA_MB << 20 {
                let why = format!(
                    "goes past {MOST_ROWS} rows, {MOST_COLUMNS} columns or {LARGEST_DATA_MB} MB of \
                     text at row {}; keep less",
                    u64::from(row) + 1
                );
                return Err(Problem::at(
                    &path.display().to_string(),
                    &format!("sheet {name}"),
                    why,
                ));
            }
            cells.entry(row).or_default().insert(column, text);
        }
        if !cells.is_empty() {
            let csv = as_csv(&cells).map_err(|error| damaged(path, error))?;
            sheets.push(Sheet { name, csv: tidy(&String::from_utf8_lossy(&csv)) });
        }
    }
    Ok(sheets)
}

fn as_csv(cells: &Cells) -> csv::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    let blank = BTreeMap::new();
    for row in 0..=cells.keys().next_back().copied().unwrap_or_default() {
        let row = cells.get(&row).unwrap_or(&blank);
        let last = row.keys().next_back().copied().unwrap_or_default();
        writer
            .write_record((0..=last).map(|column| row.get(&column).map_or("", String::as_str)))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

fn text_of(value: &DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number_text(*number),
        // A line break would put the rows below on other lines than the sheet's.
        DataRef::String(text) => text.replace(['\r', '\n'], " "),
        DataRef::SharedString(text) => text.replace(['\r', '\n'], " "),
        DataRef::Bool(value) => if *value { "yes" } else { "no" }.into(),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() <= 1.0 => {
            let minutes = (time.as_f64() * MINUTES_A_DAY).round() as u32;
            format!("{:02}:{:02}", minutes / 60, minutes % 60)
        }
        DataRef::DateTime(time) => {
            let (year, month, day, ..) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// The currency that a number format shows, as `[$€-2] #,##0.00` and `"$"#,##0` do.
fn currency_sign(format: &str) -> Option<&str> {
    let sign = match format.split_once("[$") {
        Some((_, rest)) => rest.split(['-', ']']).next(),
        None => format.matches(['$', '€', '£', '¥', '₹', '₩']).next(),
    };
    sign.filter(|sign| !sign.is_empty())
}

/// A number without the noise of binary fractions. Three decimals get a fourth, since they could
/// otherwise be taken for thousands.
fn number_text(number: f64) -> String {
    let text = format!("{number:.9}");
    let text = text.trim_end_matches('0').trim_end_matches('.');
    let has_three_decimals = text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3);
    format!("{text}{}", if has_three_decimals { "0" } else { "" })
}
