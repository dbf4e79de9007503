//! A report as Markdown, LaTeX or HTML.

use html_escape::encode_text;
use tourmeet_core::names::{markdown_text, on_one_line, without_controls};

use crate::{Report, Table};

const STYLE: &str = include_str!("report.css");

fn latex_text(text: &str) -> String {
    on_one_line(text, |c| {
        Some(match c {
            '\\' => r"\textbackslash{}".into(),
            '~' => r"\textasciitilde{}".into(),
            '^' => r"\textasciicircum{}".into(),
            '±' => r"$\pm$".into(),
            '<' | '>' | '|' => format!("${c}$"),
            '[' | '*' => format!("{{{c}}}"),
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
            _ => return None,
        })
    })
}

fn joined(cells: &[String], between: &str, shown: impl Fn(&str) -> String) -> String {
    cells.iter().map(|cell| shown(cell)).collect::<Vec<_>>().join(between)
}

impl Report {
    /// The report's caveats and tables as Markdown, without its charts.
    pub fn markdown(&self) -> String {
        let table = |Table { title, header, rows, note }: &Table| {
            let line =
                |cells: &Vec<String>| format!("| {} |\n", joined(cells, " | ", markdown_text));
            let rule = "---|".repeat(header.len());
            let body = rows.iter().map(line).collect::<String>();
            format!("## {title}\n\n{}|{rule}\n{body}\n{note}", line(header)).trim_end().to_owned()
        };
        let top = [format!("# {}", markdown_text(&self.title))]
            .into_iter()
            .chain(self.caveats().into_iter().map(String::from));
        let blocks: Vec<String> = top.chain(self.tables().iter().map(table)).collect();
        without_controls(&blocks.join("\n\n"))
    }

    /// The report's tables as LaTeX, which needs the `booktabs` package.
    pub fn latex(&self) -> String {
        let table = |Table { title, header, rows, note }: &Table| {
            let line = |cells: &Vec<String>| format!("{} \\\\\n", joined(cells, " & ", latex_text));
            let caption = latex_text(
                format!("{}: {title}. {note} {}", self.title, self.caveats().join(" ")).trim_end(),
            );
            let columns = "r".repeat(header.len() - 1);
            let header = line(header);
            let body = rows.iter().map(line).collect::<String>();
            format!(
                "\\begin{{table}}\n\\centering\\small\n\\caption{{{caption}}}\n\\begin{{tabular}}{{l{columns}}}\n\\toprule\n{header}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}\n\\end{{table}}"
            )
        };
        self.tables().iter().map(table).collect::<Vec<_>>().join("\n\n")
    }

    /// The whole report as one page, which loads nothing and runs no script.
    pub fn html(&self) -> String {
        let table = |Table { title, header, rows, note }: &Table| {
            let line = |tag: &str, cells| {
                format!(
                    "<tr>{}</tr>\n",
                    joined(cells, "", |cell| format!("<{tag}>{}</{tag}>", encode_text(cell)))
                )
            };
            let header = line("th", header);
            let body = rows.iter().map(|row| line("td", row)).collect::<String>();
            format!(
                "<h2>{title}</h2>\n<div class=\"table\"><table><thead>{header}</thead><tbody>\n{body}</tbody></table></div>\n<p>{note}</p>\n"
            )
        };
        let tables: Vec<String> = self.tables().iter().map(table).collect();
        let (lead, rest) = tables.split_at(tables.len().min(2));
        let figures: String = self
            .figures()
            .iter()
            .map(|figure| format!("<figure>{}</figure>\n", figure.svg))
            .collect();
        let title = encode_text(&self.title);
        let caveats = self.caveats().join(" ");
        let caveat = encode_text(&caveats);
        let lead = lead.concat();
        let rest = rest.concat();
        without_controls(&format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n<p class=\"caveat\">{caveat}</p>\n\
             {lead}<h2>Figures</h2>\n<div class=\"figures\">\n{figures}</div>\n{rest}</html>"
        ))
    }
}
