//! `report`: writes the statistics, tables and charts of the stored meetings.

use console::style;
use serde_json::json;
use tourmeet_analytics::{Report, Selection, Table};
use tourmeet_runner::Store;

use crate::args::{ChartFormat, Common, ReportFlags, ReportFormat};
use crate::output::{Output, format_of, unwritable};
use crate::{Failure, render};

pub(crate) async fn report(flags: &ReportFlags, common: &Common) -> Result<(), Failure> {
    let mut selection = Selection::default();
    selection.experiment = flags.experiment.clone();
    selection.all = flags.all;
    selection.by = flags.by.clone();
    selection.rated_by.clone_from(&flags.rated_by);
    selection.reference.clone_from(&flags.reference);
    let store = Store::open_existing(&common.db).await?;
    let report = Report::of(&store, &selection).await;
    store.close().await?;
    let report = report?;
    let path = flags.output.as_deref();
    let format = flags.format.or(common.json.then_some(ReportFormat::Json)).or(format_of(path));
    if let Some(path) = path.filter(|_| format.is_none()) {
        let fix = "name it .txt, .md, .tex, .json or .html, or give --format";
        return Err(unwritable(path, format!("its extension is no format; {fix}")));
    }
    let format = format.unwrap_or(ReportFormat::Text);
    let text = match &flags.table {
        Some(name) => one_table(&report, &report.table(name)?, format),
        None => whole(&report, format),
    };
    let is_plain = path.is_some() && matches!(format, ReportFormat::Text);
    let text = if is_plain { console::strip_ansi_codes(&text).into() } else { text };
    Output::to(path, &[&common.db])?.write(&text)?;
    let Some(folder) = &flags.charts else { return Ok(()) };
    std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
    for figure in report.figures() {
        let (extension, bytes) = match flags.chart_format {
            ChartFormat::Svg => ("svg", format!("{}\n", figure.svg).into_bytes()),
            ChartFormat::Pdf => ("pdf", figure.pdf()?),
        };
        let path = folder.join(&figure.name).with_extension(extension);
        Output::to(Some(&path), &[&common.db])?.copy_from(&bytes[..])?;
    }
    Ok(())
}

fn whole(report: &Report, format: ReportFormat) -> String {
    match format {
        ReportFormat::Text => text(report),
        ReportFormat::Markdown => report.markdown(),
        ReportFormat::Latex => report.latex(),
        ReportFormat::Json => json!(report).to_string(),
        ReportFormat::Html => report.html(),
    }
}

fn one_table(report: &Report, table: &Table, format: ReportFormat) -> String {
    match format {
        ReportFormat::Text => table_text(table).trim_start_matches('\n').into(),
        ReportFormat::Markdown => table.markdown(),
        ReportFormat::Latex => report.latex_of(table),
        ReportFormat::Json => json!(table).to_string(),
        ReportFormat::Html => table.html(),
    }
}

fn text(report: &Report) -> String {
    let mut parts = vec![style(render::wrap(&report.title, "")).bold().to_string()];
    parts.extend(
        report.findings.iter().map(|finding| render::wrap(finding, "  ").replacen("  ", "- ", 1)),
    );
    parts.extend(report.caveats().iter().map(|caveat| render::wrap(caveat, "")));
    parts.extend(report.tables().iter().map(table_text));
    parts.push(format!("\n{}", style("Methods").bold()));
    parts.extend(report.methods.iter().map(|paragraph| render::wrap(paragraph, " ")));
    parts.join("\n")
}

fn table_text(table: &Table) -> String {
    let note = (!table.note.is_empty())
        .then(|| format!("\n{}", style(render::wrap(&table.note, " ")).dim()));
    render::section(&table.title, &table.header, &table.rows) + &note.unwrap_or_default()
}
