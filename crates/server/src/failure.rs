//! Why a request was refused, and the status that each error of the other crates gets.

use axum::http::StatusCode;

use axum::response::{IntoResponse, Response};
use serde::Serialize;
use tourmeet_runner::names::shorten;
use tourmeet_runner::{Problem, Problems, Refusal, RunError, StoreError};
use utoipa::ToSchema;

use crate::page_words::without_flags;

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
        let key = match problem.source.split(' ').next() {
            Some("--model") if problem.key.is_empty() => "model",
            Some("--at-turn") => "at_turn",
            _ => &problem.key,
        };
        Self { key: key.into(), message: without_flags(&problem.message) }
    }
}

impl Failure {
    pub(crate) fn new(status: StatusCode, error: impl ToString) -> Self {
        Self { status, error: without_flags(&error.to_string()), problems: Vec::new() }
    }

    pub(crate) fn unknown(what: &str, name: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no {what} \"{}\"", shorten(name, 60)))
    }

    pub(crate) fn conflict(error: impl ToString) -> Self {
        Self::new(StatusCode::CONFLICT, error)
    }

    pub(crate) fn invalid(key: &str, message: impl ToString) -> Self {
        let fault = Fault { key: key.into(), message: without_flags(&message.to_string()) };
        let error = format!("{key}: {}", fault.message);
        Self { problems: vec![fault], ..Self::new(StatusCode::UNPROCESSABLE_ENTITY, error) }
    }

    /// A model was asked, and failed.
    pub(crate) fn of_model(error: String) -> Self {
        Self::new(StatusCode::FAILED_DEPENDENCY, error)
    }

    pub(crate) fn internal(error: impl ToString) -> Self {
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
            Refusal::NotAwaited => Self::conflict(refusal),
            _ => unreachable!(),
        }
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Unready(problems) => problems.into(),
            RunError::Store(_) | RunError::Shard(_) => Self::internal(error),
            _ => unreachable!(),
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

/// The response has no body yet. The middleware in `error_responses` writes one, since it knows
/// whether the request was for a page.
impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}
