//! Rewords the messages that were written for the command line or for programmers.

/// Each phrase about a flag, and what is said in its place.
const PHRASES: &[(&str, &str)] = &[
    (
        "pass one like --model ollama/qwen3:8b, or set `model_name`",
        "name one in `model_name`, such as ollama/qwen3:8b",
    ),
    ("pass one like --model ", "name one, such as "),
    ("choose one with --rated-by", "choose one under “Ratings by”"),
    ("--rated-by shows them", "“Ratings by” shows them"),
    ("--rated-by: ", "Ratings by: "),
    ("--reference: ", "Compare with: "),
    ("--by: ", "Group by: "),
    ("--experiment: ", "The experiment "),
    ("--model: ", ""),
    (" with --most", ""),
    (", or give --column name=HEADING", ""),
    ("give --column, as in --column price=HEADING", "head it as a catalogue does, such as `price`"),
    ("give --currency", "write the currency beside each price"),
    ("; narrow it with --near and --within", ""),
    ("; give one with --near", "; fetch it without OpenStreetMap"),
    ("; try a smaller --within", "; try again, or fetch it without OpenStreetMap"),
    ("a calendar needs `constraints.travel_date` in the scenario", "a calendar needs one"),
];

pub(crate) fn without_flags(message: &str) -> String {
    PHRASES.iter().fold(message.into(), |text: String, (flag, words)| text.replace(flag, words))
}

/// The key and the fault in a message of axum's about a body or a query that has a wrong value.
pub(crate) fn of_wrong_value(message: &str) -> Option<(String, String)> {
    let starts = [
        "Failed to deserialize the JSON body into the target type: ",
        "Failed to deserialize query string: ",
    ];
    let rest = starts.iter().find_map(|start| message.strip_prefix(start))?;
    let rest = rest.rsplit_once(" at line ").map_or(rest, |(rest, _)| rest);
    if let Some((_, key)) = rest.split_once("missing field ") {
        return Some((key.trim_matches('`').into(), "is missing; fill it in".into()));
    }
    let (key, cause) = rest.split_once(": ")?;
    let expected = cause.rsplit_once("expected ").map(|(_, kind)| kind);
    let fault = match expected {
        _ if cause.starts_with("unknown field") => format!("is not a known key; use {}", expected?),
        Some("u8") => "must be a whole number from 0 to 255".into(),
        Some("u32" | "usize") | None => format!("must be a whole number from 0 to {}", u32::MAX),
        Some("a string") => "must be text".into(),
        Some("a sequence") => "must be a list".into(),
        Some(other) => format!("must be {other}"),
    };
    let is_known = expected.is_some()
        || ["digit", "integer", "number"].iter().any(|word| cause.contains(word));
    (is_known && !key.contains(' ')).then(|| (key.into(), fault))
}
