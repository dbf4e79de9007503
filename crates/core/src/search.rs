//! Looking things up during a turn.

use serde::{Deserialize, Serialize};

use crate::BoxFuture;

/// A source that answers the `search` action.
pub trait Search: Send + Sync {
    fn search<'a>(&'a self, query: &'a str) -> BoxFuture<'a, Findings>;
}

/// What one search brought back.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub results: Vec<SearchResult>,
    /// Why a source gave nothing, if it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outage: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SearchResult {
    pub title: String,
    pub text: String,
    /// A URL, or `catalogue`.
    pub source: String,
}
