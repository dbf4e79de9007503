//! Why a request was refused: as JSON under `/api`, and as a page elsewhere.

use axum::Json;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use tourmeet_runner::names::shorten;
use tourmeet_runner::{Problem, Problems, Refusal, RunError, StoreError};
use utoipa::ToSchema;

use crate::{LARGEST_BODY, pages};

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub(crate) struct Failure {
    #[serde(skip)]
    pub status: StatusCode,
    pub error: String,
    /// Each fault in what was sent.
    pub problems: Vec<Fault>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub(crate) struct Fault {
    /// The path to the value, as in `participants[1].name`; empty for the whole.
    key: String,
    message: String,
}

impl From<&Problem> for Fault {
    fn from(problem: &Problem) -> Self {
        Self { key: problem.key.clone(), message: problem.message.clone() }
    }
}

impl Failure {
    pub(crate) fn new(status: StatusCode, error: impl ToString) -> Self {
        Self { status, error: error.to_string(), problems: Vec::new() }
    }

    pub(crate) fn unknown(what: &str, name: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no {what} \"{}\"", shorten(name, 60)))
    }

    pub(crate) fn conflict(error: impl ToString) -> Self {
        Self::new(StatusCode::CONFLICT, error)
    }

    pub(crate) fn invalid(key: &str, message: impl ToString) -> Self {
        let fault = Fault { key: key.into(), message: message.to_string() };
        let error = format!("{key}: {}", fault.message);
        Self { problems: vec![fault], ..Self::new(StatusCode::UNPROCESSABLE_ENTITY, error) }
    }

    /// A model was asked, and failed.
    pub(crate) fn of_model(error: String) -> Self {
        Self::new(StatusCode::FAILED_DEPENDENCY, error)
    }

    fn internal(error: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, error)
    }
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        let faults = problems.0.iter().map(Fault::from).collect();
        Self { problems: faults, ..Self::new(StatusCode::UNPROCESSABLE_ENTITY, problems) }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Invalid(problems) => problems.into(),
            Refusal::Model(error) => Self::of_model(error),
            other => Self::conflict(other),
        }
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Unready(problems) => problems.into(),
            other => Self::internal(other),
        }
    }
}

impl From<tourmeet_analytics::Error> for Failure {
    fn from(error: tourmeet_analytics::Error) -> Self {
        match error {
            tourmeet_analytics::Error::Selection(why) => {
                Self::new(StatusCode::UNPROCESSABLE_ENTITY, why)
            }
            other => Self::internal(other),
        }
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::internal(error)
    }
}

impl From<tokio::task::JoinError> for Failure {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::internal(error)
    }
}

impl From<minijinja::Error> for Failure {
    fn from(error: minijinja::Error) -> Self {
        Self::internal(error)
    }
}

/// [`explain`] gives it its body.
impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}

/// Gives every refusal one form, those of axum's own extractors included.
pub(crate) async fn explain(request: Request, next: Next) -> Response {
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
            Failure::new(status, format!("a request may have {} MB", LARGEST_BODY >> 20))
        }
        [] => Failure::new(status, status.canonical_reason().unwrap_or_default()),
        text => Failure::new(status, String::from_utf8_lossy(text)),
    });
    head.headers.remove("content-type");
    head.headers.remove("content-length");
    let body = if is_api { Json(failure).into_response() } else { pages::failure(&failure) };
    (status, head.headers, body).into_response()
}
