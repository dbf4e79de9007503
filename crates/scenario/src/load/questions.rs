//! Reads a researcher's own questions, from a scenario, an experiment or a rubric.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use tourmeet_core::{Question, Unreadable, When, names};
use tourmeet_document::{self as document, Diagnostics, Field, KeyReader, Problems};

const MOST_QUESTIONS: usize = 50;
const MOST_CHOICES: usize = 50;
const LONGEST_ID: usize = 60;
const LONGEST_TEXT: usize = 4_000;
const LARGEST_POINT: i32 = 1_000_000;

/// Reads the questions of a rubric, which has them under `questions`.
pub fn read_rubric(path: &Path) -> Result<Vec<Arc<Question>>, Problems> {
    let file = path.display().to_string();
    let node = document::parse(&file, &document::read_text(path)?)?;
    let diagnostics = Diagnostics::new(&file);
    let root = diagnostics.root(&node);
    let listed = if root.is_table() {
        root.table("at the top of the rubric").get("questions")
    } else {
        Some(root.clone()).filter(|root| !root.is_text())
    };
    let questions = listed.map(|listed| read(&listed)).unwrap_or_default();
    if questions.is_empty() && !diagnostics.has_faults() {
        root.fault("has no `questions`; give each an `id` and a `text`");
    }
    diagnostics.finish().map(|_| questions)
}

pub(super) fn read(listed: &Field) -> Vec<Arc<Question>> {
    let fields = listed.list();
    if let Some(extra) = fields.get(MOST_QUESTIONS) {
        extra.fault(format!("is one too many; there may be at most {MOST_QUESTIONS} questions"));
    }
    let mut ids = BTreeSet::new();
    let one = |field: &Field| question(&field.table("in a question"), &mut ids).map(Arc::new);
    fields.iter().take(MOST_QUESTIONS).filter_map(one).collect()
}

fn question(table: &KeyReader, ids: &mut BTreeSet<String>) -> Option<Question> {
    let id = text(table, "id", LONGEST_ID).map(|id| names::one_line(&id));
    if let Some((id, field)) = id.as_ref().zip(table.get("id"))
        && !ids.insert(names::plain(id))
    {
        field.fault("is the id of an earlier question; give each its own");
    }
    let text = text(table, "text", LONGEST_TEXT);
    let scale = table.get("scale").and_then(|field| scale(&field));
    let choices = table.get("choices").map(|field| choices(&field)).unwrap_or_default();
    if let Some((field, _)) = table.get("choices").zip(table.get("scale")) {
        field.fault("cannot go with a `scale`; keep one");
    }
    let mut when = When::default();
    table.set("when", &mut when, Field::parse);
    Some(Question { id: id?, text: text?, scale, choices, when })
}

fn text(table: &KeyReader, key: &'static str, longest: usize) -> Option<String> {
    let Some(field) = table.get(key) else {
        if table.field.is_table() {
            table.field.fault(format!("has no `{key}`; give it one"));
        }
        return None;
    };
    let text = field.text()?.replace("\r\n", "\n");
    if text.chars().count() > longest {
        field.fault(format!("is over {longest} characters; shorten it"));
    }
    Some(text)
}

/// Reads `[1, 7]`, `"1-7"`, `"-3 to 3"`, `{ min = 1, max = 7 }`, or just `7` for 1 to 7.
fn scale(field: &Field) -> Option<(i32, i32)> {
    let ends: Vec<&str> = if field.is_table() {
        let table = field.table("in a scale");
        let ends = [table.get_any(&["min", "from"]), table.get_any(&["max", "to"])];
        ends.iter().map(|end| end.as_ref().and_then(Field::text).unwrap_or_default()).collect()
    } else {
        field.list().iter().filter_map(Field::text).collect()
    };
    read_ends(&ends.join(" to ")).map_err(|error| field.fault(error)).ok()
}

fn read_ends(typed: &str) -> Result<(i32, i32), Unreadable> {
    let plain = names::plain(typed);
    // A dash at the very start is a minus sign.
    let at_dash = || {
        let (at, _) = plain.match_indices('-').find(|(at, _)| *at > 0)?;
        Some((&plain[..at], &plain[at + 1..]))
    };
    let (lowest, highest) = (plain.split_once("to"))
        .or_else(|| plain.split_once(".."))
        .or_else(at_dash)
        .unwrap_or(("1", &plain));
    let point = |end: &str| {
        let number = end.trim().trim_end_matches(".0").parse().ok();
        number.filter(|point| (-LARGEST_POINT..=LARGEST_POINT).contains(point))
    };
    let ends = point(lowest).zip(point(highest)).filter(|(lowest, highest)| lowest < highest);
    ends.ok_or_else(|| {
        Unreadable::new(typed, "is not a scale; give its lowest and highest point, as in [1, 7]")
    })
}

fn choices(field: &Field) -> Vec<String> {
    let items = field.list();
    if !(2..=MOST_CHOICES).contains(&items.len()) {
        field.fault(format!("must list from 2 to {MOST_CHOICES} answers, as in [\"yes\", \"no\"]"));
    }
    let mut seen = BTreeSet::new();
    let choice = |item: &Field| {
        let choice = names::one_line(item.text()?);
        if choice.is_empty() || !seen.insert(names::plain(&choice)) {
            item.fault("is empty, or is listed twice; remove it");
        }
        Some(choice)
    };
    items.iter().take(MOST_CHOICES).filter_map(choice).collect()
}
