//! Looking things up during a turn.

use serde::{Deserialize, Serialize};

use crate::BoxFuture;

/// A source that answers the `search` action.
pub trait Search: Send + Sync {
    /// Looks `query` up. A failure is reported in [`Findings::outage`], and does not fail the
    /// meeting.
    fn search<'a>(&'a self, query: &'a str) -> BoxFuture<'a, Findings>;
}

/// What one search brought back.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The results, in the order in which the seat is shown them.
    pub results: Vec<SearchResult>,
    /// Why a source gave nothing, if it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outage: Option<String>,
}

/// One page or place that a search found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SearchResult {
    /// The title of the page, or the name of the place.
    pub title: String,
    /// An excerpt or a description.
    pub text: String,
    /// A URL, or `catalogue`.
    pub source: String,
}
