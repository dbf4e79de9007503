//! Gives the response to every refused request one form: JSON under `/api`, and a page elsewhere.

use axum::Json;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::failure::Failure;
use crate::{page_words, templates};

/// The most bytes that a request's body may have.
pub(crate) const LARGEST_BODY: usize = 2 << 20;
pub(crate) const LARGEST_UPLOAD: usize = 64 << 20;

/// Writes the body of every error response, including those of axum's own extractors.
pub(crate) async fn add_body(request: Request, next: Next) -> Response {
    let is_api = request.uri().path().starts_with("/api/");
    let response = next.run(request).await;
    let status = response.status();
    if !status.is_client_error() && !status.is_server_error() {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let text = axum::body::to_bytes(body, LARGEST_BODY).await.unwrap_or_default();
    let failure = head.extensions.remove().unwrap_or_else(|| match &*text {
        _ if status == StatusCode::PAYLOAD_TOO_LARGE => {
            let [most, of_a_file] = [LARGEST_BODY, LARGEST_UPLOAD].map(|bytes| bytes >> 20);
            Failure::new(
                status,
                format!("a request may have {most} MB, and an uploaded file {of_a_file} MB"),
            )
        }
        [] => Failure::new(status, status.canonical_reason().unwrap_or_default()),
        text => {
            let text = String::from_utf8_lossy(text);
            match page_words::of_wrong_value(&text) {
                Some((key, fault)) => Failure { status, ..Failure::invalid(&key, fault) },
                None => Failure::new(status, text),
            }
        }
    });
    head.headers.remove("content-type");
    head.headers.remove("content-length");
    let body = if is_api { Json(failure).into_response() } else { failure_page(&failure) };
    (status, head.headers, body).into_response()
}

fn failure_page(failure: &Failure) -> Response {
    let values = json!({"status": failure.status.canonical_reason(), "error": failure.error});
    templates::render("failure.html", values).into_response()
}
