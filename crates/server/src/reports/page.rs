//! A report as a page, in which each figure links to its meetings. However many conditions there are, the
//! page stays small.

use std::collections::BTreeSet;
use std::ops::Range;

use serde_json::{Value, json};
use tourmeet_analytics::{EXPORT_TABLES, Figure, Origin, Report, Table};

use super::enabled::report;
use super::requests::{Scope, TablePage};
use crate::app::App;
use crate::failure::{Failure, Result};
use crate::page_words::without_flags;

/// A whole report shows only so many rows of a table, and links to the rest.
const ROWS_IN_A_REPORT: usize = 30;
const ROWS_ON_A_PAGE: usize = 100;
/// With more conditions than this, there are no charts and no choice of a reference.
const MOST_CONDITIONS: usize = 40;
const MOST_BYTES_OF_CHARTS: usize = 300_000;

/// A report, with the parts that take long to lay out.
pub(super) struct MadeReport {
    pub report: Report,
    tables: Vec<Table>,
    figures: Vec<Figure>,
    lacks_figures: bool,
}

impl MadeReport {
    pub(super) fn of(report: Report) -> Self {
        let has_few = report.conditions.len() <= MOST_CONDITIONS;
        let mut figures = if has_few { report.figures() } else { Vec::new() };
        let mut bytes = 0;
        figures.retain(|figure| {
            bytes += figure.svg.len();
            bytes <= MOST_BYTES_OF_CHARTS
        });
        let lacks_figures = !has_few || bytes > MOST_BYTES_OF_CHARTS;
        Self { tables: report.tables(), figures, lacks_figures, report }
    }
}

/// The values for `report.html`. They have no `report` if the database has no meetings.
pub(crate) async fn page_values(app: &App, scope: &Scope, part: &TablePage) -> Result<Value> {
    let experiments = app.reader.experiments().await?;
    let mut values = json!({"scope": scope, "experiments": experiments, "export_tables": EXPORT_TABLES.to_vec()});
    if app.list.entries(&app.reader).await?.is_empty() {
        return Ok(values);
    }
    let MadeReport { report, tables, figures, lacks_figures } = &*report(app, scope).await?;
    if let Some(name) = &part.table {
        let table = tables.iter().find(|table| table.name == name);
        let table = table.ok_or_else(|| Failure::unknown("table", name))?;
        let page = part.page.unwrap_or(1).max(1) as usize;
        values["report"] = json!({
            "title": report.title,
            "only": linked(table, (page - 1) * ROWS_ON_A_PAGE..page * ROWS_ON_A_PAGE, scope),
            "page": page,
            "pages": table.rows.len().div_ceil(ROWS_ON_A_PAGE),
        });
        return Ok(values);
    }
    let levels = report.conditions.iter().flat_map(|one| one.condition.split(", "));
    let levels: BTreeSet<&str> = levels.filter(|level| level.contains('=')).collect();
    let lead = tables.iter().rposition(|table| ["meetings", "outcomes"].contains(&table.name));
    values["report"] = json!({
        "title": report.title,
        "factors": report.factors,
        "levels": Some(levels).filter(|_| (2..=MOST_CONDITIONS).contains(&report.conditions.len())),
        "judges": report.judges,
        "findings": report.findings,
        "methods": report.methods,
        "caveats": report.caveats().into_iter().map(without_flags).collect::<Value>(),
        "lead": lead.map_or(0, |at| at + 1),
        "tables": tables.iter().map(|table| linked(table, 0..ROWS_IN_A_REPORT, scope)).collect::<Value>(),
        "figures": figures,
        "lacks_figures": lacks_figures,
    });
    Ok(values)
}

/// Some rows of a table. Each cell is a list of texts, each with the address of its meetings.
fn linked(table: &Table, rows: Range<usize>, scope: &Scope) -> Value {
    let address = |Origin { table, figure, value, of }| {
        let of_scope = [
            ("experiment", &scope.experiment),
            ("meeting", &scope.meeting),
            ("by", &scope.by),
            ("rated_by", &scope.rated_by),
        ];
        let of_scope = of_scope.map(|(name, value)| (name, value.clone().unwrap_or_default()));
        let all = of_scope.into_iter().chain([
            ("table", table),
            ("figure", figure),
            ("value", value),
            ("of", of),
        ]);
        serde_urlencoded::to_string(all.filter(|(_, value)| !value.is_empty()).collect::<Vec<_>>())
            .ok()
    };
    let cell = |row: usize, column: usize| -> Value {
        let parts = table.parts_of(row, column).into_iter();
        parts
            .map(|(text, origin)| json!({"text": text, "query": origin.and_then(address)}))
            .collect()
    };
    let row =
        |row: usize| (0..table.header.len()).map(|column| cell(row, column)).collect::<Value>();
    json!({
        "name": table.name,
        "title": table.title,
        "header": table.header,
        "rows": (rows.start..rows.end.min(table.rows.len())).map(row).collect::<Value>(),
        "length": table.rows.len(),
        "note": table.note,
    })
}
