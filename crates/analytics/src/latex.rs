//! A report as LaTeX, which needs only the `booktabs` package.

use tourmeet_core::names::on_one_line;

use crate::{Report, Table};

/// A table cannot break across pages, so a longer one is split into several.
const MOST_ROWS: usize = 18;
/// A table whose lines have more characters than this is set in smaller type, and its cells may wrap.
const WIDEST_LINE: usize = 72;
/// A table with more columns is split, and each part repeats the first column.
const MOST_COLUMNS: usize = 9;
/// The letters beyond ASCII that pdfLaTeX sets without a package.
const SETTABLE: &str = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿßœÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝŒ\
                        āēīōūĀĒĪŌŪăćčďěğłńňőřśşšťůűźżžĆČŁŘŚŞŠŹŻŽ–—‘’“”…€£¥°";

/// Once a document has begun, LaTeX makes `\@nodocument` do nothing. So the file gets a preamble if it is
/// compiled alone, and none if another document has `\input` for it.
const START: &str = r"% Compile this file alone, or \input it in a document that uses the booktabs package.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\tourmeetend{}
\else
  \documentclass{article}
  \usepackage[margin=2cm]{geometry}
  \usepackage{booktabs}
  \def\tourmeetend{\end{document}}
  \begin{document}
\fi";

fn text(text: &str) -> String {
    on_one_line(text, |c| {
        Some(match c {
            '\\' => r"\textbackslash{}".into(),
            '~' => r"\textasciitilde{}".into(),
            '^' => r"\textasciicircum{}".into(),
            '"' => "''".into(),
            '`' => "'".into(),
            '±' => r"$\pm$".into(),
            '×' => r"$\times$".into(),
            '<' | '>' | '|' => format!("${c}$"),
            '[' | '*' => format!("{{{c}}}"),
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
            _ if c.is_ascii() || SETTABLE.contains(c) => return None,
            // pdfLaTeX stops at any other letter, whereas XeLaTeX and LuaLaTeX can set it.
            _ => format!(r"\ifdefined\Umathchar {c}\else(U+{:04X})\fi{{}}", u32::from(c)),
        })
    })
}

/// A cell, which may break after the characters that join the parts of a name.
fn cell(content: &str) -> String {
    text(content)
        .replace('=', r"=\allowbreak{}")
        .replace('/', r"/\allowbreak{}")
        .replace("--", "-{}-")
}

impl Report {
    /// The findings, the tables and the methods as LaTeX.
    pub fn latex(&self) -> String {
        let sentences = self.findings.iter().map(String::as_str).chain(self.caveats());
        let items: String =
            sentences.map(|one| format!("\\item {}\n", text(one).replace("--", "-{}-"))).collect();
        let mut blocks = vec![START.to_owned(), format!("\\section*{{{}}}", text(&self.title))];
        blocks.extend(
            (!items.is_empty()).then(|| format!("\\begin{{itemize}}\n{items}\\end{{itemize}}")),
        );
        blocks.extend(self.tables().iter().map(|table| self.latex_of(table)));
        blocks.push("\\clearpage\n\\subsection*{Methods}".into());
        blocks.extend(self.methods.iter().map(|paragraph| text(paragraph)));
        blocks.push(r"\tourmeetend".into());
        blocks.join("\n\n")
    }

    /// One table as LaTeX. Its label is `tab:`, the experiment's name if there is one, and its own.
    pub fn latex_of(&self, table: &Table) -> String {
        let experiment = self.experiment.iter().flat_map(|name| name.chars().chain(['-']));
        let experiment: String =
            experiment.filter(|c| c.is_ascii_alphanumeric() || *c == '-').collect();
        let others: Vec<usize> = (1..table.header.len()).collect();
        let mut parts = Vec::new();
        for columns in others.chunks(MOST_COLUMNS - 1) {
            let picked = |row: &Vec<String>| -> Vec<String> {
                [0].iter().chain(columns).map(|at| row[*at].clone()).collect()
            };
            for rows in table.rows.chunks(MOST_ROWS) {
                let (caption, number) = match parts.len() {
                    0 => (
                        format!(
                            ". {} {}",
                            table.note,
                            self.rule_based_caveat().unwrap_or_default()
                        ),
                        String::new(),
                    ),
                    earlier => (", continued.".into(), format!("-{}", earlier + 1)),
                };
                let caption = text(format!("{}: {}{caption}", self.title, table.title).trim_end());
                let lines: Vec<Vec<String>> =
                    [&table.header].into_iter().chain(rows).map(picked).collect();
                parts.push(format!(
                    "\\begin{{table}}[htbp]\n\\centering\n\\caption{{{caption}}}\n\\label{{tab:{experiment}{}{number}}}\n{}\n\\end{{table}}",
                    table.name,
                    tabular(&lines)
                ));
            }
        }
        parts.join("\n\n")
    }
}

/// The first of `lines` is the header.
fn tabular(lines: &[Vec<String>]) -> String {
    let columns = lines[0].len();
    let widest = |at: usize, length: fn(&str) -> usize| {
        lines.iter().map(|line| length(&line[at])).max().unwrap_or(0)
    };
    let widths: Vec<usize> =
        (0..columns).map(|at| widest(at, |cell| cell.chars().count())).collect();
    let fits = widths.iter().sum::<usize>() + 2 * columns <= WIDEST_LINE;
    let (size, layout, alignment) = if fits {
        (r"\small", format!("l{}", "r".repeat(columns - 1)), "")
    } else {
        // A column needs room for its longest word, and shares what is left by its longest cell.
        let longest_word = |cell: &str| {
            cell.split([' ', '=', '/']).map(|word| word.chars().count()).max().unwrap_or(0)
        };
        let weight =
            |at: usize| (widest(at, longest_word) + 1) as f64 + 0.5 * widths[at].min(40) as f64;
        let total: f64 = (0..columns).map(weight).sum();
        let column = |at| {
            format!(r"p{{\dimexpr {:.3}\linewidth-2\tabcolsep\relax}}", 0.995 * weight(at) / total)
        };
        (
            r"\scriptsize\setlength{\tabcolsep}{3pt}",
            (0..columns).map(column).collect(),
            r"\raggedright ",
        )
    };
    let line = |cells: &Vec<String>| {
        let cells: Vec<String> =
            cells.iter().map(|content| format!("{alignment}{}", cell(content))).collect();
        format!("{} \\tabularnewline\n", cells.join(" & "))
    };
    let body: String = lines[1..].iter().map(line).collect();
    format!(
        "{size}\n\\begin{{tabular}}{{{layout}}}\n\\toprule\n{}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}",
        line(&lines[0])
    )
}
