//! `report`: writes the statistics, tables and charts of the stored meetings.

use console::style;
use serde_json::json;
use tourmeet_analytics::{Report, Selection};
use tourmeet_runner::Store;

use crate::args::{Common, ReportFlags, ReportFormat};
use crate::output::{Output, format_of, unwritable};
use crate::{Failure, render};

pub(crate) async fn report(flags: &ReportFlags, common: &Common) -> Result<(), Failure> {
    let mut selection = Selection::default();
    selection.experiment = flags.experiment.clone();
    selection.all = flags.all;
    selection.by = flags.by.clone();
    selection.rated_by.clone_from(&flags.rated_by);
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
    Output::to(path, &[&common.db])?.write(&match format.unwrap_or(ReportFormat::Text) {
        ReportFormat::Text if path.is_some() => console::strip_ansi_codes(&text(&report)).into(),
        ReportFormat::Text => text(&report),
        ReportFormat::Markdown => report.markdown(),
        ReportFormat::Latex => report.latex(),
        ReportFormat::Json => json!(report).to_string(),
        ReportFormat::Html => report.html(),
    })?;
    let Some(folder) = &flags.charts else { return Ok(()) };
    std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
    for figure in report.figures() {
        Output::to(Some(&folder.join(figure.name + ".svg")), &[&common.db])?.write(&figure.svg)?;
    }
    Ok(())
}

fn text(report: &Report) -> String {
    let mut parts = vec![style(render::wrap(&report.title, "")).bold().to_string()];
    parts.extend(report.caveats().iter().map(|caveat| render::wrap(caveat, "")));
    for part in report.tables() {
        parts.push(render::section(part.title, &part.header, &part.rows));
        let note = || style(render::wrap(part.note, " ")).dim().to_string();
        parts.extend((!part.note.is_empty()).then(note));
    }
    parts.join("\n")
}
