//! Responses that a browser saves as a file.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use tourmeet_runner::names::squash;

/// The start of a file's name, made of the ASCII letters and digits of a title. It is empty or ends in
/// a dash.
pub(crate) fn prefix(title: &str) -> String {
    let letters = |word| {
        squash(word).chars().filter(char::is_ascii_alphanumeric).take(20).collect::<String>()
    };
    let words = title.split([' ', '-', '_']).map(letters).filter(|word| !word.is_empty());
    words.take(6).map(|word| word + "-").collect()
}

/// `name` is not escaped, so it must never be a user's text.
pub(crate) fn file(
    name: &str,
    content_type: &'static str,
    contents: impl IntoResponse,
) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([(header::CONTENT_TYPE, content_type)], [(header::CONTENT_DISPOSITION, disposition)], contents)
        .into_response()
}
