//! Finds the templates in wikitext, and turns its markup into plain text.

use tourmeet_core::{Currency, names};

use super::Fault;

const DEEPEST: usize = 32;
/// Markup past so many characters of a value is not read.
const LONGEST_VALUE: usize = 3_000;

/// A heading or a template.
pub(super) enum Part<'a> {
    Heading {
        level: usize,
        title: String,
    },
    Template(Template<'a>),
    /// The name of a template whose braces are not closed before the next heading.
    Unclosed(String),
}

/// The pieces of a template between its bars. The first is its name.
pub(super) struct Template<'a>(Vec<&'a str>);

impl<'a> Template<'a> {
    /// Splits the text between a template's braces at the bars that are its own.
    fn new(inner: &'a str) -> Self {
        let mut depth = 0_usize;
        let is_own_bar = move |c: char| {
            match c {
                '{' | '[' => depth += 1,
                '}' | ']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            // One bracket is an outside link or plain text, and does not hide a bar.
            c == '|' && depth < 2
        };
        Self(inner.split(is_own_bar).collect())
    }

    pub(super) fn name(&self) -> String {
        names::squash(&names::shorten(self.0[0], 40))
    }

    pub(super) fn unnamed(&self, position: usize) -> &'a str {
        self.0.get(position).map_or("", |piece| piece.trim())
    }

    /// Each named parameter, with its markup.
    pub(super) fn parameters(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let pairs = self.0[1..].iter().filter_map(|piece| piece.split_once('='));
        pairs.map(|(key, value)| (key.trim(), value.trim()))
    }

    /// The plain text of a parameter.
    pub(super) fn text(&self, key: &str) -> String {
        let found = self.parameters().find(|(known, _)| known.eq_ignore_ascii_case(key));
        found.map(|(_, value)| plain_text(value)).unwrap_or_default()
    }
}

/// Blanks out the comments of a page. It keeps their line breaks, so that lines keep their numbers.
pub(super) fn without_comments(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("<!--") {
        let (comment, after) = after.split_once("-->").unwrap_or((after, ""));
        kept.push_str(before);
        kept.extend(comment.matches('\n'));
        rest = after;
    }
    kept + rest
}

/// The headings and templates of a page, in order. A template comes after those that it holds.
pub(super) fn parts(text: &str) -> Result<Vec<Part<'_>>, Fault> {
    let mut parts = Vec::new();
    let mut openings: Vec<usize> = Vec::new();
    let unclosed = |at: usize| {
        let start = names::shorten(&text[at..], 40);
        Part::Unclosed(names::squash(start.split('|').next().unwrap_or_default()))
    };
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        let trimmed = line.trim();
        if trimmed.starts_with("==") && trimmed.ends_with("==") {
            parts.extend(openings.drain(..).map(unclosed));
            let level = trimmed.bytes().take_while(|byte| *byte == b'=').count();
            parts.push(Part::Heading {
                level,
                title: plain_text(trimmed.trim_matches('=')).to_lowercase(),
            });
        }
        let mut at = line_start;
        line_start += line.len();
        while at + 2 <= line_start {
            match &text.as_bytes()[at..at + 2] {
                b"{{" if openings.len() == DEEPEST => {
                    return Err(Fault::at(
                        text,
                        at,
                        format!("nests over {DEEPEST} templates; close each with }}}}"),
                    ));
                }
                b"{{" => openings.push(at + 2),
                b"}}" => parts.extend(
                    openings.pop().map(|start| Part::Template(Template::new(&text[start..at]))),
                ),
                _ => {
                    at += 1;
                    continue;
                }
            }
            at += 2;
        }
    }
    parts.extend(openings.into_iter().map(unclosed));
    Ok(parts)
}

/// What a reader of the page would see of some wikitext.
pub(super) fn plain_text(markup: &str) -> String {
    let mut text = names::shorten(markup, LONGEST_VALUE).replace("'''", "").replace("''", "");
    replace_innermost(&mut text, "<ref", "</ref>", |_| String::new());
    replace_innermost(&mut text, "[[", "]]", |link| {
        let is_picture =
            ["file:", "image:"].iter().any(|start| link.to_lowercase().starts_with(start));
        link.rsplit('|').next().filter(|_| !is_picture).unwrap_or_default().into()
    });
    replace_innermost(&mut text, "[http", "]", |link| {
        link.split_once(' ').map_or("", |(_, label)| label).into()
    });
    replace_innermost(&mut text, "{{", "}}", |inner| shown_by(&Template::new(inner)));
    without_html(&text)
}

/// The text that a template inside a listing shows. Most of them show nothing that a plan needs.
fn shown_by(template: &Template) -> String {
    let name = template.name();
    match &*name {
        "km" | "mi" | "m" | "ft" | "kg" | "ha" => format!("{} {name}", template.unnamed(1)),
        "nowrap" | "phone" | "iata" | "station" => template.unnamed(1).into(),
        "lang" => template.unnamed(2).into(),
        "marker" => template.text("name"),
        _ if name.len() == 3 && name.parse::<Currency>().is_ok() => {
            format!("{} {}", template.unnamed(1), name.to_uppercase())
        }
        _ => String::new(),
    }
}

/// Replaces each stretch from `open` to `close`, starting with the last to open. What it puts in is
/// not searched again.
fn replace_innermost(
    text: &mut String,
    open: &str,
    close: &str,
    replacement: impl Fn(&str) -> String,
) {
    let mut searched_from = text.len();
    while let Some(start) = text[..searched_from].rfind(open) {
        let inner = start + open.len();
        if let Some(length) = text[inner..].find(close) {
            let shown = replacement(&text[inner..inner + length]);
            text.replace_range(start..inner + length + close.len(), &shown);
        }
        searched_from = start;
    }
}

/// Text without its HTML tags, and with its entities decoded.
pub(super) fn without_html(html: &str) -> String {
    let mut text = names::shorten(html, LONGEST_VALUE).into_owned();
    replace_innermost(&mut text, "<", ">", |tag| match tag.chars().next() {
        Some(first) if first == '/' || first.is_ascii_alphabetic() => {
            if ["br", "p", "/p", "li", "div"].iter().any(|name| tag.starts_with(name)) {
                " "
            } else {
                ""
            }
            .into()
        }
        _ => format!("<{tag}>"),
    });
    names::one_line(&html_escape::decode_html_entities(&text))
}
