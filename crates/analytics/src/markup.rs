//! A report as Markdown or HTML.

use html_escape::encode_text;
use tourmeet_core::names::{markdown_text, without_controls};

use crate::{Report, Table};

const STYLE: &str = include_str!("report.css");

fn joined(cells: &[String], between: &str, shown: impl Fn(&str) -> String) -> String {
    cells.iter().map(|cell| shown(cell)).collect::<Vec<_>>().join(between)
}

impl Table {
    /// The table as Markdown, with its heading and its note.
    pub fn markdown(&self) -> String {
        let Self { title, header, rows, note, .. } = self;
        let line = |cells: &Vec<String>| format!("| {} |\n", joined(cells, " | ", markdown_text));
        let rule = "---|".repeat(header.len());
        let body = rows.iter().map(line).collect::<String>();
        let note = markdown_text(note);
        format!("## {title}\n\n{}|{rule}\n{body}\n{note}", line(header)).trim_end().to_owned()
    }

    /// The table as a part of an HTML page, with its heading and its note.
    pub fn html(&self) -> String {
        let Self { name, title, header, rows, note, .. } = self;
        let line = |tag: &str, cells| {
            format!(
                "<tr>{}</tr>\n",
                joined(cells, "", |cell| format!("<{tag}>{}</{tag}>", encode_text(cell)))
            )
        };
        let header = line("th", header);
        let body = rows.iter().map(|row| line("td", row)).collect::<String>();
        let note = encode_text(note);
        without_controls(&format!(
            "<h2 id=\"{name}\">{title}</h2>\n<div class=\"table\"><table><thead>{header}</thead><tbody>\n{body}</tbody></table></div>\n<p>{note}</p>\n"
        ))
    }
}

impl Report {
    /// The report as Markdown, without its charts.
    pub fn markdown(&self) -> String {
        let mut blocks = vec![format!("# {}", markdown_text(&self.title))];
        let findings =
            joined(&self.findings, "\n", |finding| format!("- {}", markdown_text(finding)));
        blocks.extend((!findings.is_empty()).then_some(findings));
        blocks.extend(self.caveats().into_iter().map(markdown_text));
        blocks.extend(self.tables().iter().map(Table::markdown));
        blocks.push("## Methods".into());
        blocks.extend(self.methods.iter().map(|paragraph| markdown_text(paragraph)));
        blocks.join("\n\n")
    }

    /// The whole report as one page, which loads nothing and runs no script.
    pub fn html(&self) -> String {
        let tables: Vec<String> = self.tables().iter().map(Table::html).collect();
        let (lead, rest) = tables.split_at(self.tables_before_charts());
        let figures: String = self
            .figures()
            .iter()
            .map(|figure| format!("<figure>{}</figure>\n", figure.svg))
            .collect();
        let title = encode_text(&self.title);
        let findings =
            joined(&self.findings, "", |finding| format!("<li>{}</li>\n", encode_text(finding)));
        let caveat = |text: &str| format!("<p class=\"caveat\">{}</p>\n", encode_text(text));
        let caveats: String = self.caveats().into_iter().map(caveat).collect();
        let methods =
            joined(&self.methods, "", |paragraph| format!("<p>{}</p>\n", encode_text(paragraph)));
        let lead = lead.concat();
        let rest = rest.concat();
        without_controls(&format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n<ul>\n{findings}</ul>\n{caveats}\
             {lead}<h2>Figures</h2>\n<div class=\"figures\">\n{figures}</div>\n{rest}<h2>Methods</h2>\n{methods}</html>"
        ))
    }
}
