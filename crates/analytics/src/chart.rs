//! Three kinds of chart, each as an SVG document that needs no other file.

use html_escape::encode_text;
use tourmeet_core::names::{inert, shorten};

const WIDTH: f64 = 520.0;
const RIGHT: f64 = WIDTH - 22.0;
const LINE_HEIGHT: f64 = 13.0;
const LEAST_ROW_HEIGHT: f64 = 28.0;
const LETTER_WIDTH: f64 = 6.4;
/// The most characters in one line of a row's label, of the title and of the subtitle.
const LABEL_LINE: usize = 36;
const TITLE_LINE: usize = 54;
const SUBTITLE_LINE: usize = 84;
/// Only a text that is longer than this is cut.
const LONGEST_TEXT: usize = 300;
const TEXT_COLOUR: &str = "#222";
const GRID_COLOUR: &str = "#e2e2e2";
/// The colour and the SVG path of each series' mark. The colours are Okabe and Ito's, with grey for their yellow. The marks
/// differ so that a chart can be printed in grey.
pub(crate) const SERIES: [(&str, &str); 8] = [
    ("#0072b2", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"),
    ("#d55e00", "m-3.5-3.5h7v7h-7z"),
    ("#009e73", "m0-5 4.5 8h-9z"),
    ("#cc79a7", "m0-5 5 5-5 5-5-5z"),
    ("#e69f00", "m0 5 4.5-8h-9z"),
    ("#000000", "m-4-1.5h8v3h-8z"),
    ("#56b4e9", "m-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z"),
    ("#777777", "m-4-4.5 8.5 4.5-8.5 4.5z"),
];

#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scale {
    Percent,
    Between(f64, f64),
    FromZero,
}

pub(crate) struct Chart {
    title: String,
    body: String,
    /// Where the drawing starts, below the title and the subtitle.
    top: f64,
    /// The height of each row, in a chart that has rows.
    row_height: f64,
}

/// Maps values in `range` to positions in `span`, and has ticks at round values.
struct Axis {
    range: (f64, f64),
    span: (f64, f64),
    ticks: Vec<(f64, String)>,
}

impl Axis {
    fn new(scale: Scale, most: f64, least_step: f64, span: (f64, f64)) -> Self {
        let (low, high) = match scale {
            Scale::Percent => (0.0, 1.0),
            Scale::Between(low, high) => (low, high),
            Scale::FromZero => (0.0, if most > 0.0 { most } else { 1.0 }),
        };
        let rough = ((high - low) / if least_step > 0.0 { 9.0 } else { 5.0 }).max(least_step);
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|times| times * power)
            .into_iter()
            .find(|step| *step >= rough - 1e-9)
            .unwrap_or(10.0 * power);
        let high = if scale == Scale::FromZero { (high / step).ceil() * step } else { high };
        let label = |value: f64| match scale {
            Scale::Percent => format!("{:.0}%", 100.0 * value),
            Scale::Between(..) | Scale::FromZero => {
                if step >= 1e3 && value > 0.0 {
                    format!("{:.0}k", value / 1e3)
                } else {
                    format!("{value:.*}", (-step.log10().floor()).max(0.0) as usize)
                }
            }
        };
        let values = ((low / step).ceil() as i32..=(high / step + 1e-9).floor() as i32)
            .map(|tick| f64::from(tick) * step);
        Self {
            range: (low, high),
            span,
            ticks: values.map(|value| (value, label(value))).collect(),
        }
    }

    fn at(&self, value: f64) -> f64 {
        let share = (value - self.range.0) / (self.range.1 - self.range.0);
        self.span.0 + share.clamp(0.0, 1.0) * (self.span.1 - self.span.0)
    }
}

fn highest<'a>(estimates: impl Iterator<Item = &'a Estimate>) -> f64 {
    estimates.map(|one| one.interval.map_or(one.value, |(_, high)| high)).fold(0.0, f64::max)
}

/// Breaks a text into lines, after a comma if it can, so that nothing which tells two conditions apart
/// is cut off.
fn wrapped(text: &str, longest: usize) -> Vec<String> {
    let text = shorten(text, LONGEST_TEXT);
    let mut lines: Vec<String> = Vec::new();
    for part in text.split_inclusive(", ") {
        match lines.last_mut() {
            Some(line) if line.chars().count() + part.trim_end().chars().count() <= longest => {
                *line += part
            }
            Some(_) | None => {
                lines.extend(
                    textwrap::wrap(part, longest).into_iter().map(|line| format!("{line} ")),
                );
            }
        }
    }
    lines.iter().map(|line| line.trim_end().into()).collect()
}

fn label_lines(label: &str) -> Vec<String> {
    wrapped(label, LABEL_LINE)
}

fn margin<'a>(labels: impl Iterator<Item = &'a String>) -> f64 {
    labels.flat_map(|label| label_lines(label)).map(|line| line.chars().count()).max().unwrap_or(0)
        as f64
        * LETTER_WIDTH
        + 20.0
}

impl Chart {
    pub(crate) fn new(title: &str, subtitle: &str) -> Self {
        let mut chart =
            Self { title: title.into(), body: String::new(), top: 0.0, row_height: 0.0 };
        for line in wrapped(title, TITLE_LINE) {
            chart.top += 18.0;
            chart.text((4.0, chart.top), r#"font-size="14" font-weight="bold""#, &line);
        }
        chart.top += 4.0;
        for line in textwrap::wrap(subtitle, SUBTITLE_LINE) {
            chart.top += 14.0;
            chart.text((4.0, chart.top), r##"fill="#555" font-size="11""##, &line);
        }
        chart.top += 18.0;
        chart
    }

    /// Makes room for rows with these labels, and returns the left and the bottom edge of the drawing.
    fn make_rows<'a>(&mut self, labels: impl Iterator<Item = &'a String> + Clone) -> (f64, f64) {
        let lines = labels.clone().map(|label| label_lines(label).len()).max().unwrap_or(1);
        self.row_height = (lines as f64 * LINE_HEIGHT + 6.0).max(LEAST_ROW_HEIGHT);
        (margin(labels.clone()), self.top + self.row_height * labels.count() as f64)
    }

    /// Draws a dot for each row, with whiskers for its interval.
    pub(crate) fn dots(mut self, rows: &[(String, Estimate)], scale: Scale) -> String {
        let (left, bottom) = self.make_rows(rows.iter().map(|row| &row.0));
        let axis = Axis::new(scale, highest(rows.iter().map(|row| &row.1)), 0.0, (left, RIGHT));
        for (value, label) in &axis.ticks {
            let colour =
                if *value == 0.0 && axis.range.0 < 0.0 { TEXT_COLOUR } else { GRID_COLOUR };
            self.stroke(&[(axis.at(*value), self.top), (axis.at(*value), bottom)], colour);
            self.text((axis.at(*value), bottom + 16.0), r#"text-anchor="middle""#, label);
        }
        self.stroke(&[(left, bottom), (RIGHT, bottom)], TEXT_COLOUR);
        for (row, (label, estimate)) in rows.iter().enumerate() {
            let y = self.row_label(row, left, label);
            self.estimate(*estimate, 0, |value, offset| (axis.at(value), y + offset));
        }
        self.finish(bottom + 26.0)
    }

    /// Draws a line for each series, over an axis of whole numbers.
    pub(crate) fn lines(
        mut self,
        series: &[(String, Vec<(u32, Estimate)>)],
        across: &str,
        scale: Scale,
    ) -> String {
        let left = 48.0;
        let bottom = self.top + 190.0;
        let points = || series.iter().flat_map(|one| &one.1);
        let last = points().map(|point| point.0).max().unwrap_or(1);
        let x = Axis::new(Scale::Between(0.6, f64::from(last) + 0.4), 0.0, 1.0, (left, RIGHT));
        let y = Axis::new(scale, highest(points().map(|point| &point.1)), 0.0, (bottom, self.top));
        for (value, label) in &y.ticks {
            self.stroke(&[(left, y.at(*value)), (RIGHT, y.at(*value))], GRID_COLOUR);
            self.text((left - 6.0, y.at(*value) + 4.0), r#"text-anchor="end""#, label);
        }
        x.ticks.iter().for_each(|(value, label)| {
            self.text((x.at(*value), bottom + 16.0), r#"text-anchor="middle""#, label)
        });
        self.stroke(&[(left, self.top), (left, bottom), (RIGHT, bottom)], TEXT_COLOUR);
        self.text(((left + RIGHT) / 2.0, bottom + 34.0), r#"text-anchor="middle""#, across);
        let mut legend = (left, bottom + 54.0);
        for (number, (name, points)) in series.iter().enumerate() {
            // The series are moved apart a little, because whiskers at one position would hide each
            // other.
            let has_whiskers = points.iter().any(|point| point.1.interval.is_some());
            let nudge = f64::from(has_whiskers)
                * (number as f64 - (series.len() - 1) as f64 / 2.0)
                * (280.0 / f64::from(last) / series.len() as f64).min(12.0);
            let across = |at: u32| x.at(at.into()) + nudge;
            self.stroke(
                &points.iter().map(|(at, one)| (across(*at), y.at(one.value))).collect::<Vec<_>>(),
                SERIES[number].0,
            );
            for (at, one) in points.iter().step_by(points.len().div_ceil(20).max(1)) {
                self.estimate(*one, number, |value, offset| (across(*at) + offset, y.at(value)));
            }
            let width = name.chars().count() as f64 * LETTER_WIDTH + 30.0;
            if legend.0 > left && legend.0 + width > WIDTH {
                legend = (left, legend.1 + 18.0);
            }
            self.mark((legend.0 + 5.0, legend.1 - 4.0), number);
            for (at, line) in wrapped(name, TITLE_LINE).iter().enumerate() {
                legend.1 += if at > 0 { LINE_HEIGHT } else { 0.0 };
                self.text((legend.0 + 15.0, legend.1), "", line);
            }
            legend.0 += width;
        }
        self.finish(legend.1 + 10.0)
    }

    /// Draws a grid whose cells are shaded by a share from 0 to 1.
    pub(crate) fn grid(
        mut self,
        columns: &[String],
        rows: &[(String, Vec<Option<f64>>)],
    ) -> String {
        let (left, bottom) = self.make_rows(rows.iter().map(|row| &row.0));
        let width = (RIGHT - left) / columns.len() as f64;
        let label_width = margin(columns.iter()) - 20.0;
        for (at, column) in columns.iter().enumerate() {
            let x = left + width * (at as f64 + 0.5);
            let y = bottom + 14.0;
            let layout = if label_width > width {
                format!(r#"text-anchor="end" transform="rotate(-35 {x:.1} {y})""#)
            } else {
                r#"text-anchor="middle""#.into()
            };
            self.text((x, y), &layout, column);
        }
        for (row, (label, shares)) in rows.iter().enumerate() {
            let y = self.row_label(row, left, label);
            for (at, share) in
                shares.iter().enumerate().filter_map(|(at, share)| Some((at as f64, (*share)?)))
            {
                let x = left + width * at;
                let shade = 0.05 + 0.95 * share;
                self.body += &format!(
                    r#"<rect x="{x:.1}" y="{}" width="{:.1}" height="{}" fill="{}" fill-opacity="{shade:.2}"/>"#,
                    y - self.row_height / 2.0,
                    width - 1.0,
                    self.row_height - 1.0,
                    SERIES[0].0
                );
                let text_colour = if share > 0.7 { "#fff" } else { TEXT_COLOUR };
                self.text(
                    (x + width / 2.0, y + 4.0),
                    &format!(r#"text-anchor="middle" font-size="11" fill="{text_colour}""#),
                    &format!("{:.0}", 100.0 * share),
                );
            }
        }
        self.finish(bottom + 24.0 + if label_width > width { label_width * 0.55 } else { 0.0 })
    }

    /// Draws a row's label, and returns the vertical position of the row's middle.
    fn row_label(&mut self, row: usize, left: f64, label: &str) -> f64 {
        let y = self.top + self.row_height * (row as f64 + 0.5);
        let lines = label_lines(label);
        for (at, line) in lines.iter().enumerate() {
            let below = 4.0 + LINE_HEIGHT * (at as f64 - (lines.len() - 1) as f64 / 2.0);
            self.text((left - 10.0, y + below), r#"text-anchor="end""#, line);
        }
        y
    }

    /// Draws a mark and its whiskers. `place` turns a value and a sideways offset into a point.
    fn estimate(
        &mut self,
        estimate: Estimate,
        series: usize,
        place: impl Fn(f64, f64) -> (f64, f64),
    ) {
        if let Some((low, high)) = estimate.interval {
            let whiskers =
                [(low, -3.5), (low, 3.5), (low, 0.0), (high, 0.0), (high, -3.5), (high, 3.5)];
            self.stroke(&whiskers.map(|(value, offset)| place(value, offset)), SERIES[series].0);
        }
        self.mark(place(estimate.value, 0.0), series);
    }

    fn mark(&mut self, (x, y): (f64, f64), series: usize) {
        self.body += &format!(
            r#"<path d="M{x:.1} {y:.1}{}" fill="{}"/>"#,
            SERIES[series].1, SERIES[series].0
        );
    }

    fn stroke(&mut self, points: &[(f64, f64)], colour: &str) {
        let points: String = points.iter().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
        self.body += &format!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.2"/>"#
        );
    }

    fn text(&mut self, (x, y): (f64, f64), attributes: &str, text: &str) {
        self.body += &format!(r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{}</text>"#, xml(text));
    }

    fn finish(self, height: f64) -> String {
        let title = xml(&self.title);
        let body = self.body;
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{WIDTH}" height="{height:.0}" viewBox="0 0 {WIDTH} {height:.0}" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="{TEXT_COLOUR}"><title>{title}</title><rect width="100%" height="100%" fill="#fff"/>{body}</svg>"##
        )
    }
}

/// Escapes text. Control characters are replaced first, because XML has no way to write them.
fn xml(text: &str) -> String {
    encode_text(&inert(text)).into_owned()
}
