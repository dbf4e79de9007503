//! Constraints in free text, as the paper's files may give them.

use tourmeet_document::KeyReader;

/// The table of `constraints`, and those of them that are in free text. If `constraints` is itself
/// text or a list of sentences, the table is empty.
pub(super) fn split_constraints<'a>(top: &KeyReader<'a>) -> (KeyReader<'a>, String) {
    const HOME: &str = "under `constraints`";
    let as_text = top.get("constraints").filter(|field| !field.is_table());
    let table = match as_text {
        Some(_) => top.empty_table("constraints", HOME),
        None => top.table("constraints", HOME),
    };
    let Some(field) = table.get("unchecked").or(as_text) else { return (table, String::new()) };
    let text = field.prose().trim_end_matches('.').to_owned();
    if !text.is_empty() {
        field.notice(
            "is free text: models are told it, but no plan is checked against it and rule-based \
             seats ignore it; keys such as `constraints.budget` are checked",
        );
    }
    (table, text)
}
