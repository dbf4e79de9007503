//! Responses that a browser saves as a file.

use axum::http::header;
use axum::response::{IntoResponse, Response};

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
